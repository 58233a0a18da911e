// RUN: pyasyncopt %s | FileCheck %s
// RUN: pyasyncopt %s -mlir-print-op-generic | pyasyncopt | FileCheck %s

// CHECK: module attributes {gpu.container_module} {
module attributes {gpu.container_module} {
  // CHECK: gpu.module @device {
  gpu.module @device {
    // CHECK: gpu.func @scale(%arg0: f32 {user.name = "factor"}) workgroup(%arg1 : memref<8xf32, 3> {user.align = 16 : i64}) private(%arg2 : memref<f32, 5>) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    gpu.func @scale(%factor: f32 {user.name = "factor"}) workgroup(%tile: memref<8xf32, 3> {user.align = 16}) private(%sum: memref<f32, 5>) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
      // CHECK: gpu.return
      gpu.return
    }
    // CHECK: gpu.func @twice(%arg0: f32) -> (f32, f32) {
    gpu.func @twice(%x: f32) -> (f32, f32) {
      // CHECK: gpu.return %arg0, %arg0 : f32, f32
      gpu.return %x, %x : f32, f32
    }
  }
  // CHECK-LABEL: func.func @by_name(
  func.func @by_name(%n: index, %m: i32, %factor: f32, %in: !gpu.async.token, %stream: i64) {
    // CHECK: gpu.launch_func @device::@scale blocks in (%arg0, %arg0, %arg0) threads in (%arg0, %arg0, %arg0) args(%arg2 : f32)
    gpu.launch_func @device::@scale blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%factor : f32)
    // CHECK: %0 = gpu.launch_func async [%arg3] @device::@scale clusters in (%arg1, %arg1, %arg1) blocks in (%arg1, %arg1, %arg1) threads in (%arg1, %arg1, %arg1) : i32 dynamic_shared_memory_size %arg1 args(%arg2 : f32)
    %done = gpu.launch_func async [%in] @device::@scale clusters in (%m, %m, %m) blocks in (%m, %m, %m) threads in (%m, %m, %m) : i32 dynamic_shared_memory_size %m args(%factor : f32)
    // CHECK: gpu.launch_func <%arg4 : i64> @device::@scale blocks in (%arg0, %arg0, %arg0) threads in (%arg0, %arg0, %arg0) args(%arg2 : f32)
    gpu.launch_func <%stream : i64> @device::@scale blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%factor : f32)
    return
  }
  // CHECK-LABEL: func.func @in_place(
  func.func @in_place(%n: index, %bytes: i32, %in: !gpu.async.token) {
    // CHECK: %0 = gpu.launch async [%arg2] blocks(%arg3, %arg4, %arg5) in (%arg9 = %arg0, %arg10 = %arg0, %arg11 = %arg0) threads(%arg6, %arg7, %arg8) in (%arg12 = %arg0, %arg13 = %arg0, %arg14 = %arg0) dynamic_shared_memory_size %arg1 module(@m) function(@f) {
    %done = gpu.launch async [%in] blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) dynamic_shared_memory_size %bytes module(@m) function(@f) {
      // CHECK: %1 = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
      %memory = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
      // CHECK: gpu.printf "%d of %d\0A", %arg6, %arg12 : index, index
      gpu.printf "%d of %d\n", %tx, %sx : index, index
      // CHECK: gpu.terminator
      gpu.terminator
    }
    // CHECK: gpu.launch clusters(%arg15, %arg16, %arg17) in (%arg18 = %arg0, %arg19 = %arg0, %arg20 = %arg0) blocks(%arg3, %arg4, %arg5) in (%arg9 = %arg0, %arg10 = %arg0, %arg11 = %arg0) threads(%arg6, %arg7, %arg8) in (%arg12 = %arg0, %arg13 = %arg0, %arg14 = %arg0) workgroup(%arg21 : memref<8xindex, 3>) private(%arg22 : memref<index, 5>) {
    gpu.launch clusters(%cx, %cy, %cz) in (%kx = %n, %ky = %n, %kz = %n) blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) workgroup(%tile: memref<8xindex, 3>) private(%own: memref<index, 5>) {
      // CHECK: memref.store %arg20, %arg21[%arg15] : memref<8xindex, 3>
      memref.store %kz, %tile[%cx] : memref<8xindex, 3>
      // CHECK: gpu.terminator
      gpu.terminator
    // CHECK: } {tuned}
    } {tuned}
    return
  }
}
