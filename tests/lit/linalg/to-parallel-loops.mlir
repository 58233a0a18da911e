// RUN: pyasyncopt %s -convert-linalg-to-parallel-loops | FileCheck %s

// CHECK-LABEL: @product
// CHECK: scf.parallel (%[[I:.*]], %[[J:.*]]) = (%c0, %c0) to (%c2, %c4) step (%c1, %c1)
// CHECK-NEXT: scf.for %[[K:.*]] = %c0 to %c3
// CHECK-NEXT: memref.load %arg0[%[[I]], %[[K]]]
// CHECK: memref.store %{{.*}}, %arg2[%[[I]], %[[J]]]
func.func @product(%a: memref<2x3xf32>, %b: memref<3x4xf32>, %c: memref<2x4xf32>) {
  linalg.matmul ins(%a, %b : memref<2x3xf32>, memref<3x4xf32>) outs(%c : memref<2x4xf32>)
  return
}
