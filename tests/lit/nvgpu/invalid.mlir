// RUN: pyasyncopt %s -split-input-file -verify-diagnostics

func.func @f(%s: memref<16xf32, strided<[2]>>, %d: memref<16xf32, 3>, %i: index) {
  // expected-error @+1 {{source memref most minor dim must have unit stride}}
  %0 = nvgpu.device_async_copy %s[%i], %d[%i], 4 : memref<16xf32, strided<[2]>> to memref<16xf32, 3>
  return
}

// -----

func.func @f(%s: memref<16xf32>, %d: memref<16xf32>, %i: index) {
  // expected-error @+1 {{destination memref must have a memory space attribute of IntegerAttr(3)}}
  %0 = nvgpu.device_async_copy %s[%i], %d[%i], 4 : memref<16xf32> to memref<16xf32>
  return
}

// -----

func.func @f(%s: memref<16xi32>, %d: memref<16xf32, 3>, %i: index) {
  // expected-error @+1 {{source and destination must have the same element type}}
  %0 = nvgpu.device_async_copy %s[%i], %d[%i], 4 : memref<16xi32> to memref<16xf32, 3>
  return
}

// -----

func.func @f(%s: memref<16xf32>, %d: memref<16xf32, 3>, %i: index) {
  // expected-error @+1 {{expected 1 source indices, got 2}}
  %0 = nvgpu.device_async_copy %s[%i, %i], %d[%i], 4 : memref<16xf32> to memref<16xf32, 3>
  return
}

// -----

func.func @f(%s: memref<16xf32>, %d: memref<16xf32, 3>, %i: index) {
  // expected-error @+1 {{Requested copy elements is 3 with width 32. But copy elements could be one of 1, 2, 4.}}
  %0 = nvgpu.device_async_copy %s[%i], %d[%i], 3 : memref<16xf32> to memref<16xf32, 3>
  return
}

// -----

func.func @f(%s: memref<16xf32>, %d: memref<16xf32, 3>, %i: index) {
  // expected-error @+1 {{Unset bypassL1, or set destination element to 4}}
  %0 = nvgpu.device_async_copy %s[%i], %d[%i], 2 {bypassL1} : memref<16xf32> to memref<16xf32, 3>
  return
}

// -----

func.func @f(%m: memref<8x8xf16>, %i: index) {
  // expected-error @+1 {{srcMemref must have a memory space attribute}}
  %0 = nvgpu.ldmatrix %m[%i, %i] {numTiles = 4 : i32, transpose = false} : memref<8x8xf16> -> vector<4x2xf16>
  return
}

// -----

func.func @f(%m: memref<8x8xf64, 3>, %i: index) {
  // expected-error @+1 {{works for 32b or lower}}
  %0 = nvgpu.ldmatrix %m[%i, %i] {numTiles = 4 : i32, transpose = false} : memref<8x8xf64, 3> -> vector<4x2xf64>
  return
}

// -----

func.func @f(%m: memref<8x8xf32, 3>, %i: index) {
  // expected-error @+1 {{transpose works only at 16b granularity}}
  %0 = nvgpu.ldmatrix %m[%i, %i] {numTiles = 4 : i32, transpose = true} : memref<8x8xf32, 3> -> vector<4x2xf32>
  return
}

// -----

func.func @f(%m: memref<8x8xf16, 3>, %i: index) {
  // expected-error @+1 {{expected vector register shape[1] = 2}}
  %0 = nvgpu.ldmatrix %m[%i, %i] {numTiles = 4 : i32, transpose = false} : memref<8x8xf16, 3> -> vector<4x1xf16>
  return
}

// -----

func.func @f(%m: memref<8x8xf16, 3>, %i: index) {
  // expected-error @+1 {{shape[0] and numTiles to match}}
  %0 = nvgpu.ldmatrix %m[%i, %i] {numTiles = 4 : i32, transpose = false} : memref<8x8xf16, 3> -> vector<2x2xf16>
  return
}

// -----

func.func @f(%a: vector<4x2xf16>, %b: vector<2x2xf32>, %c: vector<2x2xf16>) {
  // expected-error @+1 {{matrixA and matrixB have same element type}}
  %0 = nvgpu.mma.sync(%a, %b, %c) {mmaShape = [16, 8, 16]} : (vector<4x2xf16>, vector<2x2xf32>, vector<2x2xf16>) -> vector<2x2xf16>
  return
}

// -----

func.func @f(%a: vector<4x2xi32>, %b: vector<2x2xi32>, %c: vector<2x2xf16>) {
  // expected-error @+1 {{expected input data type}}
  %0 = nvgpu.mma.sync(%a, %b, %c) {mmaShape = [16, 8, 16]} : (vector<4x2xi32>, vector<2x2xi32>, vector<2x2xf16>) -> vector<2x2xf16>
  return
}

// -----

func.func @f(%a: vector<4x2xf16>, %b: vector<4xf16>, %c: vector<2x2xf16>) {
  // expected-error @+1 {{matrixB must be 2 dimensional vector}}
  %0 = nvgpu.mma.sync(%a, %b, %c) {mmaShape = [16, 8, 16]} : (vector<4x2xf16>, vector<4xf16>, vector<2x2xf16>) -> vector<2x2xf16>
  return
}

// -----

func.func @f(%a: vector<4x2xf16>, %b: vector<2x2xf16>, %c: vector<2x4xf16>) {
  // expected-error @+1 {{expected 128 warp-wide matrix C elements}}
  %0 = nvgpu.mma.sync(%a, %b, %c) {mmaShape = [16, 8, 16]} : (vector<4x2xf16>, vector<2x2xf16>, vector<2x4xf16>) -> vector<2x4xf16>
  return
}

// -----

