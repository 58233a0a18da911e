// RUN: pyasyncopt %s -split-input-file -canonicalize | FileCheck %s

// CHECK: @round_trips(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %cast = memref.cast %arg1 : memref<?xf32> to memref<?xf32, strided<[?], offset: ?>>
// CHECK-NEXT: %dim = memref.dim %arg1, %c0 : memref<?xf32>
// CHECK-NEXT: %dim_0 = tensor.dim %arg0, %c0 : tensor<?xf32>
// CHECK-NEXT: %0 = bufferization.to_buffer %arg2 : tensor<4xf32> to memref<4xf32>
// CHECK-NEXT: %cast_1 = memref.cast %0 : memref<4xf32> to memref<?xf32>
// CHECK-NEXT: return %arg0, %arg1, %cast, %dim, %dim_0, %cast_1 : tensor<?xf32>, memref<?xf32>, memref<?xf32, strided<[?], offset: ?>>, index, index, memref<?xf32>
func.func @round_trips(%t: tensor<?xf32>, %m: memref<?xf32>, %s: tensor<4xf32>, %i: index) -> (tensor<?xf32>, memref<?xf32>, memref<?xf32, strided<[?], offset: ?>>, index, index, memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %buffer = bufferization.to_buffer %t : tensor<?xf32> to memref<?xf32>
  %0 = bufferization.to_tensor %buffer : memref<?xf32> to tensor<?xf32>
  %value = bufferization.to_tensor %m : memref<?xf32> to tensor<?xf32>
  %1 = bufferization.to_buffer %value : tensor<?xf32> to memref<?xf32>
  %2 = bufferization.to_buffer %value : tensor<?xf32> to memref<?xf32, strided<[?], offset: ?>>
  %3 = tensor.dim %value, %c0 : tensor<?xf32>
  %4 = memref.dim %buffer, %c0 : memref<?xf32>
  %any = tensor.cast %s : tensor<4xf32> to tensor<?xf32>
  %5 = bufferization.to_buffer %any : tensor<?xf32> to memref<?xf32>
  return %0, %1, %2, %3, %4, %5 : tensor<?xf32>, memref<?xf32>, memref<?xf32, strided<[?], offset: ?>>, index, index, memref<?xf32>
}

// -----

// CHECK: @allocations(
// CHECK-NEXT: %false = arith.constant false
// CHECK-NEXT: %0 = bufferization.alloc_tensor(%arg0) : tensor<1x?xf32>
// CHECK-NEXT: %cast = tensor.cast %0 : tensor<1x?xf32> to tensor<?x?xf32>
// CHECK-NEXT: %1 = bufferization.dealloc (%arg1 : memref<2xf32>) if (%arg2) retain (%arg1 : memref<2xf32>)
// CHECK-NEXT: return %cast, %arg0, %false, %1 : tensor<?x?xf32>, index, i1, i1
func.func @allocations(%n: index, %m: memref<2xf32>, %c: i1) -> (tensor<?x?xf32>, index, i1, i1) {
  %c1 = arith.constant 1 : index
  %false = arith.constant false
  %0 = bufferization.alloc_tensor(%c1, %n) : tensor<?x?xf32>
  %1 = tensor.dim %0, %c1 : tensor<?x?xf32>
  %2 = bufferization.dealloc (%m : memref<2xf32>) if (%false) retain (%m : memref<2xf32>)
  %unused = memref.alloc() : memref<2xf32>
  %3 = bufferization.dealloc (%m, %unused, %m : memref<2xf32>, memref<2xf32>, memref<2xf32>) if (%c, %c, %c) retain (%m : memref<2xf32>)
  return %0, %1, %2, %3 : tensor<?x?xf32>, index, i1, i1
}

// -----

// CHECK: @clone_takes_over(
// CHECK-NEXT: %cast = memref.cast %arg0 : memref<?xf32> to memref<8xf32>
// CHECK-NEXT: return %cast
func.func @clone_takes_over(%old: memref<?xf32>) -> memref<8xf32> {
  %new = bufferization.clone %old : memref<?xf32> to memref<8xf32>
  memref.dealloc %old : memref<?xf32>
  return %new : memref<8xf32>
}

// CHECK: @snapshot(
// CHECK-NEXT: bufferization.clone
func.func @snapshot(%live: memref<f32>, %x: f32) -> f32 {
  %saved = bufferization.clone %live : memref<f32> to memref<f32>
  memref.store %x, %live[] : memref<f32>
  %0 = memref.load %saved[] : memref<f32>
  memref.dealloc %saved : memref<f32>
  return %0 : f32
}

// CHECK: @only_read(
// CHECK: tensor.extract %arg0[%arg2]
func.func @only_read(%t: tensor<4xf32>, %out: memref<4xf32>, %i: index) -> f32 {
  %buffer = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>
  memref.copy %buffer, %out : memref<4xf32> to memref<4xf32>
  %0 = memref.load %buffer[%i] : memref<4xf32>
  return %0 : f32
}
