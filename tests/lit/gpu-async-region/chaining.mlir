// RUN: pyasyncopt %s -gpu-async-region -split-input-file -verify-diagnostics -allow-unregistered-dialect | FileCheck %s

// CHECK-LABEL: @until_the_host_looks(
// CHECK-NEXT: %0 = gpu.wait async
// CHECK-NEXT: %memref, %asyncToken = gpu.alloc async [%0] ()
// CHECK-NEXT: %1 = arith.negf
// CHECK-NEXT: %2 = gpu.memset async [%asyncToken] %memref, %1
// CHECK-NEXT: %3 = gpu.memcpy async [%2] %arg0, %memref
// CHECK-NEXT: gpu.wait [%3]
// CHECK-NEXT: %4 = memref.load
// CHECK-NEXT: %5 = gpu.wait async
// CHECK-NEXT: %6 = gpu.dealloc async [%5] %memref
// CHECK-NEXT: gpu.wait [%6]
// CHECK-NEXT: return
func.func @until_the_host_looks(%host: memref<f32>, %x: f32) -> f32 {
  %device = gpu.alloc () : memref<f32>
  %negated = arith.negf %x : f32
  gpu.memset %device, %negated : memref<f32>, f32
  gpu.memcpy %host, %device : memref<f32>, memref<f32>
  %y = memref.load %host[] : memref<f32>
  gpu.dealloc %device : memref<f32>
  return %y : f32
}

// CHECK-LABEL: @own_tokens_are_kept(
// CHECK-NEXT: %0 = gpu.wait async
// CHECK-NEXT: %1 = gpu.memset async [%0, %arg2]
// CHECK-NEXT: gpu.wait [%1]
// CHECK-NEXT: return
func.func @own_tokens_are_kept(%buffer: memref<f32>, %x: f32, %in: !gpu.async.token) {
  %filled = gpu.memset async [%in] %buffer, %x : memref<f32>, f32
  gpu.wait [%filled]
  return
}

// CHECK-LABEL: @host_shared_stays_blocking(
// CHECK: %1 = gpu.memset async [%0]
// CHECK-NEXT: gpu.wait [%1]
// CHECK-NEXT: %memref = gpu.alloc host_shared ()
// CHECK-NEXT: %2 = gpu.wait async
// CHECK-NEXT: %3 = gpu.memcpy async [%2]
func.func @host_shared_stays_blocking(%buffer: memref<f32>, %x: f32) {
  gpu.memset %buffer, %x : memref<f32>, f32
  %shared = gpu.alloc host_shared () : memref<f32>
  gpu.memcpy %shared, %buffer : memref<f32>, memref<f32>
  return
}

// CHECK-LABEL: @sizes_and_a_token(
// CHECK: %bufferSzs:2, %asyncToken = gpu.spmm_buffer_size async [%0]
func.func @sizes_and_a_token(%s: !gpu.sparse.spmat_handle, %d: !gpu.sparse.dntensor_handle) {
  %sizes:2 = gpu.spmm_buffer_size %s, %d, %d : index, index into f32
  return
}

// CHECK-LABEL: @block_without_terminator(
// CHECK: %1 = gpu.memset async [%0]
// CHECK-NEXT: gpu.wait [%1]
// CHECK-NEXT: })
func.func @block_without_terminator(%buffer: memref<f32>, %x: f32) {
  "user.scope"() ({
    gpu.memset %buffer, %x : memref<f32>, f32
  }) : () -> ()
  return
}

// -----

// CHECK-LABEL: @a_stream_orders_itself(
// CHECK: gpu.wait [%1]
// CHECK-NEXT: gpu.launch_func <%arg3 : i64>
module attributes {gpu.container_module} {
  gpu.binary @device [#gpu.object<#some.target, "">]
  func.func @a_stream_orders_itself(%buffer: memref<f32>, %x: f32, %n: index, %stream: i64) {
    gpu.memset %buffer, %x : memref<f32>, f32
    gpu.launch_func <%stream : i64> @device::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}

// -----

func.func @not_outlined(%n: index) {
  // expected-error @+1 {{replace with gpu.launch_func first}}
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) {
    gpu.terminator
  }
  return
}
