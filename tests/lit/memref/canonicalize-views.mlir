// RUN: pyasyncopt %s -canonicalize | FileCheck %s

// CHECK-LABEL: @dims(
// CHECK-NEXT: %c3 = arith.constant 3 : index
// CHECK-NEXT: %c7 = arith.constant 7 : index
// CHECK-NEXT: %c5 = arith.constant 5 : index
// CHECK-NEXT: %dim = memref.dim %arg0, %c7 : memref<5x?x?xf32>
// CHECK-NEXT: return %c5, %dim, %c3, %arg3, %arg2, %arg3 : index, index, index, index, index, index
func.func @dims(%m: memref<5x?x?xf32>, %bytes: memref<?xi8>, %a: index, %b: index) -> (index, index, index, index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %static = memref.dim %m, %c0 : memref<5x?x?xf32>
  %outside = memref.dim %m, %c7 : memref<5x?x?xf32>
  %rank = memref.rank %m : memref<5x?x?xf32>
  %0 = memref.alloc(%a, %b) : memref<?x?xf32>
  %allocated = memref.dim %0, %c1 : memref<?x?xf32>
  %1 = memref.subview %m[0, 0, 0] [1, %b, %a] [1, 1, 1] : memref<5x?x?xf32> to memref<?x?xf32, strided<[?, 1]>>
  %sliced = memref.dim %1, %c1 : memref<?x?xf32, strided<[?, 1]>>
  %2 = memref.view %bytes[%a][%b] : memref<?xi8> to memref<2x?xf32>
  %viewed = memref.dim %2, %c1 : memref<2x?xf32>
  return %static, %outside, %rank, %allocated, %sliced, %viewed : index, index, index, index, index, index
}

// CHECK-LABEL: @dim_of_reshape(
// CHECK-NEXT: %reshape = memref.reshape %arg0(%arg1) : (memref<*xf32>, memref<?xi32>) -> memref<*xf32>
// CHECK-NEXT: %0 = memref.load %arg1[%arg2] : memref<?xi32>
// CHECK-NEXT: %1 = arith.index_cast %0 : i32 to index
// CHECK-NEXT: memref.store %arg3, %arg1[%arg2] : memref<?xi32>
// CHECK-NEXT: %2 = arith.addi %arg2, %arg2 : index
// CHECK-NEXT: %dim = memref.dim %reshape, %2 : memref<*xf32>
// CHECK-NEXT: return %1, %dim : index, index
func.func @dim_of_reshape(%m: memref<*xf32>, %shape: memref<?xi32>, %i: index, %v: i32) -> (index, index) {
  %0 = memref.reshape %m(%shape) : (memref<*xf32>, memref<?xi32>) -> memref<*xf32>
  memref.store %v, %shape[%i] : memref<?xi32>
  %early = memref.dim %0, %i : memref<*xf32>
  %j = arith.addi %i, %i : index
  %late = memref.dim %0, %j : memref<*xf32>
  return %early, %late : index, index
}

// CHECK-LABEL: @static_metadata(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c6 = arith.constant 6 : index
// CHECK-NEXT: %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg0 : memref<?x6xf32> -> memref<f32>, index, index, index, index, index
// CHECK-NEXT: return %c0, %sizes#0, %c6, %c6 : index, index, index, index
func.func @static_metadata(%m: memref<?x6xf32>) -> (index, index, index, index) {
  %0 = memref.cast %m : memref<?x6xf32> to memref<?x?xf32>
  %1:6 = memref.extract_strided_metadata %0 : memref<?x?xf32> -> memref<f32>, index, index, index, index, index
  return %1#1, %1#2, %1#3, %1#4 : index, index, index, index
}

// CHECK-LABEL: @reassembled_metadata(
// CHECK-NEXT: %reinterpret_cast = memref.reinterpret_cast %arg0 to offset: [0], sizes: [%arg1], strides: [1] : memref<?xf32> to memref<?xf32>
// CHECK-NEXT: return %arg0, %reinterpret_cast : memref<?xf32>, memref<?xf32>
func.func @reassembled_metadata(%m: memref<?xf32>, %n: index) -> (memref<?xf32>, memref<?xf32>) {
  %0:4 = memref.extract_strided_metadata %m : memref<?xf32> -> memref<f32>, index, index, index
  %same = memref.reinterpret_cast %0#0 to offset: [0], sizes: [%0#2], strides: [1] : memref<f32> to memref<?xf32>
  %other = memref.reinterpret_cast %0#0 to offset: [0], sizes: [%n], strides: [1] : memref<f32> to memref<?xf32>
  return %same, %other : memref<?xf32>, memref<?xf32>
}

