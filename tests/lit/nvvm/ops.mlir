// RUN: pyasyncopt %s | FileCheck %s
// RUN: pyasyncopt %s -mlir-print-op-generic | pyasyncopt | FileCheck %s

// CHECK: gpu.module @device [#nvvm.target, #nvvm.target<O = 3, chip = "sm_90">]
gpu.module @device [#nvvm.target<O = 2>, #nvvm.target<chip = "sm_90", O = 3>] {
}

// CHECK-LABEL: @threads
llvm.func @threads(%x: f32, %mask: i32) {
  // CHECK: %0 = nvvm.read.ptx.sreg.tid.x range <i32, 0, 64> : i32
  %id = nvvm.read.ptx.sreg.tid.x range <i32, 0, 64> : i32
  // CHECK: %1 = nvvm.shfl.sync bfly %arg1, %arg0, %0, %arg1 : f32 -> f32
  %y = nvvm.shfl.sync bfly %mask, %x, %id, %mask : f32 -> f32
  // CHECK: nvvm.barrier id = %0 number_of_threads = %arg1
  nvvm.barrier id = %id number_of_threads = %mask
  // CHECK: nvvm.convert.f32x2.to.f8x2 %arg0, %1 {rnd = #nvvm.fp_rnd_mode<rn>, sat = #nvvm.sat_mode<satfinite>} : i16(f8E4M3FN)
  %z = nvvm.convert.f32x2.to.f8x2 %x, %y {rnd = #nvvm.fp_rnd_mode<rn>, sat = #nvvm.sat_mode<satfinite>} : i16 (f8E4M3FN)
  llvm.return
}

// CHECK-LABEL: @copies
llvm.func @copies(%shared: !llvm.ptr<3>, %global: !llvm.ptr<1>, %tensor: !llvm.ptr<6>, %n: i32) {
  // CHECK: nvvm.cp.async.shared.global %arg0, %arg1, 16, cache = cg : !llvm.ptr<3>, !llvm.ptr<1>
  nvvm.cp.async.shared.global %shared, %global, 16, cache = cg : !llvm.ptr<3>, !llvm.ptr<1>
  nvvm.cp.async.commit.group
  // CHECK: nvvm.cp.async.wait.group 0
  nvvm.cp.async.wait.group 0
  // CHECK: nvvm.cp.async.bulk.global.shared.cta %arg1, %arg0, %arg3 : <1>, <3>
  nvvm.cp.async.bulk.global.shared.cta %global, %shared, %n : !llvm.ptr<1>, !llvm.ptr<3>
  // CHECK: %0 = nvvm.mbarrier.arrive %arg0 : !llvm.ptr<3> -> i64
  %state = nvvm.mbarrier.arrive %shared : !llvm.ptr<3> -> i64
  // CHECK: %1 = nvvm.tcgen05.ld %arg2 pack {shape = #nvvm.tcgen05_ldst_shape<shape_16x64b>} : vector<2xi32>
  %v = nvvm.tcgen05.ld %tensor pack {shape = #nvvm.tcgen05_ldst_shape<shape_16x64b>} : vector<2xi32>
  llvm.return
}

!pair = vector<2xf16>
!sums = !llvm.struct<(!pair, !pair)>

// CHECK-LABEL: @products
llvm.func @products(%h: !pair, %n: i32) {
  // The element types follow from the registers, and show in the generic form only.
  // CHECK: nvvm.mma.sync A[%arg0, %arg0] B[%arg0] C[%arg0, %arg0] {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, shape = #nvvm.shape<m = 16, n = 8, k = 8>} :
  %dense = nvvm.mma.sync A[%h, %h] B[%h] C[%h, %h]
      {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, shape = #nvvm.shape<m = 16, n = 8, k = 8>}
      : (!pair, !pair, !pair) -> !sums
  // CHECK: nvvm.mma.sp.sync A[%arg0, %arg0] B[%arg0, %arg0] C[%arg0, %arg0] sparseMetadata[%arg1] selector[%arg1] {shape
  %sparse = nvvm.mma.sp.sync A[%h, %h] B[%h, %h] C[%h, %h] sparseMetadata[%n] selector[%n]
      {shape = #nvvm.shape<m = 16, n = 8, k = 16>} : (!pair, !pair, !pair) -> !sums
  llvm.return
}
