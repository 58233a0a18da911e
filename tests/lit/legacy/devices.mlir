// RUN: pyasyncopt %s | FileCheck %s

// CHECK-LABEL: @nvvm
llvm.func @nvvm(%p: !llvm.ptr<3>, %map: !llvm.ptr, %n: i32, %on: i1) {
  // CHECK: nvvm.mbarrier.init %arg0, %arg2 : !llvm.ptr<3>, i32
  nvvm.mbarrier.init.shared %p, %n : !llvm.ptr<3>, i32
  // CHECK: nvvm.vote.sync ballot %arg2, %arg3 -> i32
  %votes = nvvm.vote.ballot.sync %n, %on : i32
  // CHECK: nvvm.prefetch tensormap, %arg1, predicate = %arg3
  nvvm.prefetch.tensormap %map, predicate = %on : !llvm.ptr, i1
  // CHECK: nvvm.griddepcontrol launch_dependents
  nvvm.griddepcontrol.launch.dependents
  // CHECK: nvvm.ldmatrix %arg0 {eltType = #nvvm.ld_st_matrix_elt_type<b16>, {{.*}}<m = 8, n = 8>}
  %tile = nvvm.ldmatrix %p {num = 1 : i32, layout = #nvvm.mma_layout<row>} : (!llvm.ptr<3>) -> i32
  // CHECK: nvvm.barrier id = %arg2
  "nvvm.barrier"(%n) <{operandSegmentSizes = array<i32: 1, 0>}> : (i32) -> ()
  llvm.return
}

!block = !xegpu.tensor_desc<8x16xf32, #xegpu.tdesc_attr<boundary_check = false>, #xegpu.sg_map<wi_layout = [1, 16], wi_data = [1, 1]>>

// CHECK-LABEL: @xegpu
func.func @xegpu(%address: ui64, %i: index) {
  // CHECK: xegpu.create_nd_tdesc %arg0[0, 0], shape : [%arg1, 16], strides : [16, 1]
  // CHECK-SAME: #xegpu.block_tdesc_attr<boundary_check = false>, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>
  %block = xegpu.create_nd_tdesc %address[0, 0], [%i, 16], [16, 1] : ui64 -> !block
  return
}

// CHECK-LABEL: @copy
llvm.func @copy(%to: !llvm.ptr<i8, 3>, %from: !llvm.ptr<i8, 1>) {
  // CHECK: nvvm.cp.async.shared.global %arg0, %arg1, 16, cache = cg : !llvm.ptr<3>, !llvm.ptr<1>
  nvvm.cp.async.shared.global %to, %from, 16 {bypass_l1}
  // CHECK: nvvm.cp.async.shared.global %arg0, %arg1, 4, cache = ca
  "nvvm.cp.async.shared.global"(%to, %from) {size = 4 : i32} : (!llvm.ptr<i8, 3>, !llvm.ptr<i8, 1>) -> ()
  // CHECK: nvvm.wgmma.wait.group.sync.aligned 2
  "nvvm.wgmma.wait.group.sync.aligned"() <{group = 2 : i32}> : () -> ()
  llvm.return
}

// CHECK-LABEL: @narrow
llvm.func @narrow(%x: f32, %pair: vector<2xf16>, %on: i1, %i: i32) {
  // CHECK: nvvm.convert.f32x2.to.f6x2 %arg0, %arg0 {relu = true} : i16(f6E2M3FN)
  %six = nvvm.convert.f32x2.to.f6x2 <e2m3> %x, %x {relu = true} : i16
  // CHECK: nvvm.convert.f16x2.to.f8x2 %arg1 : vector<2xf16> -> i16(f8E5M2)
  %eight = nvvm.convert.f16x2.to.f8x2 <e5m2> %pair : vector<2xf16> -> i16
  // CHECK: nvvm.inline_ptx "ex2.approx.f32 $0, $1;" ro(%arg0 : f32), predicate = %arg2 -> f32
  %power = nvvm.inline_ptx "ex2.approx.f32 $0, $1;" (%x), predicate = %on : f32, i1 -> f32
  // CHECK: nvvm.tcgen05.relinquish_alloc_permit {group = #nvvm.cta_group<cta_2>}
  nvvm.tcgen05.relinquish_alloc_permit {group = #nvvm.tcgen05_group<cta_2>}
  llvm.return
}

// CHECK-LABEL: @layouts
func.func @layouts(%v: vector<8x16xf16>) {
  // CHECK: xegpu.convert_layout %arg0 <{input_layout = {{.*}}, target_layout = {{.*}}[2, 1]>}>
  %0 = xegpu.convert_layout %v {srcMap = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>,
    resMap = #xegpu.layout<lane_layout = [1, 16], lane_data = [2, 1]>} : vector<8x16xf16>
  return
}
