// RUN: pyasyncopt %s -split-input-file | FileCheck %s
// RUN: pyasyncopt %s -split-input-file -mlir-print-op-generic | pyasyncopt -split-input-file | FileCheck %s

// CHECK: #map = affine_map<(d0, d1, d2) -> (d2, d0)>
// CHECK: #map1 = affine_map<(d0, d1, d2) -> (d2, d1)>
// CHECK: #map2 = affine_map<(d0, d1, d2) -> (d0, d1)>
// CHECK: #map3 = affine_map<(d0, d1, d2, d3) -> (d0, d3, d1)>
// CHECK: #map4 = affine_map<(d0, d1, d2, d3) -> (d0, d3, d2)>
// CHECK: #map5 = affine_map<(d0, d1, d2, d3) -> (d1, d2)>
// CHECK: #map6 = affine_map<(d0) -> (d0)>
// CHECK: @forms(
// CHECK-NEXT: %0 = linalg.matmul ins(%arg0, %arg0 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
// CHECK-NEXT: %1 = linalg.matmul indexing_maps = [#map, #map1, #map2] {cast = #linalg.type_fn<cast_unsigned>, foo} ins(%arg3, %arg0 : tensor<4x4xi8>, tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
// CHECK-NEXT: %2 = linalg.contract indexing_maps = [#map, #map1, #map2] {foo} ins(%arg3, %arg0 : tensor<4x4xi8>, tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
// CHECK-NEXT: %3 = linalg.batch_reduce_matmul indexing_maps = [#map3, #map4, #map5] ins(%arg2, %arg2 : tensor<2x4x4xf32>, tensor<2x4x4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
// CHECK-NEXT: %4 = linalg.elementwise kind=#linalg.elementwise_kind<add> {foo} ins(%arg0, %arg0 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
// CHECK-NEXT: %mapped = linalg.map { arith.addf {fastmath = #arith.fastmath<fast>} } ins(%arg0, %arg0 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) {foo}
// CHECK-NEXT: %mapped_0 = linalg.map { arith.addf } ins(%arg0, %arg0 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>)
// CHECK-NEXT: %mapped_1 = linalg.map ins(%arg0 : tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) {foo}
// CHECK-NEXT: (%in: f32, %init: f32) {
// CHECK-NEXT: linalg.yield %in : f32
// CHECK-NEXT: }
// CHECK-NEXT: %reduced = linalg.reduce { arith.addf } ins(%arg0 : tensor<4x4xf32>) outs(%arg1 : tensor<4xf32>) dimensions = [1]  {foo}
// CHECK-NEXT: %reduced_2:2 = linalg.reduce ins(%arg0, %arg0 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%arg1, %arg1 : tensor<4xf32>, tensor<4xf32>) dimensions = [1]
// CHECK-NEXT: (%in: f32, %in_3: f32, %init: f32, %init_4: f32) {
// CHECK-NEXT: linalg.yield %in, %in_3 : f32, f32
// CHECK-NEXT: }
// CHECK-NEXT: %transposed = linalg.transpose ins(%arg0 : tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) permutation = [1, 0]  {foo}
// CHECK-NEXT: %broadcasted = linalg.broadcast ins(%arg1 : tensor<4xf32>) outs(%arg0 : tensor<4x4xf32>) dimensions = [1]
// CHECK-NEXT: %5 = linalg.conv_1d_nwc_wcf ins(%arg4, %arg5 : tensor<1x4x4xf32>, tensor<1x4x4xf32>) outs(%arg4 : tensor<1x4x4xf32>) -> tensor<1x4x4xf32>
// CHECK-NEXT: %6 = linalg.generic {doc = "x", indexing_maps = [#map6], iterator_types = ["parallel"]} outs(%arg1 : tensor<4xf32>) attrs =  {bar, foo} {
// CHECK-NEXT: ^bb0(%out: f32):
// CHECK-NEXT: %9 = linalg.index 0 : index
// CHECK-NEXT: linalg.yield %out : f32
// CHECK-NEXT: } -> tensor<4xf32>
// CHECK-NEXT: %7 = linalg.matvec ins(%arg0, %arg1 : tensor<4x4xf32>, tensor<4xf32>) outs(%arg1 : tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: %8 = linalg.copy ins(%arg0 : tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
// CHECK-NEXT: return
func.func @forms(%a: tensor<4x4xf32>, %v: tensor<4xf32>, %b: tensor<2x4x4xf32>, %i: tensor<4x4xi8>, %c:tensor<1x4x4xf32>, %w: tensor<1x4x4xf32>) {
  %0 = linalg.matmul ins(%a, %a : tensor<4x4xf32>, tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  %1 = linalg.matmul indexing_maps = [affine_map<(m,n,k)->(k,m)>,affine_map<(m,n,k)->(k,n)>,affine_map<(m,n,k)->(m,n)>] {cast = #linalg.type_fn<cast_unsigned>, foo} ins(%i, %a : tensor<4x4xi8>, tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  %2 = linalg.contract indexing_maps = [affine_map<(m,n,k)->(k,m)>,affine_map<(m,n,k)->(k,n)>,affine_map<(m,n,k)->(m,n)>] {foo} ins(%i, %a : tensor<4x4xi8>, tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  %3 = linalg.batch_reduce_matmul indexing_maps = [affine_map<(b,m,n,k)->(b,k,m)>,affine_map<(b,m,n,k)->(b,k,n)>,affine_map<(b,m,n,k)->(m,n)>] ins(%b, %b : tensor<2x4x4xf32>, tensor<2x4x4xf32>) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  %4 = linalg.elementwise kind=#linalg.elementwise_kind<add> {foo} ins(%a, %a : tensor<4x4xf32>, tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  %5 = linalg.map {arith.addf {fastmath=#arith.fastmath<fast>}} ins(%a, %a : tensor<4x4xf32>, tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) {foo}
  %55 = linalg.map {arith.addf} ins(%a, %a : tensor<4x4xf32>, tensor<4x4xf32>) outs(%a : tensor<4x4xf32>)
  %6 = linalg.map ins(%a : tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) {foo} (%x: f32, %y: f32) { linalg.yield %x : f32 }
  %7 = linalg.reduce {arith.addf} ins(%a : tensor<4x4xf32>) outs(%v : tensor<4xf32>) dimensions = [1] {foo}
  %8:2 = linalg.reduce ins(%a,%a : tensor<4x4xf32>,tensor<4x4xf32>) outs(%v,%v : tensor<4xf32>,tensor<4xf32>) dimensions = [1] (%x: f32, %y: f32, %z: f32, %u: f32) { linalg.yield %x, %y : f32, f32 }
  %9 = linalg.transpose ins(%a : tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) permutation = [1,0] {foo}
  %10 = linalg.broadcast ins(%v : tensor<4xf32>) outs(%a : tensor<4x4xf32>) dimensions = [1]
  %11 = linalg.conv_1d_nwc_wcf ins(%c, %w : tensor<1x4x4xf32>, tensor<1x4x4xf32>) outs(%c : tensor<1x4x4xf32>) -> tensor<1x4x4xf32>
  %12 = linalg.generic {doc="x", indexing_maps=[affine_map<(i)->(i)>], iterator_types=["parallel"], foo} outs(%v : tensor<4xf32>) attrs = {bar} { ^bb0(%x: f32): %k = linalg.index 0 : index linalg.yield %x : f32 } -> tensor<4xf32>
  %13 = linalg.matvec ins(%a, %v : tensor<4x4xf32>, tensor<4xf32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  %14 = linalg.copy ins(%a : tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}
