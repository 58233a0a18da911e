// RUN: pyasyncopt %s | FileCheck %s
// RUN: pyasyncopt %s -mlir-print-op-generic | pyasyncopt | FileCheck %s
// RUN: pyasyncopt %s -canonicalize | FileCheck %s --check-prefix=FOLDED

#rows = #xegpu.layout<sg_data = [8, 16], sg_layout = [2, 1]>
#columns = #xegpu.layout<sg_layout = [1, 2], sg_data = [16, 8]>
!block = !xegpu.tensor_desc<16x16xf16, #rows, #xegpu.block_tdesc_attr<array_length = 1>>
!places = !xegpu.tensor_desc<16xf32, #xegpu.scatter_tdesc_attr<memory_space = slm>>
!matrix = !xegpu.mem_desc<16x16xf16, #xegpu.mem_layout<stride = [1, 16], block = [8, 8]>>

// CHECK-LABEL: @blocks
func.func @blocks(%m: memref<64x64xf16>, %address: ui64, %i: index) {
  // CHECK: %0 = xegpu.create_nd_tdesc %arg0 : memref<64x64xf16> -> !xegpu.tensor_desc<16x16xf16, #xegpu.layout<sg_layout = [2, 1], sg_data = [8, 16]>>
  %a = xegpu.create_nd_tdesc %m : memref<64x64xf16> -> !block
  // CHECK: %1 = xegpu.create_nd_tdesc %arg1[0, %arg2], shape : [%arg2, 64], strides : [64, 1] : ui64
  %b = xegpu.create_nd_tdesc %address[0, %i], shape: [%i, 64], strides: [64, 1] : ui64 -> !block
  // CHECK: %2 = xegpu.load_nd %0[%arg2, 0] <{l1_hint = #xegpu.cache_hint<cached>}> :
  %v = xegpu.load_nd %a[%i, 0] <{l1_hint = #xegpu.cache_hint<cached>}> : !block -> vector<16x16xf16>
  // CHECK: %3 = xegpu.update_nd_offset %1, [0, 16] :
  %c = xegpu.update_nd_offset %b, [0, 16] : !block
  // CHECK: xegpu.store_nd %2, %3 : vector<16x16xf16>, !xegpu.tensor_desc
  xegpu.store_nd %v, %c : vector<16x16xf16>, !block
  // CHECK: %4 = xegpu.dpas %2, %2 : vector<16x16xf16>, vector<16x16xf16> -> vector<16x16xf32>
  %p = xegpu.dpas %v, %v : vector<16x16xf16>, vector<16x16xf16> -> vector<16x16xf32>
  return
}

// CHECK-LABEL: @scattered
func.func @scattered(%m: memref<64xf32, 3>, %at: vector<16xindex>, %on: vector<16xi1>) {
  // CHECK: -> !xegpu.tensor_desc<16xf32, #xegpu.scatter_tdesc_attr<memory_space = slm>>
  %d = xegpu.create_tdesc %m, %at : memref<64xf32, 3>, vector<16xindex> -> !places
  // CHECK: %1 = xegpu.load %arg0[%arg1], %arg2 : memref<64xf32, 3>, vector<16xindex>, vector<16xi1> -> vector<16xf32>
  %v = xegpu.load %m[%at], %on : memref<64xf32, 3>, vector<16xindex>, vector<16xi1> -> vector<16xf32>
  // CHECK: xegpu.store %1, %0, %arg2 :
  xegpu.store %v, %d, %on : vector<16xf32>, !places, vector<16xi1>
  // CHECK: xegpu.atomic_rmw addf %0, %arg2, %1 :
  %old = xegpu.atomic_rmw addf %d, %on, %v : !places, vector<16xi1>, vector<16xf32> -> vector<16xf32>
  // CHECK: xegpu.fence memory_kind = slm, fence_scope = workgroup
  xegpu.fence memory_kind = slm, fence_scope = workgroup
  return
}

// CHECK-LABEL: @shared
func.func @shared(%bytes: memref<512xi8, 3>, %id: i8) {
  // CHECK: -> !xegpu.mem_desc<16x16xf16, #xegpu.mem_layout<block = [8, 8], stride = [1, 16]>>
  %m = xegpu.create_mem_desc %bytes : memref<512xi8, 3> -> !matrix
  // CHECK: %1 = xegpu.load_matrix %0[8, 0] : !xegpu.mem_desc
  %v = xegpu.load_matrix %m[8, 0] : !matrix -> vector<8x8xf16>
  xegpu.store_matrix %v, %m[0, 0] : vector<8x8xf16>, !matrix
  // CHECK: %2 = xegpu.init_nbarrier %arg1, %arg1 : i8, i8 -> !xegpu.nbarrier
  %b = xegpu.init_nbarrier %id, %id : i8, i8 -> !xegpu.nbarrier
  xegpu.nbarrier_wait %b : !xegpu.nbarrier
  return
}

// FOLDED-LABEL: @layouts
// FOLDED-NEXT: %0 = xegpu.convert_layout %arg0
// FOLDED-NEXT: return %0
func.func @layouts(%v: vector<16x16xf16>) -> vector<16x16xf16> {
  %same = xegpu.convert_layout %v <{input_layout = #rows, target_layout = #rows}> : vector<16x16xf16>
  %other = xegpu.convert_layout %same <{input_layout = #rows, target_layout = #columns}> : vector<16x16xf16>
  return %other : vector<16x16xf16>
}
