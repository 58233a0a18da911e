// RUN: pyasyncopt %s -async-func-to-async-runtime | FileCheck %s

// CHECK: func.func private @fetch(index) -> !async.value<i8>{{$}}
async.func private @fetch(index) -> !async.value<i8>

// CHECK-LABEL: func.func @relay(
// CHECK-SAME: attributes {passthrough = ["presplitcoroutine"]}
// CHECK-NEXT: %0 = async.runtime.create : !async.token
// CHECK-NEXT: %1 = async.runtime.create : !async.value<i8>
// CHECK-NOT: async.runtime.resume
// CHECK: %[[FETCHED:.*]] = call @fetch(%arg0)
// CHECK: async.runtime.await_and_resume %[[FETCHED]]
// CHECK: %[[BYTE:.*]] = async.runtime.load %[[FETCHED]]
// CHECK-NEXT: async.runtime.store %[[BYTE]], %1
// CHECK-NEXT: async.runtime.set_available %1
// CHECK-NEXT: async.runtime.set_available %0
// CHECK: async.runtime.set_error %0
// CHECK-NEXT: async.runtime.set_error %1
// CHECK: return %0, %1
async.func @relay(%key: index) -> (!async.token, !async.value<i8>) {
  %v = async.call @fetch(%key) : (index) -> !async.value<i8>
  %byte = async.await %v : !async.value<i8>
  return %byte : i8
}

// CHECK-LABEL: func.func @await_in_a_loop(
// CHECK-NOT: scf.for
// CHECK: async.runtime.await_and_resume
// CHECK: async.runtime.resume
// CHECK: async.runtime.is_error
async.func @await_in_a_loop(%from: index, %to: index, %step: index) -> !async.token {
  scf.for %key = %from to %to step %step {
    %v = async.call @fetch(%key) : (index) -> !async.value<i8>
    %byte = async.await %v : !async.value<i8>
  }
  return
}

// CHECK-LABEL: func.func @tasks_are_left(
// CHECK: scf.if
// CHECK-NEXT: async.execute
// CHECK-NEXT: async.await %arg1
async.func @tasks_are_left(%p: i1, %t: !async.token) -> !async.token {
  scf.if %p {
    %task = async.execute {
      async.await %t : !async.token
      async.yield
    }
  }
  return
}
