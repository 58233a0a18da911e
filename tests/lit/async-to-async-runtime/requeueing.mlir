// RUN: pyasyncopt %s -split-input-file -async-to-async-runtime | FileCheck %s

// CHECK-LABEL: @awaited_twice(
// CHECK: async.runtime.await_and_resume
// CHECK: async.runtime.resume
// CHECK: async.runtime.await_and_resume
// CHECK-NOT: async.runtime.resume
// CHECK: async.coro.end
func.func @awaited_twice(%t: !async.token) {
  %done = async.execute [%t] {
    async.await %t : !async.token
    async.yield
  }
  return
}

// -----

// CHECK-LABEL: @then_added_to_a_group(
// CHECK: async.runtime.await_and_resume
// CHECK: async.runtime.resume
// CHECK: async.runtime.add_to_group
func.func @then_added_to_a_group(%t: !async.token, %group: !async.group) {
  %done = async.execute [%t] {
    %rank = async.add_to_group %t, %group : !async.token
    async.yield
  }
  return
}

// -----

// CHECK-LABEL: @perhaps_the_same(
// CHECK: async.runtime.await_and_resume
// CHECK: async.runtime.resume
// CHECK: async.runtime.await_and_resume
func.func @perhaps_the_same(%p: i1, %a: !async.token, %b: !async.token) {
  %either = arith.select %p, %a, %b : !async.token
  %done = async.execute [%a, %either] { async.yield }
  return
}

// -----

// The inner task has a thread of its own.
// CHECK-LABEL: @then_passed_to_a_task(
// CHECK: func.func private @async_execute_fn_0(
// CHECK: async.runtime.await_and_resume
// CHECK-NOT: async.runtime.resume
// CHECK: async.coro.end
func.func @then_passed_to_a_task(%t: !async.token) {
  %outer = async.execute [%t] {
    %inner = async.execute [%t] { async.yield }
    async.yield
  }
  return
}
