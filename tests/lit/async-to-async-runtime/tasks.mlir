// RUN: pyasyncopt %s -split-input-file -async-to-async-runtime | FileCheck %s

// CHECK-LABEL: @scale(
// CHECK: %0:2 = call @async_execute_fn(%arg0, %arg1, %arg2)
// CHECK-NEXT: async.runtime.await %0#1
// CHECK-NEXT: async.runtime.is_error %0#1
// CHECK: cf.assert %2, "Awaited async operand is in error state"
// CHECK-NEXT: %3 = async.runtime.load %0#1
// CHECK: func.func private @async_execute_fn(%arg0: !async.token, %arg1: !async.value<i8>, %arg2: i8)
// CHECK: async.runtime.resume
// CHECK: async.runtime.await_and_resume %arg0
// CHECK-NOT: async.runtime.resume
// CHECK: async.runtime.await_and_resume %arg1
// CHECK: async.runtime.load %arg1
// CHECK-NEXT: arith.constant 3
// CHECK: async.runtime.store
// CHECK: async.coro.end
func.func @scale(%after: !async.token, %v: !async.value<i8>, %offset: i8) -> i8 {
  %three = arith.constant 3 : i8
  %t, %scaled = async.execute [%after] (%v as %x: !async.value<i8>) -> !async.value<i8> {
    %product = arith.muli %x, %three : i8
    %sum = arith.addi %product, %offset : i8
    async.yield %sum : i8
  }
  %result = async.await %scaled : !async.value<i8>
  return %result : i8
}

// -----

// CHECK-LABEL: @groups(
// CHECK-NEXT: %0 = async.runtime.create_group %arg0
// CHECK-NEXT: async.runtime.add_to_group %arg1, %0 : !async.value<i8>
// CHECK-NEXT: async.runtime.await %0 : !async.group
func.func @groups(%n: index, %v: !async.value<i8>) {
  %group = async.create_group %n : !async.group
  %rank = async.add_to_group %v, %group : !async.value<i8>
  async.await_all %group
  return
}

// -----

// CHECK-LABEL: @repeated_operands(
// CHECK: @async_execute_fn(%arg0: !async.token, %arg1: !async.value<i8>)
// CHECK: async.runtime.await_and_resume %arg0
// CHECK-NOT: async.runtime.await_and_resume %arg0
// CHECK: %[[X:.*]] = async.runtime.load %arg1
// CHECK-NEXT: arith.muli %[[X]], %[[X]]
func.func @repeated_operands(%t: !async.token, %v: !async.value<i8>) {
  %done = async.execute [%t, %t] (%v as %x: !async.value<i8>, %v as %y: !async.value<i8>) {
    %square = arith.muli %x, %y : i8
    async.yield
  }
  return
}

// -----

// CHECK-LABEL: @only_loops_around_async_ops_go(
// CHECK: func.func private @async_execute_fn_0(
// CHECK: scf.for
// CHECK-NEXT: vector.print
// CHECK-NOT: scf.for
// CHECK: call @async_execute_fn()
func.func @only_loops_around_async_ops_go(%n: index, %group: !async.group) {
  %outer = async.execute {
    scf.for %i = %n to %n step %n { vector.print %i : index }
    scf.for %i = %n to %n step %n {
      %inner = async.execute { async.yield }
      %rank = async.add_to_group %inner, %group : !async.token
    }
    async.yield
  }
  return
}

// -----

// CHECK-LABEL: @assertions_in_regions(
// CHECK-NOT: scf.
// CHECK: cf.cond_br %arg0, ^{{bb[0-9]+}}, ^[[ERROR:bb[0-9]+]]
// CHECK: ^[[ERROR]]:
// CHECK-NEXT: async.runtime.set_error
func.func @assertions_in_regions(%n: index, %ok: i1) {
  %t = async.execute {
    %sum = scf.parallel (%i) = (%n) to (%n) step (%n) init (%n) -> index {
      scf.reduce(%i : index) {
      ^combine(%a: index, %b: index):
        cf.assert %ok, "overflow"
        scf.reduce.return %a : index
      }
    }
    async.yield
  }
  return
}
