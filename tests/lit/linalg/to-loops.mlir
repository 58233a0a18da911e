// RUN: pyasyncopt %s -split-input-file -convert-linalg-to-loops | FileCheck %s

// CHECK: @product(
// CHECK-NEXT: %c3 = arith.constant 3 : index
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %dim = memref.dim %arg0, %c0 : memref<?x3xi8>
// CHECK-NEXT: %dim_0 = memref.dim %arg1, %c1 : memref<3x?xf32>
// CHECK-NEXT: scf.for %arg3 = %c0 to %dim step %c1 {
// CHECK-NEXT: scf.for %arg4 = %c0 to %dim_0 step %c1 {
// CHECK-NEXT: scf.for %arg5 = %c0 to %c3 step %c1 {
// CHECK-NEXT: %0 = memref.load %arg0[%arg3, %arg5] : memref<?x3xi8>
// CHECK-NEXT: %1 = memref.load %arg1[%arg5, %arg4] : memref<3x?xf32>
// CHECK-NEXT: %2 = memref.load %arg2[%arg3, %arg4] : memref<?x?xf32>
// CHECK-NEXT: %3 = arith.sitofp %0 : i8 to f32
// CHECK-NEXT: %4 = arith.mulf %3, %1 : f32
// CHECK-NEXT: %5 = arith.addf %2, %4 : f32
// CHECK-NEXT: memref.store %5, %arg2[%arg3, %arg4] : memref<?x?xf32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @product(%a: memref<?x3xi8>, %b: memref<3x?xf32>, %c: memref<?x?xf32>) {
  linalg.matmul ins(%a, %b : memref<?x3xi8>, memref<3x?xf32>) outs(%c : memref<?x?xf32>)
  return
}

// -----

// CHECK: #map = affine_map<(d0, d1) -> (d0 * 2 + d1 * 3)>
// CHECK: @window(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %c3 = arith.constant 3 : index
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: scf.for %arg3 = %c0 to %c1 step %c1 {
// CHECK-NEXT: scf.for %arg4 = %c0 to %c3 step %c1 {
// CHECK-NEXT: scf.for %arg5 = %c0 to %c2 step %c1 {
// CHECK-NEXT: scf.for %arg6 = %c0 to %c2 step %c1 {
// CHECK-NEXT: %0 = affine.apply #map(%arg4, %arg6)
// CHECK-NEXT: %1 = memref.load %arg0[%arg3, %0, %arg5] : memref<1x8x2xf32>
// CHECK-NEXT: %2 = memref.load %arg2[%arg3, %arg4, %arg5] : memref<1x3x2xf32>
// CHECK-NEXT: %3 = arith.maximumf %2, %1 : f32
// CHECK-NEXT: memref.store %3, %arg2[%arg3, %arg4, %arg5] : memref<1x3x2xf32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @window(%a: memref<1x8x2xf32>, %w: memref<2xf32>, %b: memref<1x3x2xf32>) {
  linalg.pooling_nwc_max {strides = dense<2> : tensor<1xi64>, dilations = dense<3> : tensor<1xi64>} ins(%a, %w : memref<1x8x2xf32>, memref<2xf32>) outs(%b : memref<1x3x2xf32>)
  return
}

// -----

// CHECK: #map = affine_map<(d0) -> (-d0 + 3)>
// CHECK: @indices(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c4 = arith.constant 4 : index
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: scf.for %arg4 = %c0 to %c4 step %c1 {
// CHECK-NEXT: %0 = affine.apply #map(%arg4)
// CHECK-NEXT: %1 = memref.load %arg1[%0] : memref<4xindex>
// CHECK-NEXT: %2 = arith.muli %arg0, %1 : index
// CHECK-NEXT: memref.store %2, %arg2[%arg4] : memref<4xindex>
// CHECK-NEXT: memref.store %arg4, %arg3[] : memref<index>
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @indices(%k: index, %a: memref<4xindex>, %b: memref<4xindex>, %last: memref<index>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> ()>, affine_map<(i) -> (3 - i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} ins(%k, %a : index, memref<4xindex>) outs(%b, %last : memref<4xindex>, memref<index>) {
  ^bb0(%scale: index, %x: index, %y: index, %z: index):
    %i = linalg.index 0 : index
    %product = arith.muli %scale, %x : index
    linalg.yield %product, %i : index, index
  }
  return
}

// -----

// CHECK: @no_loops(
// CHECK-NEXT: memref.store %arg0, %arg1[] : memref<f32>
// CHECK-NEXT: return
func.func @no_loops(%x: f32, %m: memref<f32>) {
  linalg.fill ins(%x : f32) outs(%m : memref<f32>)
  return
}

// -----

// CHECK: @tensors_stay(
// CHECK-NEXT: %0 = linalg.exp ins(%arg0 : tensor<4xf32>) outs(%arg0 : tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: bufferization.materialize_in_destination %0 in writable %arg1 : (tensor<4xf32>, memref<4xf32>) -> ()
// CHECK-NEXT: return
func.func @tensors_stay(%t: tensor<4xf32>, %m: memref<4xf32>) {
  %0 = linalg.exp ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  bufferization.materialize_in_destination %0 in writable %m : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}