// CHECK-LABEL: @reinterpreted_views(
// CHECK-NEXT: %reinterpret_cast = memref.reinterpret_cast %arg0 to offset: [0], sizes: [2], strides: [1] : memref<9xf32> to memref<2xf32, strided<[1]>>
// CHECK-NEXT: %cast = memref.cast %reinterpret_cast : memref<2xf32, strided<[1]>> to memref<?xf32>
// CHECK-NEXT: %subview = memref.subview %arg0[3] [4] [1] : memref<9xf32> to memref<4xf32, strided<[1], offset: 3>>
// CHECK-NEXT: %reinterpret_cast_0 = memref.reinterpret_cast %subview to offset: [0], sizes: [2], strides: [1] : memref<4xf32, strided<[1], offset: 3>> to memref<2xf32>
// CHECK-NEXT: return %cast, %reinterpret_cast_0 : memref<?xf32>, memref<2xf32>
func.func @reinterpreted_views(%m: memref<9xf32>) -> (memref<?xf32>, memref<2xf32>) {
  %c2 = arith.constant 2 : index
  %0 = memref.subview %m[0] [4] [1] : memref<9xf32> to memref<4xf32>
  %1 = memref.reinterpret_cast %0 to offset: [0], sizes: [%c2], strides: [1] : memref<4xf32> to memref<?xf32>
  %2 = memref.subview %m[3] [4] [1] : memref<9xf32> to memref<4xf32, strided<[1], offset: 3>>
  %3 = memref.reinterpret_cast %2 to offset: [0], sizes: [2], strides: [1] : memref<4xf32, strided<[1], offset: 3>> to memref<2xf32>
  return %1, %3 : memref<?xf32>, memref<2xf32>
}

// CHECK-LABEL: @constant_slice(
// CHECK-NEXT: %subview = memref.subview %arg0[2, 1] [1, 2] [1, 2] : memref<7x9xf32> to memref<2xf32, strided<[2], offset: 19>>
// CHECK-NEXT: %cast = memref.cast %subview : memref<2xf32, strided<[2], offset: 19>> to memref<?xf32, strided<[?], offset: ?>>
// CHECK-NEXT: return %cast : memref<?xf32, strided<[?], offset: ?>>
func.func @constant_slice(%m: memref<7x9xf32>) -> memref<?xf32, strided<[?], offset: ?>> {
  %c2 = arith.constant 2 : index
  %0 = memref.subview %m[%c2, 1] [1, %c2] [1, %c2] : memref<7x9xf32> to memref<?xf32, strided<[?], offset: ?>>
  return %0 : memref<?xf32, strided<[?], offset: ?>>
}

// CHECK-LABEL: @slice_that_would_overrun(
// CHECK-NEXT: %c9 = arith.constant 9 : index
// CHECK-NEXT: %subview = memref.subview %arg0[0] [%c9] [1] : memref<7xf32> to memref<?xf32>
// CHECK-NEXT: return %subview : memref<?xf32>
func.func @slice_that_would_overrun(%m: memref<7xf32>) -> memref<?xf32> {
  %c9 = arith.constant 9 : index
  %0 = memref.subview %m[0] [%c9] [1] : memref<7xf32> to memref<?xf32>
  return %0 : memref<?xf32>
}

// CHECK-LABEL: @slice_of_cast(
// CHECK-NEXT: %subview = memref.subview %arg0[1, 1] [2, 3] [1, 1] : memref<7x9xf32> to memref<2x3xf32, strided<[9, 1], offset: 10>>
// CHECK-NEXT: %cast = memref.cast %subview : memref<2x3xf32, strided<[9, 1], offset: 10>> to memref<2x3xf32, strided<[?, 1], offset: ?>>
// CHECK-NEXT: return %cast : memref<2x3xf32, strided<[?, 1], offset: ?>>
func.func @slice_of_cast(%m: memref<7x9xf32>) -> memref<2x3xf32, strided<[?, 1], offset: ?>> {
  %0 = memref.cast %m : memref<7x9xf32> to memref<?x?xf32>
  %1 = memref.subview %0[1, 1] [2, 3] [1, 1] : memref<?x?xf32> to memref<2x3xf32, strided<[?, 1], offset: ?>>
  return %1 : memref<2x3xf32, strided<[?, 1], offset: ?>>
}

