// RUN: pyasyncopt %s -gpu-kernel-outlining -split-input-file | FileCheck %s
// RUN: pyasyncopt %s -gpu-kernel-outlining='data-layout-str=#dlti.dl_spec<#dlti.dl_entry<index,32:i32>>' -split-input-file \
// RUN:   | FileCheck %s --check-prefix=LAYOUT
// RUN: not pyasyncopt %s -gpu-kernel-outlining=data-layout-str=32 -split-input-file 2>&1 | FileCheck %s --check-prefix=BAD

// LAYOUT: gpu.module @fill_kernel attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>}
// BAD: data-layout-str:1:1: error: expected a data layout

// CHECK: module attributes {gpu.container_module}
// CHECK: %0 = gpu.launch_func async [%arg3] @fill_kernel::@fill_kernel blocks in (%arg2, %c1, %c1) threads in (%c8, %c1, %c1) args(%arg1 : f32, %arg0 : memref<?x8xf32>)
// CHECK-NEXT: gpu.wait [%0]
// CHECK: gpu.func @fill_kernel(%arg0: f32, %arg1: memref<?x8xf32>) workgroup(%arg2 : memref<8xf32, 3>) kernel attributes {known_block_size = array<i32: 8, 1, 1>}
// CHECK: memref.store %arg0, %arg1[%block_id_x, %thread_id_x]
// CHECK-NEXT: cf.br ^bb1
// CHECK: memref.store %arg0, %arg2[%thread_id_x]
// CHECK-NEXT: gpu.return
func.func @fill(%rows: memref<?x8xf32>, %x: f32, %n: index, %in: !gpu.async.token) {
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %done = gpu.launch async [%in] blocks(%bx, %by, %bz) in (%gx = %n, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c8, %sy = %c1, %sz = %c1) workgroup(%tile: memref<8xf32, 3>) {
    memref.store %x, %rows[%bx, %tx] : memref<?x8xf32>
    cf.br ^tile
  ^tile:
    memref.store %x, %tile[%tx] : memref<8xf32, 3>
    gpu.terminator
  }
  gpu.wait [%done]
  return
}

// -----

// CHECK-LABEL: func.func @names(
// CHECK-NEXT: gpu.launch_func @names_kernel::@names_kernel blocks
// CHECK-NEXT: gpu.launch_func @names_kernel_0::@names_kernel clusters in (%arg0, %arg0, %arg0)
// CHECK-NEXT: gpu.launch_func @existing::@step_0 blocks
// CHECK: gpu.printf "%d", %cluster_id_y
// CHECK: gpu.module @existing
// CHECK: gpu.func @step_0()
func.func @names(%n: index) {
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) {
    gpu.terminator
  }
  gpu.launch clusters(%x, %y, %z) in (%u = %n, %v = %n, %w = %n)
      blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) {
    gpu.printf "%d", %y : index
    gpu.terminator
  }
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n)
      module(@existing) function(@step) {
    gpu.terminator
  }
  return
}
gpu.module @existing {
  gpu.func @step() kernel { gpu.return }
}

// -----

// CHECK-LABEL: gpu.module @symbols_kernel
// CHECK: gpu.return
// CHECK-NEXT: }
// CHECK-NEXT: func.func @again()
// CHECK: memref.global @counter
// CHECK-NEXT: }
// CHECK-NEXT: func.func @again()
func.func @symbols(%n: index) {
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) {
    func.call @again() : () -> ()
    gpu.terminator
  }
  return
}
func.func @again() {
  %counter = memref.get_global @counter : memref<i32>
  func.call @again() : () -> ()
  return
}
memref.global @counter : memref<i32>
func.func private @not_needed()
