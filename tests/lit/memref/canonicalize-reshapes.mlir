// RUN: pyasyncopt %s -canonicalize | FileCheck %s

// CHECK-LABEL: @two_expansions(
// CHECK-NEXT: %expand_shape = memref.expand_shape %arg0 {{\[\[}}0, 1, 2]] output_shape [2, 3, 5] : memref<30xf32> into memref<2x3x5xf32>
// CHECK-NEXT: return %expand_shape : memref<2x3x5xf32>
func.func @two_expansions(%m: memref<30xf32>) -> memref<2x3x5xf32> {
  %0 = memref.expand_shape %m [[0, 1]] output_shape [6, 5] : memref<30xf32> into memref<6x5xf32>
  %1 = memref.expand_shape %0 [[0, 1], [2]] output_shape [2, 3, 5] : memref<6x5xf32> into memref<2x3x5xf32>
  return %1 : memref<2x3x5xf32>
}

// CHECK-LABEL: @two_collapses(
// CHECK-NEXT: %collapse_shape = memref.collapse_shape %arg0 {{\[\[}}0, 1, 2]] : memref<2x?x5xf32> into memref<?xf32>
// CHECK-NEXT: return %collapse_shape : memref<?xf32>
func.func @two_collapses(%m: memref<2x?x5xf32>) -> memref<?xf32> {
  %0 = memref.collapse_shape %m [[0], [1, 2]] : memref<2x?x5xf32> into memref<2x?xf32>
  %1 = memref.collapse_shape %0 [[0, 1]] : memref<2x?xf32> into memref<?xf32>
  return %1 : memref<?xf32>
}

// CHECK-LABEL: @round_trips(
// CHECK-NEXT: %collapse_shape = memref.collapse_shape %arg1 {{\[\[}}0, 1]] : memref<?x?xf32> into memref<?xf32>
// CHECK-NEXT: %expand_shape = memref.expand_shape %collapse_shape {{\[\[}}0, 1]] output_shape [%arg2, %arg2] : memref<?xf32> into memref<?x?xf32>
// CHECK-NEXT: return %arg0, %expand_shape : memref<?x5xf32>, memref<?x?xf32>
func.func @round_trips(%m: memref<?x5xf32>, %d: memref<?x?xf32>, %n: index) -> (memref<?x5xf32>, memref<?x?xf32>) {
  %0 = memref.collapse_shape %m [[0, 1]] : memref<?x5xf32> into memref<?xf32>
  %1 = memref.expand_shape %0 [[0, 1]] output_shape [%n, 5] : memref<?xf32> into memref<?x5xf32>
  %2 = memref.collapse_shape %d [[0, 1]] : memref<?x?xf32> into memref<?xf32>
  %3 = memref.expand_shape %2 [[0, 1]] output_shape [%n, %n] : memref<?xf32> into memref<?x?xf32>
  return %1, %3 : memref<?x5xf32>, memref<?x?xf32>
}

// CHECK-LABEL: @expansion_of_collapse(
// CHECK-NEXT: %collapse_shape = memref.collapse_shape %arg0 {{\[\[}}0, 1, 2]] : memref<2x3x5xf32> into memref<30xf32>
// CHECK-NEXT: %collapse_shape_0 = memref.collapse_shape %arg0 {{\[\[}}0], [1, 2]] : memref<2x3x5xf32> into memref<2x15xf32>
// CHECK-NEXT: %expand_shape = memref.expand_shape %collapse_shape {{\[\[}}0, 1]] output_shape [5, 6] : memref<30xf32> into memref<5x6xf32>
// CHECK-NEXT: %expand_shape_1 = memref.expand_shape %arg0 {{\[\[}}0], [1], [2, 3]] output_shape [2, 3, 5, 1] : memref<2x3x5xf32> into memref<2x3x5x1xf32>
// CHECK-NEXT: return %collapse_shape_0, %expand_shape, %expand_shape_1 : memref<2x15xf32>, memref<5x6xf32>, memref<2x3x5x1xf32>
func.func @expansion_of_collapse(%m: memref<2x3x5xf32>) -> (memref<2x15xf32>, memref<5x6xf32>, memref<2x3x5x1xf32>) {
  %0 = memref.collapse_shape %m [[0, 1, 2]] : memref<2x3x5xf32> into memref<30xf32>
  %1 = memref.expand_shape %0 [[0, 1]] output_shape [2, 15] : memref<30xf32> into memref<2x15xf32>
  %2 = memref.expand_shape %0 [[0, 1]] output_shape [5, 6] : memref<30xf32> into memref<5x6xf32>
  %3 = memref.expand_shape %0 [[0, 1, 2, 3]] output_shape [2, 3, 5, 1] : memref<30xf32> into memref<2x3x5x1xf32>
  return %1, %2, %3 : memref<2x15xf32>, memref<5x6xf32>, memref<2x3x5x1xf32>
}

// CHECK-LABEL: @collapse_of_expansion(
// CHECK-NEXT: %c3 = arith.constant 3 : index
// CHECK-NEXT: %0 = arith.muli %arg1, %arg2 : index
// CHECK-NEXT: %1 = arith.muli %0, %c3 : index
// CHECK-NEXT: %expand_shape = memref.expand_shape %arg0 {{\[\[}}0, 1]] output_shape [%1, 7] : memref<?xf32> into memref<?x7xf32>
// CHECK-NEXT: return %expand_shape : memref<?x7xf32>
func.func @collapse_of_expansion(%m: memref<?xf32>, %a: index, %b: index) -> memref<?x7xf32> {
  %0 = memref.expand_shape %m [[0, 1, 2, 3]] output_shape [%a, 3, %b, 7] : memref<?xf32> into memref<?x3x?x7xf32>
  %1 = memref.collapse_shape %0 [[0, 1, 2], [3]] : memref<?x3x?x7xf32> into memref<?x7xf32>
  return %1 : memref<?x7xf32>
}

// CHECK-LABEL: @reshapes_of_cast(
// CHECK-NEXT: %collapse_shape = memref.collapse_shape %arg0 {{\[\[}}0, 1]] : memref<6x5xf32> into memref<30xf32>
// CHECK-NEXT: %cast = memref.cast %collapse_shape : memref<30xf32> to memref<?xf32>
// CHECK-NEXT: %expand_shape = memref.expand_shape %arg0 {{\[\[}}0, 1], [2]] output_shape [2, 3, 5] : memref<6x5xf32> into memref<2x3x5xf32>
// CHECK-NEXT: %cast_0 = memref.cast %expand_shape : memref<2x3x5xf32> to memref<?x3x5xf32>
// CHECK-NEXT: return %cast, %cast_0 : memref<?xf32>, memref<?x3x5xf32>
func.func @reshapes_of_cast(%m: memref<6x5xf32>) -> (memref<?xf32>, memref<?x3x5xf32>) {
  %c2 = arith.constant 2 : index
  %0 = memref.cast %m : memref<6x5xf32> to memref<?x5xf32>
  %1 = memref.collapse_shape %0 [[0, 1]] : memref<?x5xf32> into memref<?xf32>
  %2 = memref.expand_shape %0 [[0, 1], [2]] output_shape [%c2, 3, 5] : memref<?x5xf32> into memref<?x3x5xf32>
  return %1, %2 : memref<?xf32>, memref<?x3x5xf32>
}
