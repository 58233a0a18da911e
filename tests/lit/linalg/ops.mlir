// RUN: pyasyncopt %s | FileCheck %s
// RUN: pyasyncopt %s -mlir-print-op-generic | pyasyncopt | FileCheck %s

// CHECK-LABEL: @fill(
// CHECK-NEXT: linalg.fill ins(%arg0 : f32) outs(%arg1 : memref<3x?xf32>)
// CHECK-NEXT: %0 = linalg.fill {tag} ins(%arg0 : f32) outs(%arg2 : tensor<5xf32>) -> tensor<5xf32>
// CHECK-NEXT: linalg.fill ins(%arg0 : f32) outs(%arg1 : memref<3x?xf32>)
// CHECK-NEXT: return %0 : tensor<5xf32>
func.func @fill(%x: f32, %m: memref<3x?xf32>, %t: tensor<5xf32>) -> tensor<5xf32> {
  linalg.fill ins(%x : f32) outs(%m : memref<3x?xf32>)
  %0 = linalg.fill ins(%x : f32) outs(%t : tensor<5xf32>) {tag} -> tensor<5xf32>
  "linalg.fill"(%x, %m) <{operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  }) : (f32, memref<3x?xf32>) -> ()
  return %0 : tensor<5xf32>
}
