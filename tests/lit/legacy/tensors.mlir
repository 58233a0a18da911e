// RUN: pyasyncopt %s -split-input-file | FileCheck %s

// CHECK: @twelve(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %dim = tensor.dim %arg0, %c0 : tensor<?xf32>
// CHECK-NEXT: %extracted = tensor.extract %arg0[%c0] : tensor<?xf32>
// CHECK-NEXT: %from_elements = tensor.from_elements %arg1, %extracted : tensor<2xf32>
// CHECK-NEXT: %extracted_slice = tensor.extract_slice %arg0[0] [2] [1] : tensor<?xf32> to tensor<2xf32>
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %from_elements into %arg0[0] [2] [1] : tensor<2xf32> into tensor<?xf32>
// CHECK-NEXT: %generated = tensor.generate %dim {
// CHECK-NEXT: ^bb0(%arg4: index):
// CHECK-NEXT: tensor.yield %arg1 : f32
// CHECK-NEXT: } : tensor<?xf32>
// CHECK-NEXT: %0 = tensor.empty(%dim) : tensor<?x4xf32>
// CHECK-NEXT{LITERAL}: %collapsed = tensor.collapse_shape %0 [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
// CHECK-NEXT: %c0_0 = arith.constant 0 : index
// CHECK-NEXT: %dim_1 = tensor.dim %collapsed, %c0_0 : tensor<?xf32>
// CHECK-NEXT: %c4 = arith.constant 4 : index
// CHECK-NEXT: %1 = arith.divsi %dim_1, %c4 : index
// CHECK-NEXT{LITERAL}: %expanded = tensor.expand_shape %collapsed [[0, 1]] output_shape [%1, 4] : tensor<?xf32> into tensor<?x4xf32>
// CHECK-NEXT: %padded = tensor.pad %arg0 low[1] high[%dim] {
// CHECK-NEXT: ^bb0(%arg4: index):
// CHECK-NEXT: tensor.yield %arg1 : f32
// CHECK-NEXT: } : tensor<?xf32> to tensor<?xf32>
// CHECK-NEXT: linalg.copy ins(%arg2 : memref<4xf32>) outs(%arg3 : memref<4xf32>)
// CHECK-NEXT: return %padded : tensor<?xf32>
func @twelve(%t: tensor<?xf32>, %x: f32, %a: memref<4xf32>, %b: memref<4xf32>) -> tensor<?xf32> {
  %c0 = constant 0 : index
  %n = dim %t, %c0 : tensor<?xf32>
  %first = extract_element %t[%c0] : tensor<?xf32>
  %pair = tensor_from_elements %x, %first : tensor<2xf32>
  %part = subtensor %t[0] [2] [1] : tensor<?xf32> to tensor<2xf32>
  %whole = subtensor_insert %pair into %t[0] [2] [1] : tensor<2xf32> into tensor<?xf32>
  %made = dynamic_tensor_from_elements %n {
  ^bb0(%i: index):
    yield %x : f32
  } : tensor<?xf32>
  %init = linalg.init_tensor [%n, 4] : tensor<?x4xf32>
  %flat = linalg.tensor_collapse_shape %init [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
  %back = linalg.tensor_expand_shape %flat [[0, 1]] : tensor<?xf32> into tensor<?x4xf32>
  %padded = linalg.pad_tensor %t low[1] high[%n] {
  ^bb0(%i: index):
    linalg.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  linalg.copy(%a, %b) : memref<4xf32>, memref<4xf32>
  return %padded : tensor<?xf32>
}

// -----

// CHECK: @buffers(
// CHECK-NEXT: %0 = bufferization.to_buffer %arg0 : tensor<?x4xf32> to memref<?x4xf32>
// CHECK-NEXT: %1 = bufferization.to_tensor %arg1 : memref<4xf32> to tensor<4xf32>
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %dim = tensor.dim %arg0, %c0 : tensor<?x4xf32>
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: %2 = arith.divsi %dim, %c2 : index
// CHECK-NEXT{LITERAL}: %expanded = tensor.expand_shape %arg0 [[0, 1], [2]] output_shape [%2, 2, 4] : tensor<?x4xf32> into tensor<?x2x4xf32>
// CHECK-NEXT: %3 = bufferization.alloc_tensor(%arg2) : tensor<?xf32>
// CHECK-NEXT: return
func.func @buffers(%t: tensor<?x4xf32>, %m: memref<4xf32>, %n: index) {
  %0 = bufferization.to_memref %t : memref<?x4xf32>
  %1 = bufferization.to_tensor %m : memref<4xf32>
  %2 = tensor.expand_shape %t [[0, 1], [2]] : tensor<?x4xf32> into tensor<?x2x4xf32>
  %3 = bufferization.alloc_tensor(%n) {bufferization.escape = [false]} : tensor<?xf32>
  return
}

// -----

// CHECK: #map = affine_map<(d0, d1) -> (d0, d1)>
// CHECK: #map1 = affine_map<(d0, d1) -> ()>
// CHECK: #map2 = affine_map<(d0, d1, d2) -> (d0, d2)>
// CHECK: #map3 = affine_map<(d0, d1, d2) -> (d1, d2)>
// CHECK: #map4 = affine_map<(d0, d1, d2) -> (d0, d1)>
// CHECK: @named_ops(
// CHECK-NEXT: %0 = linalg.elementwise kind=#linalg.elementwise_kind<exp> ins(%arg0 : tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
// CHECK-NEXT: %1 = linalg.elementwise kind=#linalg.elementwise_kind<mul> indexing_maps = [#map, #map1, #map] ins(%arg0, %arg2 : tensor<4x4xf32>, f32) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
// CHECK-NEXT: %2 = linalg.matmul indexing_maps = [#map2, #map3, #map4] ins(%arg0, %arg0 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
// CHECK-NEXT: %3 = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%arg5, %arg5 : tensor<4x4xi8>, tensor<4x4xi8>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
// CHECK-NEXT: %pack = linalg.pack %arg0 inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %arg4 : tensor<4x4xf32> -> tensor<2x2x2x2xf32>
// CHECK-NEXT: %unpack = linalg.unpack %arg4 inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %arg0 : tensor<2x2x2x2xf32> -> tensor<4x4xf32>
// CHECK-NEXT: %mapped = linalg.map ins(%arg0 : tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>)
// CHECK-NEXT: (%in: f32, %init: f32) {
// CHECK-NEXT: linalg.yield %in : f32
// CHECK-NEXT: }
// CHECK-NEXT: %4 = arith.fptosi %arg2 : f32 to i8
// CHECK-NEXT: %5 = linalg.fill ins(%4 : i8) outs(%arg5 : tensor<4x4xi8>) -> tensor<4x4xi8>
// CHECK-NEXT: %6 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%arg5 : tensor<4x4xi8>) outs(%arg0 : tensor<4x4xf32>) {
// CHECK-NEXT: ^bb0(%in: i8, %out: f32):
// CHECK-NEXT: %7 = arith.sitofp %in : i8 to f32
// CHECK-NEXT: %8 = math.absf %7 : f32
// CHECK-NEXT: linalg.yield %8 : f32
// CHECK-NEXT: } -> tensor<4x4xf32>
// CHECK-NEXT: return
func.func @named_ops(%t: tensor<4x4xf32>, %m: memref<4xf32>, %x: f32, %b: tensor<2x4x4xf32>, %p: tensor<2x2x2x2xf32>, %i: tensor<4x4xi8>) {
  %0 = linalg.elemwise_unary ins(%t : tensor<4x4xf32>) outs(%t : tensor<4x4xf32>) -> tensor<4x4xf32>
  %1 = linalg.elemwise_binary {fun = #linalg.binary_fn<mul>} ins(%t, %x : tensor<4x4xf32>, f32) outs(%t : tensor<4x4xf32>) -> tensor<4x4xf32>
  %2 = linalg.matmul_transpose_b ins(%t, %t : tensor<4x4xf32>, tensor<4x4xf32>) outs(%t : tensor<4x4xf32>) -> tensor<4x4xf32>
  %3 = linalg.matmul_unsigned ins(%i, %i : tensor<4x4xi8>, tensor<4x4xi8>) outs(%t : tensor<4x4xf32>) -> tensor<4x4xf32>
  %4 = tensor.pack %t inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %p : tensor<4x4xf32> -> tensor<2x2x2x2xf32>
  %5 = tensor.unpack %p inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %t : tensor<2x2x2x2xf32> -> tensor<4x4xf32>
  %6 = linalg.map ins(%t : tensor<4x4xf32>) outs(%t : tensor<4x4xf32>) (%e: f32) { linalg.yield %e : f32 }
  %7 = linalg.fill ins(%x : f32) outs(%i : tensor<4x4xi8>) -> tensor<4x4xi8>
  %8 = linalg.elemwise_unary {fun = #linalg.unary_fn<abs>} ins(%i : tensor<4x4xi8>) outs(%t : tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

// -----

// CHECK: #map = affine_map<(d0, d1, d2, d3) -> (d0, d3, d1)>
// CHECK: #map1 = affine_map<(d0, d1, d2, d3) -> (d0, d3, d2)>
// CHECK: #map2 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
// CHECK: @promises(
// CHECK-NEXT: %0 = bufferization.to_buffer %arg0 read_only : tensor<?x4xf32> to memref<?x4xf32>
// CHECK-NEXT: %1 = bufferization.to_tensor %arg1 restrict writable : memref<4xf32> to tensor<4xf32>
// CHECK-NEXT: %2 = linalg.batch_matmul indexing_maps = [#map, #map1, #map2] ins(%arg2, %arg2 : tensor<2x4x4xf32>, tensor<2x4x4xf32>) outs(%arg2 : tensor<2x4x4xf32>) -> tensor<2x4x4xf32>
// CHECK-NEXT: return
func.func @promises(%t: tensor<?x4xf32>, %m: memref<4xf32>, %b: tensor<2x4x4xf32>) {
  %0 = bufferization.to_memref %t read_only : memref<?x4xf32>
  %1 = bufferization.to_tensor %m restrict writable : memref<4xf32>
  %2 = linalg.batch_matmul_transpose_a ins(%b, %b : tensor<2x4x4xf32>, tensor<2x4x4xf32>) outs(%b : tensor<2x4x4xf32>) -> tensor<2x4x4xf32>
  return
}

// -----

// CHECK: @winograd(
// CHECK-NEXT: %0 = linalg.winograd_filter_transform fmr(F_4_3) ins(%arg0 : tensor<2x3x3x5xf32>) outs(%arg1 : tensor<6x6x5x2xf32>) -> tensor<6x6x5x2xf32>
// CHECK-NEXT: return
func.func @winograd(%a: tensor<2x3x3x5xf32>, %b: tensor<6x6x5x2xf32>) {
  %0 = linalg.winograd_filter_transform m(4) r(3) ins(%a : tensor<2x3x3x5xf32>) outs(%b : tensor<6x6x5x2xf32>) -> tensor<6x6x5x2xf32>
  return
}
