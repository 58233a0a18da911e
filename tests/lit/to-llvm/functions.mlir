// RUN: pyasyncopt %s -convert-func-to-llvm -convert-cf-to-llvm -reconcile-unrealized-casts | FileCheck %s
// RUN: pyasyncopt %s -convert-func-to-llvm=use-bare-ptr-memref-call-conv | FileCheck %s --check-prefix=BARE

// CHECK: llvm.mlir.global private constant @assert_msg(dense<[110, 111, 0]>

// CHECK-LABEL: llvm.func @pair(!llvm.ptr, !llvm.ptr, i64, i64, i64, i64 {llvm.noundef}) -> !llvm.struct<(i64, f32)>
// BARE-LABEL: llvm.func @pair(!llvm.ptr {llvm.noalias}, i64 {llvm.noundef})
func.func private @pair(memref<4xf32> {llvm.noalias}, index {llvm.noundef}) -> (index, f32)

// CHECK-LABEL: llvm.func @caller
// CHECK: llvm.insertvalue %arg4, %{{.*}}[4, 0]
// CHECK: %[[BOTH:.*]] = llvm.call @pair
// CHECK: %[[SECOND:.*]] = llvm.extractvalue %[[BOTH]][1]
// CHECK: %[[ADDRESS:.*]] = llvm.mlir.addressof @pair
// CHECK: llvm.call %[[ADDRESS]](
// CHECK: llvm.return %[[SECOND]]
// BARE-LABEL: llvm.func @caller(%arg0: !llvm.ptr, %arg1: i64)
// BARE: llvm.mlir.constant(4 : index)
func.func @caller(%m: memref<4xf32>, %i: index) -> f32 {
  %0:2 = call @pair(%m, %i) : (memref<4xf32>, index) -> (index, f32)
  %f = constant @pair : (memref<4xf32>, index) -> (index, f32)
  %1:2 = call_indirect %f(%m, %i) : (memref<4xf32>, index) -> (index, f32)
  return %0#1 : f32
}

// CHECK-LABEL: llvm.func private @written_in_c(%arg0: i64, %arg1: !llvm.ptr)
// CHECK: llvm.call @_mlir_ciface_written_in_c
// CHECK: llvm.func @_mlir_ciface_written_in_c(!llvm.ptr)
// BARE: func.func private @written_in_c
func.func private @written_in_c(memref<*xf32>) attributes {llvm.emit_c_interface}

// CHECK-LABEL: llvm.func @_mlir_ciface_called_from_c(%arg0: !llvm.ptr, %arg1: !llvm.ptr)
// CHECK: %[[RESULT:.*]] = llvm.call @called_from_c
// CHECK: llvm.store %[[RESULT]], %arg0
func.func @called_from_c(%m: memref<f32>) -> memref<f32> attributes {llvm.emit_c_interface} {
  return %m : memref<f32>
}

// CHECK-LABEL: llvm.func @branches
// CHECK-NEXT: llvm.cond_br %arg0, ^[[PASSED:.*]], ^[[FAILED:.*]]
// CHECK-NEXT: ^[[PASSED]]:
// CHECK-NEXT: llvm.switch %arg1 : i32, ^[[END:.*]](%arg2 : i64) [
// CHECK: ^[[END]](%{{.*}}: i64):
// CHECK: ^[[FAILED]]:
// CHECK: llvm.call @puts
// CHECK-NEXT: llvm.call @abort()
// CHECK-NEXT: llvm.unreachable
func.func @branches(%p: i1, %key: i32, %i: index) -> index {
  cf.assert %p, "no"
  cf.switch %key : i32, [default: ^end(%i : index), 3: ^end(%i : index)]
^end(%result: index):
  return %result : index
}
