// RUN: pyasyncopt %s -split-input-file -canonicalize | FileCheck %s

// CHECK: @static_sizes(
// CHECK-NEXT: %0 = tensor.empty() : tensor<2x4xf32>
// CHECK-NEXT: %1 = linalg.fill ins(%arg3 : f32) outs(%0 : tensor<2x4xf32>) -> tensor<2x4xf32>
// CHECK-NEXT: %cast = tensor.cast %arg1 : tensor<?x?xf32> to tensor<3x4xf32>
// CHECK-NEXT: %2 = linalg.matmul ins(%arg0, %cast : tensor<2x3xf32>, tensor<3x4xf32>) outs(%1 : tensor<2x4xf32>) -> tensor<2x4xf32>
// CHECK-NEXT: return %2 : tensor<2x4xf32>
func.func @static_sizes(%a: tensor<2x3xf32>, %b: tensor<?x?xf32>, %n: index, %zero: f32) -> tensor<2x4xf32> {
  %any = tensor.cast %a : tensor<2x3xf32> to tensor<?x?xf32>
  %empty = tensor.empty(%n, %n) : tensor<?x?xf32>
  %init = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x?xf32>) -> tensor<?x?xf32>
  %product = linalg.matmul ins(%any, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%init : tensor<?x?xf32>) -> tensor<?x?xf32>
  %known = tensor.cast %product : tensor<?x?xf32> to tensor<2x4xf32>
  return %known : tensor<2x4xf32>
}

// -----

// CHECK: @idle(
// CHECK-NEXT: linalg.exp ins(%arg3 : memref<4xf32>) outs(%arg3 : memref<4xf32>)
// CHECK-NEXT: return %arg0 : tensor<4xf32>
#same = affine_map<(i) -> (i)>
func.func @idle(%t: tensor<4xf32>, %u: tensor<4xf32>, %none: memref<0xf32>, %m: memref<4xf32>, %x: f32) -> tensor<4xf32> {
  %unused = linalg.add ins(%t, %t : tensor<4xf32>, tensor<4xf32>) outs(%u : tensor<4xf32>) -> tensor<4xf32>
  linalg.fill ins(%x : f32) outs(%none : memref<0xf32>)
  linalg.copy ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)
  %any = memref.cast %m : memref<4xf32> to memref<?xf32>
  linalg.exp ins(%any : memref<?xf32>) outs(%any : memref<?xf32>)
  %same = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel"]} ins(%t : tensor<4xf32>) outs(%u : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<4xf32>
  return %same : tensor<4xf32>
}

// -----

