// RUN: pyasyncopt %s -async-func-to-async-runtime -async-to-async-runtime -convert-async-to-llvm -o %t
// RUN: FileCheck %s < %t
// RUN: not grep -F async. %t

// CHECK-LABEL: func @pointers_everywhere(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i1, %arg3: index) -> !llvm.ptr
// CHECK: arith.select %arg2, %arg0, %arg1 : !llvm.ptr
// CHECK: scf.for {{.*}} -> (!llvm.ptr)
// CHECK: constant @pointers_everywhere : (!llvm.ptr, !llvm.ptr, i1, index) -> !llvm.ptr
// CHECK: ^bb1(%[[LAST:.*]]: !llvm.ptr):
// CHECK: ^bb2(%[[NEVER:.*]]: !llvm.ptr):
// CHECK-NEXT: call @mlirAsyncRuntimeAwaitToken(%[[NEVER]])
func.func @pointers_everywhere(%a: !async.token, %b: !async.token, %p: i1, %n: index) -> !async.token {
  %chosen = arith.select %p, %a, %b : !async.token
  %carried = scf.for %i = %n to %n step %n iter_args(%t = %chosen) -> !async.token {
    scf.yield %b : !async.token
  }
  %f = func.constant @pointers_everywhere : (!async.token, !async.token, i1, index) -> !async.token
  cf.br ^end(%carried : !async.token)
^end(%last: !async.token):
  return %last : !async.token
^dead(%never: !async.token):
  async.runtime.await %never : !async.token
  return %never : !async.token
}

// CHECK-LABEL: func @value_in_a_group
// CHECK: %[[TOKEN:.*]] = call @mlirAsyncRuntimeCreateToken()
// CHECK: llvm.mlir.addressof @__follow_value
// CHECK: call @mlirAsyncRuntimeAwaitValueAndExecute(%arg0,
// CHECK: call @mlirAsyncRuntimeAddTokenToGroup(%[[TOKEN]], %arg1)
// CHECK: call @mlirAsyncRuntimeDropRef(%[[TOKEN]],
func.func @value_in_a_group(%value: !async.value<f32>, %group: !async.group) {
  %rank = async.add_to_group %value, %group : !async.value<f32>
  return
}

// The first await is followed by another, and the second by none.
// CHECK-LABEL: func @two_awaits
// CHECK: llvm.intr.coro.id
// CHECK: llvm.call @aligned_alloc
// CHECK: llvm.intr.coro.begin
// CHECK: llvm.mlir.addressof @__resume_on_a_worker :
// CHECK-NEXT: call @mlirAsyncRuntimeAwaitTokenAndExecute(%arg0,
// CHECK: llvm.intr.coro.suspend
// CHECK: llvm.mlir.addressof @__resume :
// CHECK-NEXT: call @mlirAsyncRuntimeAwaitValueAndExecute(%arg1,
// CHECK: %[[STORAGE:.*]] = call @mlirAsyncRuntimeGetValueStorage(%arg1)
// CHECK-NEXT: llvm.load %[[STORAGE]] : !llvm.ptr -> !llvm.struct<(ptr, ptr, i64)>
// CHECK: call @mlirAsyncRuntimeEmplaceValue
// CHECK: llvm.intr.coro.free
// CHECK: llvm.intr.coro.end
async.func @two_awaits(%token: !async.token, %value: !async.value<memref<f32>>) -> !async.value<memref<f32>> {
  async.await %token : !async.token
  %m = async.await %value : !async.value<memref<f32>>
  return %m : memref<f32>
}
