// RUN: pyasyncopt %s | FileCheck %s
// RUN: pyasyncopt %s -mlir-print-op-generic | pyasyncopt | FileCheck %s

// CHECK-LABEL: func.func @where(
func.func @where() {
  // CHECK: %thread_id_x = gpu.thread_id x
  %0 = gpu.thread_id x
  // CHECK: %block_id_y = gpu.block_id y upper_bound 16
  %1 = gpu.block_id y upper_bound 16
  // CHECK: %block_dim_z = gpu.block_dim z
  %2 = gpu.block_dim z
  // CHECK: %grid_dim_x = gpu.grid_dim x
  %3 = gpu.grid_dim x
  // CHECK: %global_id_y = gpu.global_id y
  %4 = gpu.global_id y
  // CHECK: %cluster_id_x = gpu.cluster_id x
  %5 = gpu.cluster_id x
  // CHECK: %cluster_dim_x = gpu.cluster_dim x
  %6 = gpu.cluster_dim x
  // CHECK: %cluster_block_id_x = gpu.cluster_block_id x
  %7 = gpu.cluster_block_id x
  // CHECK: %cluster_dim_blocks_x = gpu.cluster_dim_blocks x
  %8 = gpu.cluster_dim_blocks x
  // CHECK: %0 = gpu.lane_id upper_bound 32
  %9 = gpu.lane_id upper_bound 32
  // CHECK: %1 = gpu.subgroup_id : index
  %10 = gpu.subgroup_id : index
  // CHECK: %2 = gpu.num_subgroups upper_bound 4 : index
  %11 = gpu.num_subgroups upper_bound 4 : index
  // CHECK: %3 = gpu.subgroup_size : index
  %12 = gpu.subgroup_size : index
  // CHECK: gpu.barrier
  gpu.barrier
  return
}

// CHECK-LABEL: func.func @exchange(
func.func @exchange(%x: f32, %v: vector<2xi32>, %lane: i32) {
  // CHECK: %0 = gpu.all_reduce add %arg0 uniform {
  %sum = gpu.all_reduce add %x uniform {} : (f32) -> f32
  // CHECK: %1 = gpu.all_reduce %arg0 {
  %first = gpu.all_reduce %x {
  ^bb0(%left: f32, %right: f32):
    // CHECK: gpu.yield %arg3 : f32
    gpu.yield %left : f32
  } : (f32) -> f32
  // CHECK: %2 = gpu.subgroup_reduce minsi %arg1 : (vector<2xi32>) -> vector<2xi32>
  %least = gpu.subgroup_reduce minsi %v : (vector<2xi32>) -> vector<2xi32>
  // CHECK: %3 = gpu.subgroup_reduce maximumf %arg0 cluster(size = 4) : (f32) -> f32
  %quads = gpu.subgroup_reduce maximumf %x cluster(size = 4) : (f32) -> f32
  // CHECK: %4 = gpu.subgroup_reduce mul %arg0 uniform cluster(size = 4, stride = 2) : (f32) -> f32
  %spread = gpu.subgroup_reduce mul %x uniform cluster(size = 4, stride = 2) : (f32) -> f32
  // CHECK: %shuffleResult, %valid = gpu.shuffle down %arg0, %arg2, %arg2 : f32
  %moved, %ok = gpu.shuffle down %x, %lane, %lane : f32
  // CHECK: %rotateResult, %valid_0 = gpu.rotate %arg1, 3, 8 : vector<2xi32>
  %turned, %fine = gpu.rotate %v, 3, 8 : vector<2xi32>
  // CHECK: %5 = gpu.subgroup_broadcast %arg0, first_active_lane : f32
  %any = gpu.subgroup_broadcast %x, first_active_lane : f32
  // CHECK: %6 = gpu.subgroup_broadcast %arg0, specific_lane %arg2 : f32
  %chosen = gpu.subgroup_broadcast %x, specific_lane %lane : f32
  return
}

// CHECK-LABEL: func.func @one_lane(
func.func @one_lane(%lane: index, %share: vector<2xf32>) {
  // CHECK: %0 = gpu.warp_execute_on_lane_0(%arg0)[32] args(%arg1 : vector<2xf32>) -> (vector<2xf32>) {
  %back = gpu.warp_execute_on_lane_0(%lane)[32] args(%share : vector<2xf32>) -> (vector<2xf32>) {
  ^bb0(%whole: vector<64xf32>):
    // CHECK: gpu.yield %arg2 : vector<64xf32>
    gpu.yield %whole : vector<64xf32>
  }
  // CHECK: gpu.warp_execute_on_lane_0(%arg0)[64] {
  gpu.warp_execute_on_lane_0(%lane)[64] {
    // CHECK: gpu.printf "once"
    gpu.printf "once"
  // CHECK: } {tag}
  } {tag}
  return
}