// CHECK: #map = affine_map<()[s0, s1] -> (s0 + s1 + 3)>
// CHECK: @fills(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT{LITERAL}: %collapsed = tensor.collapse_shape %arg0 [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
// CHECK-NEXT: %0 = linalg.fill ins(%arg2 : f32) outs(%collapsed : tensor<?xf32>) -> tensor<?xf32>
// CHECK-NEXT: %dim = tensor.dim %arg0, %c0 : tensor<?x4xf32>
// CHECK-NEXT: %1 = affine.apply #map()[%dim, %arg3]
// CHECK-NEXT: %2 = tensor.empty(%1) : tensor<?x6xf32>
// CHECK-NEXT: %3 = linalg.fill ins(%arg2 : f32) outs(%2 : tensor<?x6xf32>) -> tensor<?x6xf32>
// CHECK-NEXT: %4 = linalg.fill ins(%arg2 : f32) outs(%arg1 : tensor<4x?xf32>) -> tensor<4x?xf32>
// CHECK-NEXT: %concat = tensor.concat dim(1) %arg0, %arg0 : (tensor<?x4xf32>, tensor<?x4xf32>) -> tensor<?x8xf32>
// CHECK-NEXT: %5 = linalg.fill ins(%arg2 : f32) outs(%concat : tensor<?x8xf32>) -> tensor<?x8xf32>
// CHECK-NEXT: return %arg2, %0, %3, %4, %5 : f32, tensor<?xf32>, tensor<?x6xf32>, tensor<4x?xf32>, tensor<?x8xf32>
func.func @fills(%t: tensor<?x4xf32>, %u: tensor<4x?xf32>, %x: f32, %i: index) -> (f32, tensor<?xf32>, tensor<?x6xf32>, tensor<4x?xf32>, tensor<?x8xf32>) {
  %fill = linalg.fill ins(%x : f32) outs(%t : tensor<?x4xf32>) -> tensor<?x4xf32>
  %0 = tensor.extract %fill[%i, %i] : tensor<?x4xf32>
  %1 = tensor.collapse_shape %fill [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
  %2 = tensor.pad %fill low[%i, 1] high[3, 1] {
  ^bb0(%r: index, %c: index):
    tensor.yield %x : f32
  } : tensor<?x4xf32> to tensor<?x6xf32>
  %3 = linalg.transpose ins(%fill : tensor<?x4xf32>) outs(%u : tensor<4x?xf32>) permutation = [1, 0]
  %4 = tensor.concat dim(1) %fill, %fill : (tensor<?x4xf32>, tensor<?x4xf32>) -> tensor<?x8xf32>
  return %0, %1, %2, %3, %4 : f32, tensor<?xf32>, tensor<?x6xf32>, tensor<4x?xf32>, tensor<?x8xf32>
}

// -----

// CHECK: @layouts(
// CHECK-NEXT: %broadcasted = linalg.broadcast ins(%arg0 : tensor<2xf32>) outs(%arg3 : tensor<4x2x3xf32>) dimensions = [0, 2]
// CHECK-NEXT: %broadcasted_0 = linalg.broadcast ins(%arg0 : tensor<2xf32>) outs(%arg2 : tensor<3x2xf32>) dimensions = [0]
// CHECK-NEXT: return %arg1, %broadcasted, %broadcasted_0 : tensor<2x3xf32>, tensor<4x2x3xf32>, tensor<3x2xf32>
func.func @layouts(%v: tensor<2xf32>, %m: tensor<2x3xf32>, %t: tensor<3x2xf32>, %c: tensor<4x2x3xf32>) -> (tensor<2x3xf32>, tensor<4x2x3xf32>, tensor<3x2xf32>) {
  %there = linalg.transpose ins(%m : tensor<2x3xf32>) outs(%t : tensor<3x2xf32>) permutation = [1, 0]
  %0 = linalg.transpose ins(%there : tensor<3x2xf32>) outs(%m : tensor<2x3xf32>) permutation = [1, 0]
  %rows = linalg.broadcast ins(%v : tensor<2xf32>) outs(%m : tensor<2x3xf32>) dimensions = [1]
  %1 = linalg.broadcast ins(%rows : tensor<2x3xf32>) outs(%c : tensor<4x2x3xf32>) dimensions = [0]
  %again = linalg.broadcast ins(%v : tensor<2xf32>) outs(%m : tensor<2x3xf32>) dimensions = [1]
  %2 = linalg.transpose ins(%again : tensor<2x3xf32>) outs(%t : tensor<3x2xf32>) permutation = [1, 0]
  return %0, %1, %2 : tensor<2x3xf32>, tensor<4x2x3xf32>, tensor<3x2xf32>
}

// -----

// CHECK: @tiles(
// CHECK-NEXT: %0 = tensor.empty() : tensor<1x16x8x1xi32>
// CHECK-NEXT: %pack = linalg.pack %arg0 padding_value(%arg1 : i32) inner_dims_pos = [0, 1] inner_tiles = [8, 1] into %0 : tensor<7x16xi32> -> tensor<1x16x8x1xi32>
// CHECK-NEXT: %cast = tensor.cast %pack : tensor<1x16x8x1xi32> to tensor<?x16x?x1xi32>
// CHECK-NEXT: %1 = tensor.empty() : tensor<7x16xi32>
// CHECK-NEXT: %unpack = linalg.unpack %pack inner_dims_pos = [0, 1] inner_tiles = [8, 1] into %1 : tensor<1x16x8x1xi32> -> tensor<7x16xi32>
// CHECK-NEXT: %cast_0 = tensor.cast %arg2 : tensor<16x?xi32> to tensor<16x5xi32>
// CHECK-NEXT: %pack_1 = linalg.pack %cast_0 inner_dims_pos = [0] inner_tiles = [8] into %arg3 : tensor<16x5xi32> -> tensor<2x5x8xi32>
// CHECK-NEXT: %cast_2 = tensor.cast %arg2 : tensor<16x?xi32> to tensor<16x5xi32>
// CHECK-NEXT: %unpack_3 = linalg.unpack %arg3 inner_dims_pos = [0] inner_tiles = [8] into %cast_2 : tensor<2x5x8xi32> -> tensor<16x5xi32>
// CHECK-NEXT: %cast_4 = tensor.cast %unpack_3 : tensor<16x5xi32> to tensor<16x?xi32>
// CHECK-NEXT: return %cast, %unpack, %pack_1, %cast_4 : tensor<?x16x?x1xi32>, tensor<7x16xi32>, tensor<2x5x8xi32>, tensor<16x?xi32>
func.func @tiles(%a: tensor<7x16xi32>, %x: i32, %b: tensor<16x?xi32>, %d: tensor<2x5x8xi32>) -> (tensor<?x16x?x1xi32>, tensor<7x16xi32>, tensor<2x5x8xi32>, tensor<16x?xi32>) {
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %empty = tensor.empty(%c1, %c8) : tensor<?x16x?x1xi32>
  %0 = linalg.pack %a padding_value(%x : i32) inner_dims_pos = [0, 1] inner_tiles = [%c8, 1] into %empty : tensor<7x16xi32> -> tensor<?x16x?x1xi32>
  %plain = tensor.empty() : tensor<7x16xi32>
  %1 = linalg.unpack %0 inner_dims_pos = [0, 1] inner_tiles = [%c8, 1] into %plain : tensor<?x16x?x1xi32> -> tensor<7x16xi32>
  %2 = linalg.pack %b padding_value(%x : i32) inner_dims_pos = [0] inner_tiles = [8] into %d : tensor<16x?xi32> -> tensor<2x5x8xi32>
  %3 = linalg.unpack %d inner_dims_pos = [0] inner_tiles = [8] into %b : tensor<2x5x8xi32> -> tensor<16x?xi32>
  return %0, %1, %2, %3 : tensor<?x16x?x1xi32>, tensor<7x16xi32>, tensor<2x5x8xi32>, tensor<16x?xi32>
}
