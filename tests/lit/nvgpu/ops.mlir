// RUN: pyasyncopt %s | FileCheck %s
// RUN: pyasyncopt %s -mlir-print-op-generic | pyasyncopt | FileCheck %s

!barriers = !nvgpu.mbarrier.group<memorySpace = #gpu.address_space<workgroup>, num_barriers = 2>
!tile = memref<64x64xf16, 3>
!map = !nvgpu.tensormap.descriptor<tensor = !tile, l2promo = none, swizzle = swizzle_128b, oob = zero, interleave = none>
!matrix = !nvgpu.warpgroup.descriptor<tensor = !tile>
!total = !nvgpu.warpgroup.accumulator<fragmented = vector<64x64xf32>>

// CHECK-LABEL: @copies
func.func @copies(%from: memref<8x16xf32>, %to: memref<16xf32, 3>, %i: index) {
  // CHECK: %0 = nvgpu.device_async_copy %arg0[%arg2, %arg2], %arg1[%arg2], 4, %arg2 {bypassL1} : memref<8x16xf32> to memref<16xf32, 3>
  %copy = nvgpu.device_async_copy %from[%i, %i], %to[%i], 4, %i {bypassL1} : memref<8x16xf32> to memref<16xf32, 3>
  // CHECK: %1 = nvgpu.device_async_create_group %0
  %group = nvgpu.device_async_create_group %copy
  // CHECK: nvgpu.device_async_wait %1 {numGroups = 1 : i32}
  nvgpu.device_async_wait %group {numGroups = 1 : i32}
  return
}

// CHECK-LABEL: @barriers
func.func @barriers(%i: index, %on: i1) {
  // CHECK: %0 = nvgpu.mbarrier.create -> <memorySpace = #gpu.address_space<workgroup>, num_barriers = 2>
  %b = nvgpu.mbarrier.create -> !barriers
  // CHECK: nvgpu.mbarrier.init %0[%arg0], %arg0, predicate = %arg1 : <memorySpace
  nvgpu.mbarrier.init %b[%i], %i, predicate = %on : !barriers
  // CHECK: %1 = nvgpu.mbarrier.arrive %0[%arg0] : <{{.*}}> -> !nvgpu.mbarrier.token
  %phase = nvgpu.mbarrier.arrive %b[%i] : !barriers -> !nvgpu.mbarrier.token
  // CHECK: %2 = nvgpu.mbarrier.test.wait %0[%arg0], %1 : <{{.*}}>, !nvgpu.mbarrier.token
  %done = nvgpu.mbarrier.test.wait %b[%i], %phase : !barriers, !nvgpu.mbarrier.token
  // CHECK: nvgpu.mbarrier.try_wait.parity %0[%arg0], %2, %arg0
  nvgpu.mbarrier.try_wait.parity %b[%i], %done, %i : !barriers
  return
}

// CHECK-LABEL: @tiles
func.func @tiles(%whole: memref<*xf16>, %tile: !tile, %b: !barriers, %out: memref<64x64xf32, 3>, %i: index) {
  // CHECK: nvgpu.tma.create.descriptor %arg0 box[%arg4, %arg4] : memref<*xf16> -> <tensor = memref<64x64xf16, 3>, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none>
  %map = nvgpu.tma.create.descriptor %whole box[%i, %i] : memref<*xf16> -> !map
  // CHECK: nvgpu.tma.async.load %0[%arg4, %arg4], %arg2[%arg4] to %arg1 :
  nvgpu.tma.async.load %map[%i, %i], %b[%i] to %tile : !map, !barriers -> !tile
  // CHECK: nvgpu.tma.async.store %arg1 to %0[%arg4, %arg4] :
  nvgpu.tma.async.store %tile to %map[%i, %i] : !tile -> !map
  %m = nvgpu.warpgroup.generate.descriptor %tile, %map : !tile, !map -> !matrix
  // CHECK: %2 = nvgpu.warpgroup.mma.init.accumulator -> <fragmented = vector<64x64xf32>>
  %zero = nvgpu.warpgroup.mma.init.accumulator -> !total
  // CHECK: %3 = nvgpu.warpgroup.mma %1, %1, %2 {transposeB} :
  %sum = nvgpu.warpgroup.mma %m, %m, %zero {transposeB, waitGroup = 1} : !matrix, !matrix, !total -> !total
  nvgpu.warpgroup.mma.store %sum, %out : !total to memref<64x64xf32, 3>
  return
}

// CHECK-LABEL: @warps
func.func @warps(%tile: !tile, %i: index, %c: vector<2x2xf16>, %meta: vector<2xi16>, %x: vector<4xf32>) {
  // CHECK: %0 = nvgpu.ldmatrix %arg0[%arg1, %arg1] {numTiles = 4 : i32, transpose = false} : memref<64x64xf16, 3> -> vector<4x2xf16>
  %a = nvgpu.ldmatrix %tile[%i, %i] {numTiles = 4 : i32, transpose = false} : !tile -> vector<4x2xf16>
  // CHECK: %1 = nvgpu.mma.sync(%0, %arg2, %arg2) {mmaShape = [16, 8, 16]}
  %d = nvgpu.mma.sync(%a, %c, %c) {mmaShape = [16, 8, 16]} : (vector<4x2xf16>, vector<2x2xf16>, vector<2x2xf16>) -> vector<2x2xf16>
  // CHECK: %2 = nvgpu.mma.sp.sync(%0, %0, %1) metadata(%arg3) {mmaShape = [16, 8, 32]}
  %e = nvgpu.mma.sp.sync(%a, %a, %d) metadata(%meta) {mmaShape = [16, 8, 32]} : (vector<4x2xf16>, vector<4x2xf16>, vector<2x2xf16>) -> vector<2x2xf16>
  // CHECK: %3 = nvgpu.rcp %arg4{rounding =  approx, ftz} : vector<4xf32>
  %r = nvgpu.rcp %x {rounding = approx, ftz} : vector<4xf32>
  return
}
