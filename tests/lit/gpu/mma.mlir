// RUN: pyasyncopt %s | FileCheck %s
// RUN: pyasyncopt %s -mlir-print-op-generic | pyasyncopt | FileCheck %s

!A = !gpu.mma_matrix<8x4xf16, "AOp">
!B = !gpu.mma_matrix<4x2xf16, "BOp">
!C = !gpu.mma_matrix<8x2xf32, "COp">
// CHECK-LABEL: func.func @multiply(
func.func @multiply(%in: memref<8x8xf16>, %out: memref<8x8xf32>, %i: index, %zero: f32) {
  // CHECK: %0 = gpu.subgroup_mma_load_matrix %arg0[%arg2, %arg2] {leadDimension = 8 : index} : memref<8x8xf16> -> !gpu.mma_matrix<8x4xf16, "AOp">
  %a = gpu.subgroup_mma_load_matrix %in[%i, %i] {leadDimension = 8 : index} : memref<8x8xf16> -> !A
  // CHECK: %1 = gpu.subgroup_mma_load_matrix %arg0[%arg2, %arg2] {leadDimension = 8 : index, transpose} : memref<8x8xf16> -> !gpu.mma_matrix<4x2xf16, "BOp">
  %b = gpu.subgroup_mma_load_matrix %in[%i, %i] {leadDimension = 8 : index, transpose} : memref<8x8xf16> -> !B
  // CHECK: %2 = gpu.subgroup_mma_constant_matrix %arg3 : !gpu.mma_matrix<8x2xf32, "COp">
  %c = gpu.subgroup_mma_constant_matrix %zero : !C
  // CHECK: %3 = gpu.subgroup_mma_compute %0, %1, %2 {b_transpose} : !gpu.mma_matrix<8x4xf16, "AOp">, !gpu.mma_matrix<4x2xf16, "BOp"> -> !gpu.mma_matrix<8x2xf32, "COp">
  %d = gpu.subgroup_mma_compute %a, %b, %c {b_transpose} : !A, !B -> !C
  // CHECK: %4 = gpu.subgroup_mma_elementwise addf %3, %2 : (!gpu.mma_matrix<8x2xf32, "COp">, !gpu.mma_matrix<8x2xf32, "COp">) -> !gpu.mma_matrix<8x2xf32, "COp">
  %e = gpu.subgroup_mma_elementwise addf %d, %c : (!C, !C) -> !C
  // CHECK: %5 = gpu.subgroup_mma_extract_thread_local %4[%arg2] : !gpu.mma_matrix<8x2xf32, "COp"> -> f32
  %x = gpu.subgroup_mma_extract_thread_local %e[%i] : !C -> f32
  // CHECK: %6 = gpu.subgroup_mma_insert_thread_local %5, %4[%arg2] : f32, !gpu.mma_matrix<8x2xf32, "COp"> -> !gpu.mma_matrix<8x2xf32, "COp">
  %f = gpu.subgroup_mma_insert_thread_local %x, %e[%i] : f32, !C -> !C
  // CHECK: gpu.subgroup_mma_store_matrix %6, %arg1[%arg2, %arg2] {leadDimension = 8 : index} : !gpu.mma_matrix<8x2xf32, "COp">, memref<8x8xf32>
  gpu.subgroup_mma_store_matrix %f, %out[%i, %i] {leadDimension = 8 : index} : !C, memref<8x8xf32>
  return
}
