// RUN: pyasyncopt %s | FileCheck %s
// RUN: pyasyncopt %s -mlir-print-op-generic | pyasyncopt | FileCheck %s

// CHECK-LABEL: func.func @waits(
func.func @waits(%in: !gpu.async.token) -> !gpu.async.token {
  // CHECK: %0 = gpu.wait async
  %ready = gpu.wait async
  // CHECK: %1 = gpu.wait async [%arg0, %0] {note = "join"}
  %both = gpu.wait async [%in, %ready] {note = "join"}
  // CHECK: gpu.wait [%1]
  gpu.wait [%both]
  // CHECK: gpu.wait
  gpu.wait []
  // CHECK: return %1 : !gpu.async.token
  return %both : !gpu.async.token
}

// CHECK-LABEL: func.func @memory(
func.func @memory(%n: index, %host: memref<?xf32>, %zero: f32, %in: !gpu.async.token) {
  // CHECK: %memref, %asyncToken = gpu.alloc async [%arg3] (%arg0) : memref<?xf32, 1>
  %device, %made = gpu.alloc async [%in] (%n) : memref<?xf32, 1>
  // CHECK: %0 = gpu.memset async [%asyncToken] %memref, %arg2 : memref<?xf32, 1>, f32
  %cleared = gpu.memset async [%made] %device, %zero : memref<?xf32, 1>, f32
  // CHECK: %1 = gpu.memcpy async [%0] %arg1, %memref : memref<?xf32>, memref<?xf32, 1>
  %copied = gpu.memcpy async [%cleared] %host, %device : memref<?xf32>, memref<?xf32, 1>
  // CHECK: gpu.dealloc [%1] %memref : memref<?xf32, 1>
  gpu.dealloc [%copied] %device : memref<?xf32, 1>
  // CHECK: %memref_0 = gpu.alloc host_shared () : memref<4xf32>
  %shared = gpu.alloc host_shared () : memref<4xf32>
  // CHECK: %memref_1 = gpu.alloc ()[%arg0] : memref<4xf32, strided<[1], offset: ?>>
  %strided = gpu.alloc ()[%n] : memref<4xf32, strided<[1], offset: ?>>
  // CHECK: gpu.memcpy %memref_0, %arg1 : memref<4xf32>, memref<?xf32>
  gpu.memcpy %shared, %host : memref<4xf32>, memref<?xf32>
  return
}

// CHECK-LABEL: func.func @set_up(
func.func @set_up(%buffer: memref<*xf32>, %device: i32) {
  // CHECK: gpu.set_default_device %arg1
  gpu.set_default_device %device
  // CHECK: gpu.host_register %arg0 : memref<*xf32>
  gpu.host_register %buffer : memref<*xf32>
  // CHECK: gpu.host_unregister %arg0 : memref<*xf32>
  gpu.host_unregister %buffer : memref<*xf32>
  return
}
