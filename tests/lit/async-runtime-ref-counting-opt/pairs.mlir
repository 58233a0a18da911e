// RUN: pyasyncopt %s -async-runtime-ref-counting-opt | FileCheck %s

func.func private @take(!async.token)

// CHECK-LABEL: @last_call_takes_the_reference(
// CHECK-NEXT: async.runtime.add_ref
// CHECK-NEXT: call @take
// CHECK-NEXT: call @take
// CHECK-NEXT: return
func.func @last_call_takes_the_reference(%t: !async.token) {
  async.runtime.add_ref %t {count = 1} : !async.token
  call @take(%t) : (!async.token) -> ()
  async.runtime.add_ref %t {count = 1} : !async.token
  call @take(%t) : (!async.token) -> ()
  async.runtime.drop_ref %t {count = 1} : !async.token
  return
}

// CHECK-LABEL: @counts_differ(
// CHECK-NEXT: async.runtime.add_ref
// CHECK-NEXT: async.runtime.drop_ref
func.func @counts_differ(%t: !async.token) {
  async.runtime.add_ref %t {count = 2} : !async.token
  async.runtime.drop_ref %t {count = 1} : !async.token
  return
}

// CHECK-LABEL: @loop_also_borrows(
// CHECK-NEXT: async.runtime.add_ref
// CHECK: async.runtime.drop_ref %arg1
func.func @loop_also_borrows(%n: index, %t: !async.token) -> !async.token {
  async.runtime.add_ref %t {count = 1} : !async.token
  %last = scf.for %i = %n to %n step %n iter_args(%old = %t) -> !async.token {
    async.runtime.drop_ref %old {count = 1} : !async.token
    async.runtime.await %t : !async.token
    %new = async.runtime.create : !async.token
    scf.yield %new : !async.token
  }
  async.runtime.drop_ref %t {count = 1} : !async.token
  return %last : !async.token
}

// CHECK-LABEL: @select_keeps_its_own(
// CHECK: async.runtime.add_ref %0
// CHECK: async.runtime.drop_ref %0
func.func @select_keeps_its_own(%p: i1, %a: !async.token) {
  %t = arith.select %p, %a, %a : !async.token
  async.runtime.add_ref %t {count = 1} : !async.token
  async.runtime.drop_ref %a {count = 1} : !async.token
  async.runtime.await %t : !async.token
  async.runtime.drop_ref %t {count = 1} : !async.token
  return
}