func.func @f(%a: vector<2x4xf16>, %b: vector<2x2xf16>, %c: vector<2x2xf16>) {
  // expected-error @+1 {{expected matrix A to be shaped (4 x 2)}}
  %0 = nvgpu.mma.sync(%a, %b, %c) {mmaShape = [16, 8, 16]} : (vector<2x4xf16>, vector<2x2xf16>, vector<2x2xf16>) -> vector<2x2xf16>
  return
}

// -----

func.func @f(%a: vector<4x2xf16>, %b: vector<2x2xf16>, %c: vector<2x2xf16>) {
  // expected-error @+1 {{expected tf32 tensor cores only for F32 operands}}
  %0 = nvgpu.mma.sync(%a, %b, %c) {mmaShape = [16, 8, 16], tf32Enabled} : (vector<4x2xf16>, vector<2x2xf16>, vector<2x2xf16>) -> vector<2x2xf16>
  return
}

// -----

!map = !nvgpu.tensormap.descriptor<tensor = memref<32x32xf32>, swizzle = none, l2promo = none, oob = zero, interleave = none>
func.func @f(%m: memref<32x32xf32>, %d: !map, %i: index) {
  // expected-error @+1 {{the tensor map descriptor has incorrect address space}}
  nvgpu.tma.async.store %m to %d[%i, %i] : memref<32x32xf32> -> !map
  return
}

// -----

!map = !nvgpu.tensormap.descriptor<tensor = memref<512x32xf32, 3>, swizzle = none, l2promo = none, oob = zero, interleave = none>
func.func @f(%m: memref<512x32xf32, 3>, %d: !map, %i: index) {
  // expected-error @+1 {{must have dimensions between 1 and 256 but it is 512}}
  nvgpu.tma.async.store %m to %d[%i, %i] : memref<512x32xf32, 3> -> !map
  return
}

// -----

!map = !nvgpu.tensormap.descriptor<tensor = memref<32x32xf32, 3>, swizzle = swizzle_64b, l2promo = none, oob = zero, interleave = none>
func.func @f(%m: memref<32x32xf32, 3>, %d: !map, %i: index) {
  // expected-error @+1 {{last dimension of 64 bytes but it is 128 bytes}}
  nvgpu.tma.async.store %m to %d[%i, %i] : memref<32x32xf32, 3> -> !map
  return
}

// -----

!map = !nvgpu.tensormap.descriptor<tensor = memref<32x32xf32, 3>, swizzle = none, l2promo = none, oob = zero, interleave = none>
func.func @f(%m: memref<16x32xf32, 3>, %d: !map, %i: index) {
  // expected-error @+1 {{memref and tensor map shapes mismatch}}
  nvgpu.tma.async.store %m to %d[%i, %i] : memref<16x32xf32, 3> -> !map
  return
}

// -----

!map = !nvgpu.tensormap.descriptor<tensor = memref<32x2xf32, 3>, swizzle = none, l2promo = none, oob = zero, interleave = none>
func.func @f(%m: memref<32x2xf32, 3>, %d: !map, %i: index) {
  // expected-error @+1 {{must be a multiple of 16}}
  nvgpu.tma.async.store %m to %d[%i, %i] : memref<32x2xf32, 3> -> !map
  return
}

// -----

!map = !nvgpu.tensormap.descriptor<tensor = memref<32x32xf32, 3>, swizzle = none, l2promo = none, oob = zero, interleave = none>
func.func @f(%m: memref<32x32xf32, 3>, %d: !map, %i: index) {
  // expected-error @+1 {{number of coordinates do not match}}
  nvgpu.tma.async.store %m to %d[%i] : memref<32x32xf32, 3> -> !map
  return
}

// -----

!a = !nvgpu.warpgroup.descriptor<tensor = memref<64x16xf16, 3>>
!b = !nvgpu.warpgroup.descriptor<tensor = memref<32x8xf16, 3>>
!c = !nvgpu.warpgroup.accumulator<fragmented = vector<64x8xf32>>
func.func @f(%a: !a, %b: !b, %c: !c) {
  // expected-error @+1 {{2nd dim matrix-A (16)!= 1st dim matrix-B (32 )}}
  %0 = nvgpu.warpgroup.mma %a, %b, %c : !a, !b, !c -> !c
  return
}

// -----

!a = !nvgpu.warpgroup.descriptor<tensor = memref<64x16xf16, 3>>
!b = !nvgpu.warpgroup.descriptor<tensor = memref<16x8xbf16, 3>>
!c = !nvgpu.warpgroup.accumulator<fragmented = vector<64x8xf32>>
func.func @f(%a: !a, %b: !b, %c: !c) {
  // expected-error @+1 {{'f32' += 'f16' * 'bf16', it is not supported.}}
  %0 = nvgpu.warpgroup.mma %a, %b, %c : !a, !b, !c -> !c
  return
}

// -----

!a = !nvgpu.warpgroup.descriptor<tensor = memref<64x16xf16, 3>>
!b = !nvgpu.warpgroup.descriptor<tensor = memref<16x12xf16, 3>>
!c = !nvgpu.warpgroup.accumulator<fragmented = vector<64x12xf32>>
func.func @f(%a: !a, %b: !b, %c: !c) {
  // expected-error @+1 {{n is set to 12, it is not supported}}
  %0 = nvgpu.warpgroup.mma %a, %b, %c : !a, !b, !c -> !c
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{does not fit into warp-group level}}
  %0 = nvgpu.warpgroup.mma.init.accumulator -> <fragmented = vector<32x8xf32>>
  return
}

// -----

func.func @f(%x: vector<4xf32>) {
  // expected-error @+1 {{or non-ftz is not supported yet}}
  %0 = nvgpu.rcp %x {rounding = approx} : vector<4xf32>
  return
}
