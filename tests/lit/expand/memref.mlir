// RUN: pyasyncopt %s -expand-strided-metadata -memref-expand -expand-realloc -mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func @row
// CHECK: %[[BASE:[a-z_]*]], {{.*}} = memref.extract_strided_metadata %arg0
// CHECK: %[[START:.*]] = affine.apply affine_map<()[s0] -> (s0 * 8 + 1)>()[%arg1]
// CHECK: memref.reinterpret_cast %[[BASE]] to offset: [%[[START]]], sizes: [3], strides: [2]
func.func @row(%m: memref<4x8xf32>, %i: index) -> memref<3xf32, strided<[2], offset: ?>> {
  %0 = memref.subview %m[%i, 1] [1, 3] [1, 2] : memref<4x8xf32> to memref<3xf32, strided<[2], offset: ?>>
  return %0 : memref<3xf32, strided<[2], offset: ?>>
}

// CHECK-LABEL: func @two_dynamic_parts
// CHECK: memref.reinterpret_cast {{.*}} sizes: [%arg1, %arg2], strides: [%arg2, 1]
func.func @two_dynamic_parts(%m: memref<?xf32>, %a: index, %b: index) -> memref<?x?xf32> {
  %0 = memref.expand_shape %m [[0, 1]] output_shape [%a, %b] : memref<?xf32> into memref<?x?xf32>
  return %0 : memref<?x?xf32>
}

// CHECK-LABEL: func @flattened
// CHECK: %[[SIZE:.*]] = affine.apply affine_map<()[s0] -> (s0 * 4)>()[%arg0]
// CHECK-NOT: extract_strided_metadata
// CHECK: return %[[SIZE]]
func.func @flattened(%n: index) -> index {
  %m = memref.alloc(%n) : memref<?x4xf32>
  %flat = memref.collapse_shape %m [[0, 1]] : memref<?x4xf32> into memref<?xf32>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %flat : memref<?xf32> -> memref<f32>, index, index, index
  return %size : index
}

// CHECK-LABEL: func @reshaped
// CHECK: %[[LOADED:.*]] = memref.load %arg1
// CHECK: %[[ROWS:.*]] = arith.index_cast %[[LOADED]]
// CHECK: memref.reinterpret_cast %arg0 to offset: [0], sizes: [%[[ROWS]], 5], strides: [5, 1]
func.func @reshaped(%m: memref<*xf32>, %shape: memref<2xi32>) -> memref<?x5xf32> {
  %0 = memref.reshape %m(%shape) : (memref<*xf32>, memref<2xi32>) -> memref<?x5xf32>
  return %0 : memref<?x5xf32>
}

// CHECK-LABEL: func @grown
// CHECK: %[[GROWS:.*]] = arith.cmpi ult, %c4, %arg1
// CHECK: scf.if %[[GROWS]]
// CHECK: memref.alloc(%arg1)
// CHECK: memref.copy %arg0
// CHECK: memref.dealloc %arg0
// CHECK: } else {
// CHECK: memref.reinterpret_cast %arg0
func.func @grown(%m: memref<4xf32>, %n: index) -> memref<?xf32> {
  %0 = memref.realloc %m(%n) : memref<4xf32> to memref<?xf32>
  return %0 : memref<?xf32>
}

// CHECK-LABEL: func @before_the_start
// CHECK: %[[VIEW:.*]] = memref.reinterpret_cast %base_buffer to offset: [%c-3], sizes: [2], strides: [-1]
// CHECK: memref.cast %[[VIEW]]
func.func @before_the_start(%m: memref<8xf32, strided<[-1]>>) -> memref<2xf32, strided<[-1], offset: -3>> {
  %s = memref.subview %m[3] [2] [1] : memref<8xf32, strided<[-1]>> to memref<2xf32, strided<[-1], offset: -3>>
  return %s : memref<2xf32, strided<[-1], offset: -3>>
}
