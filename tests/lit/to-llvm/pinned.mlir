// RUN: pyasyncopt %s -convert-to-llvm | FileCheck %s

// A cast inside a loop is no affine symbol, so the ops that make one there stay until the loop is lowered.
// CHECK-LABEL: @indices
// CHECK: affine.for
// CHECK-NEXT: %[[TWO:.*]] = arith.constant 2 : index
// CHECK-NEXT: %[[AT:.*]] = arith.muli %{{.*}}, %[[TWO]]
// CHECK-NEXT: %[[SEVEN:.*]] = affine.apply
// CHECK-NEXT: affine.load %{{.*}}[symbol(%[[AT]]) + symbol(%[[SEVEN]])]
// CHECK-NEXT: llvm.fadd
func.func @indices(%m: memref<?xf32>, %n: index) {
  affine.for %i = 0 to 4 {
    %two = arith.constant 2 : index
    %at = arith.muli %n, %two : index
    %seven = affine.apply affine_map<() -> (7)>()
    %x = affine.load %m[symbol(%at) + symbol(%seven)] : memref<?xf32>
    %y = arith.addf %x, %x : f32
  }
  return
}

// The body of a contraction has to add a product in `arith`.
// CHECK-LABEL: @product
// CHECK: linalg.matmul ins
func.func @product(%m: memref<2x2xf32>, %out: memref<2x2xf32>) {
  linalg.matmul ins(%m, %m : memref<2x2xf32>, memref<2x2xf32>) outs(%out : memref<2x2xf32>)
  return
}