// CHECK-LABEL: @whole_slices(
// CHECK-NEXT: %cast = memref.cast %arg0 : memref<7xf32> to memref<7xf32, strided<[1]>>
// CHECK-NEXT: %subview = memref.subview %arg0[0] [%arg1] [1] : memref<7xf32> to memref<?xf32>
// CHECK-NEXT: return %cast, %subview : memref<7xf32, strided<[1]>>, memref<?xf32>
func.func @whole_slices(%m: memref<7xf32>, %n: index) -> (memref<7xf32, strided<[1]>>, memref<?xf32>) {
  %0 = memref.subview %m[0] [7] [1] : memref<7xf32> to memref<7xf32, strided<[1]>>
  %1 = memref.subview %m[0] [%n] [1] : memref<7xf32> to memref<?xf32>
  %2 = memref.subview %1[0] [%n] [1] : memref<?xf32> to memref<?xf32>
  return %0, %2 : memref<7xf32, strided<[1]>>, memref<?xf32>
}

// CHECK-LABEL: @byte_views(
// CHECK-NEXT: %alloc = memref.alloc() : memref<64xi8>
// CHECK-NEXT: %view = memref.view %alloc[%arg0][%arg0] : memref<64xi8> to memref<2x?xf32>
// CHECK-NEXT: %cast = memref.cast %view : memref<2x?xf32> to memref<?x?xf32>
// CHECK-NEXT: return %cast, %alloc : memref<?x?xf32>, memref<64xi8>
func.func @byte_views(%i: index) -> (memref<?x?xf32>, memref<64xi8>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %bytes = memref.alloc() : memref<64xi8>
  %0 = memref.cast %bytes : memref<64xi8> to memref<?xi8>
  %1 = memref.view %0[%i][%c2, %i] : memref<?xi8> to memref<?x?xf32>
  %2 = memref.view %bytes[%c0][] : memref<64xi8> to memref<64xi8>
  return %1, %2 : memref<?x?xf32>, memref<64xi8>
}

// CHECK-LABEL: @transpositions(
// CHECK-NEXT: %transpose = memref.transpose %arg0 (d0, d1, d2) -> (d2, d1, d0) : memref<2x3x4xf32> to memref<4x3x2xf32, strided<[1, 4, 12]>>
// CHECK-NEXT: return %transpose, %arg0 : memref<4x3x2xf32, strided<[1, 4, 12]>>, memref<2x3x4xf32>
func.func @transpositions(%m: memref<2x3x4xf32>) -> (memref<4x3x2xf32, strided<[1, 4, 12]>>, memref<2x3x4xf32>) {
  %0 = memref.transpose %m (i, j, k) -> (j, k, i) : memref<2x3x4xf32> to memref<3x4x2xf32, strided<[4, 1, 12]>>
  %1 = memref.transpose %0 (i, j, k) -> (j, i, k) : memref<3x4x2xf32, strided<[4, 1, 12]>> to memref<4x3x2xf32, strided<[1, 4, 12]>>
  %2 = memref.transpose %0 (i, j, k) -> (k, i, j) : memref<3x4x2xf32, strided<[4, 1, 12]>> to memref<2x3x4xf32>
  return %1, %2 : memref<4x3x2xf32, strided<[1, 4, 12]>>, memref<2x3x4xf32>
}

// CHECK-LABEL: @divisions_that_cancel_in_a_layout(
// CHECK-DAG: %[[OFFSET:.*]] = arith.constant 3 : index
// CHECK-DAG: %[[STRIDE:.*]] = arith.constant 1 : index
// CHECK: return %[[OFFSET]], %[[STRIDE]]
!split = memref<8xf32, affine_map<(i) -> ((i floordiv 2) * 2 + i mod 2 + 3)>>
func.func @divisions_that_cancel_in_a_layout(%buffer: !split) -> (index, index) {
  %base, %offset, %size, %stride = memref.extract_strided_metadata %buffer : !split -> memref<f32>, index, index, index
  return %offset, %stride : index, index
}
