// RUN: pyasyncopt %s -async-runtime-ref-counting | FileCheck %s

func.func private @take(!async.token)

// CHECK-LABEL: @unused_and_passed(
// CHECK-NEXT: async.runtime.drop_ref %arg0
// CHECK-NEXT: async.runtime.add_ref %arg1
// CHECK-NEXT: call @take(%arg1)
// CHECK-NEXT: async.runtime.drop_ref %arg1
// CHECK-NEXT: async.runtime.add_ref %arg2
// CHECK-NEXT: return %arg2, %arg2
func.func @unused_and_passed(%g: !async.group, %t: !async.token, %v: !async.value<i8>) -> (!async.value<i8>, !async.value<i8>) {
  call @take(%t) : (!async.token) -> ()
  return %v, %v : !async.value<i8>, !async.value<i8>
}

// CHECK-LABEL: @select(
// CHECK-NEXT: %0 = arith.select
// CHECK-NEXT: async.runtime.add_ref %0
// CHECK-NEXT: async.runtime.drop_ref %arg2
// CHECK-NEXT: async.runtime.drop_ref %arg1
// CHECK-NEXT: return %0
func.func @select(%p: i1, %a: !async.token, %b: !async.token) -> !async.token {
  %t = arith.select %p, %a, %b : !async.token
  return %t : !async.token
}

// CHECK-LABEL: @if_result(
// CHECK-NEXT: scf.if
// CHECK-NEXT: async.runtime.add_ref %arg1
// CHECK-NEXT: scf.yield %arg1
// CHECK: async.runtime.create
// CHECK-NEXT: scf.yield
// CHECK-NEXT: }
// CHECK-NEXT: async.runtime.drop_ref %arg1
func.func @if_result(%p: i1, %outer: !async.token) -> !async.token {
  %t = scf.if %p -> !async.token {
    scf.yield %outer : !async.token
  } else {
    %new = async.runtime.create : !async.token
    scf.yield %new : !async.token
  }
  return %t : !async.token
}

// CHECK-LABEL: @iter_args(
// CHECK-NEXT: async.runtime.add_ref %arg1
// CHECK-NEXT: scf.for
// CHECK-NEXT: async.runtime.await %arg3
// CHECK-NEXT: async.runtime.drop_ref %arg3
// CHECK: async.runtime.drop_ref %arg1
// CHECK-NEXT: return
func.func @iter_args(%n: index, %first: !async.token) -> !async.token {
  %last = scf.for %i = %n to %n step %n iter_args(%t = %first) -> !async.token {
    async.runtime.await %t : !async.token
    %next = async.runtime.create : !async.token
    scf.yield %next : !async.token
  }
  return %last : !async.token
}

// CHECK-LABEL: @branch_hands_on(
// CHECK-NEXT: cf.br ^bb1(%arg0
// CHECK-NEXT: ^bb1
// CHECK-NEXT: return
func.func @branch_hands_on(%t: !async.token) -> !async.token {
  cf.br ^next(%t : !async.token)
^next(%same: !async.token):
  return %same : !async.token
}

// CHECK-LABEL: @each_edge_passes_one(
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: async.runtime.drop_ref %arg2
// CHECK-NEXT: cf.br ^bb3(%arg1
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: async.runtime.drop_ref %arg1
// CHECK-NEXT: cf.br ^bb3(%arg2
func.func @each_edge_passes_one(%p: i1, %a: !async.token, %b: !async.token) -> !async.token {
  cf.cond_br %p, ^join(%a : !async.token), ^join(%b : !async.token)
^join(%t: !async.token):
  return %t : !async.token
}

// CHECK-LABEL: @borrowed_along_a_branch(
// CHECK-NEXT: scf.execute_region
// CHECK-NEXT: async.runtime.add_ref %arg0
// CHECK-NEXT: cf.br ^bb1
// CHECK-NEXT: ^bb1
// CHECK-NEXT: async.runtime.drop_ref %0
// CHECK: async.runtime.drop_ref %arg0
func.func @borrowed_along_a_branch(%t: !async.token) {
  scf.execute_region {
    cf.br ^next(%t : !async.token)
  ^next(%same: !async.token):
    scf.yield
  }
  return
}

// CHECK-LABEL: @used_out_of_reach(
// CHECK-NEXT: async.runtime.drop_ref %arg0
// CHECK-NEXT: return
func.func @used_out_of_reach(%t: !async.token) {
  return
^never:
  async.runtime.await %t : !async.token
  return
}
