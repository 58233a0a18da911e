// RUN: pyasyncopt %s -canonicalize | FileCheck %s

// Code that is wrong only if it runs must stay valid. mlir-opt turns each of these into IR that it refuses.

// CHECK-LABEL: @contradicting_casts(
// CHECK-NEXT: memref.cast %arg0 : memref<4xf32> to memref<?xf32>
// CHECK-NEXT: memref.cast %cast : memref<?xf32> to memref<5xf32>
func.func @contradicting_casts(%m: memref<4xf32>) -> memref<5xf32> {
  %0 = memref.cast %m : memref<4xf32> to memref<?xf32>
  %1 = memref.cast %0 : memref<?xf32> to memref<5xf32>
  return %1 : memref<5xf32>
}

// CHECK-LABEL: @copy_of_another_size(
// CHECK: memref.copy %cast, %arg1 : memref<?xf32> to memref<5xf32>
func.func @copy_of_another_size(%m: memref<4xf32>, %n: memref<5xf32>) {
  %0 = memref.cast %m : memref<4xf32> to memref<?xf32>
  memref.copy %0, %n : memref<?xf32> to memref<5xf32>
  return
}

// CHECK-LABEL: @slice_past_the_source_of_a_cast(
// CHECK: memref.subview %cast[0] [5] [1] : memref<?xf32> to memref<5xf32>
func.func @slice_past_the_source_of_a_cast(%m: memref<4xf32>) -> memref<5xf32> {
  %0 = memref.cast %m : memref<4xf32> to memref<?xf32>
  %1 = memref.subview %0[0] [5] [1] : memref<?xf32> to memref<5xf32>
  return %1 : memref<5xf32>
}

// CHECK-LABEL: @negative_sizes(
// CHECK: memref.view %arg0[%arg1][%c-2] : memref<8xi8> to memref<?xi8>
// CHECK: memref.reinterpret_cast %arg0 to offset: [0], sizes: [%c-2], strides: [1]
func.func @negative_sizes(%m: memref<8xi8>, %i: index) -> (memref<?xi8>, memref<?xi8>) {
  %size = arith.constant -2 : index
  %0 = memref.view %m[%i][%size] : memref<8xi8> to memref<?xi8>
  %1 = memref.reinterpret_cast %m to offset: [0], sizes: [%size], strides: [1] : memref<8xi8> to memref<?xi8>
  return %0, %1 : memref<?xi8>, memref<?xi8>
}

// The last dimension is dropped. Going by strides alone, as mlir-opt does, it would be the first.
// CHECK-LABEL: @unit_dimensions_with_unknown_strides(
// CHECK-NEXT: memref.subview %arg0[0, 0, 0] [1, 2, 1] [1, 1, 1] : {{.*}} to memref<1x2xf32, strided<[?, ?]>>
func.func @unit_dimensions_with_unknown_strides(%m: memref<4x4x4xf32, strided<[?, ?, ?]>>)
    -> memref<1x?xf32, strided<[?, ?]>> {
  %c2 = arith.constant 2 : index
  %0 = memref.subview %m[0, 0, 0] [1, %c2, 1] [1, 1, 1]
      : memref<4x4x4xf32, strided<[?, ?, ?]>> to memref<1x?xf32, strided<[?, ?]>>
  return %0 : memref<1x?xf32, strided<[?, ?]>>
}
