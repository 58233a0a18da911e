// RUN: pyasyncopt %s -canonicalize | FileCheck %s

// CHECK-LABEL: @fill_of_cast(
// CHECK-NEXT: linalg.fill ins(%arg0 : f32) outs(%arg1 : memref<3xf32>)
// CHECK-NEXT: return
func.func @fill_of_cast(%x: f32, %m: memref<3xf32>) {
  %0 = memref.cast %m : memref<3xf32> to memref<?xf32>
  linalg.fill ins(%x : f32) outs(%0 : memref<?xf32>)
  return
}

// CHECK-LABEL: @idle_fills(
// CHECK-NEXT: return
func.func @idle_fills(%x: f32, %m: memref<3x0xf32>, %t: tensor<5xf32>) {
  linalg.fill ins(%x : f32) outs(%m : memref<3x0xf32>)
  %0 = linalg.fill ins(%x : f32) outs(%t : tensor<5xf32>) -> tensor<5xf32>
  return
}
