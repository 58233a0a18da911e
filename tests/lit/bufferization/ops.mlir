// RUN: pyasyncopt %s -split-input-file | FileCheck %s
// RUN: pyasyncopt %s -split-input-file -mlir-print-op-generic | pyasyncopt -split-input-file | FileCheck %s

// CHECK: @tensors(
// CHECK-NEXT: %0 = bufferization.alloc_tensor(%arg0) size_hint=%arg0 {memory_space = 1 : i64} : tensor<?xf32>
// CHECK-NEXT: %1 = bufferization.alloc_tensor() copy(%0) : tensor<?xf32>
// CHECK-NEXT: %2 = bufferization.materialize_in_destination %0 in %1 : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
// CHECK-NEXT: bufferization.dealloc_tensor %1 : tensor<?xf32>
// CHECK-NEXT: return
func.func @tensors(%n: index) {
  %0 = bufferization.alloc_tensor(%n) size_hint=%n {memory_space = 1} : tensor<?xf32>
  %1 = bufferization.alloc_tensor() copy(%0) : tensor<?xf32>
  %2 = bufferization.materialize_in_destination %0 in %1 : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  bufferization.dealloc_tensor %1 : tensor<?xf32>
  return
}

// -----

// CHECK: @buffers(
// CHECK-NEXT: %0 = bufferization.to_tensor %arg0 restrict writable : memref<4xf32> to tensor<4xf32>
// CHECK-NEXT: %1 = bufferization.to_buffer %0 read_only : tensor<4xf32> to memref<4xf32, strided<[?]>, 2>
// CHECK-NEXT: %2 = bufferization.clone %arg0 {bufferization.manual_deallocation} : memref<4xf32> to memref<4xf32>
// CHECK-NEXT: bufferization.materialize_in_destination %0 in restrict writable %arg0 : (tensor<4xf32>, memref<4xf32>) -> ()
// CHECK-NEXT: %3 = bufferization.dealloc (%2 : memref<4xf32>) if (%arg1) retain (%arg0 : memref<4xf32>)
// CHECK-NEXT: %4 = bufferization.dealloc retain (%arg0 : memref<4xf32>)
// CHECK-NEXT: bufferization.dealloc
// CHECK-NEXT: return
func.func @buffers(%m: memref<4xf32>, %c: i1) {
  %0 = bufferization.to_tensor %m restrict writable : memref<4xf32> to tensor<4xf32>
  %1 = bufferization.to_buffer %0 read_only : tensor<4xf32> to memref<4xf32, strided<[?]>, 2>
  %2 = bufferization.clone %m {bufferization.manual_deallocation} : memref<4xf32> to memref<4xf32>
  bufferization.materialize_in_destination %0 in restrict writable %m : (tensor<4xf32>, memref<4xf32>) -> ()
  %3 = bufferization.dealloc (%2 : memref<4xf32>) if (%c) retain (%m : memref<4xf32>)
  %4 = bufferization.dealloc retain (%m : memref<4xf32>)
  bufferization.dealloc
  return
}
