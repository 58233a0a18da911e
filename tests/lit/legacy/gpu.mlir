// RUN: pyasyncopt %s -split-input-file | FileCheck %s
// RUN: pyasyncopt %s -split-input-file -allow-unregistered-dialect | FileCheck %s

// CHECK-LABEL: gpu.func @custom(%arg0: i32) workgroup(%arg1 : memref<4xi32, 3>) private(%arg2 : memref<1xi32, 5>) kernel {
// CHECK-NEXT:    gpu.thread_id x
// CHECK-NEXT:    gpu.block_id y
// CHECK-NEXT:    gpu.block_dim z
// CHECK-NEXT:    gpu.grid_dim x
// CHECK-NEXT:    gpu.shuffle xor %arg0, %arg0, %arg0 : i32
// CHECK-NEXT:    gpu.all_reduce add %arg0 {
// CHECK:         gpu.all_reduce maxsi %arg0 {
// CHECK:         gpu.all_reduce minsi %arg0 {
// CHECK:         gpu.printf "%d %d", %arg0, %thread_id_x : i32, index
// CHECK-NEXT:    gpu.printf "done"
// CHECK-NEXT:    gpu.lane_id
// CHECK-NEXT:    gpu.return
// CHECK-NEXT:  }
// CHECK-NEXT:  }
gpu.module @kernels {
  gpu.func @custom(%x: i32) workgroup(%w: memref<4xi32, 3>) private(%p: memref<1xi32, 5>) kernel {
    %0 = "gpu.thread_id"() {dimension = "x"} : () -> index
    %1 = "gpu.block_id"() {dimension = "y"} : () -> index
    %2 = "gpu.block_dim"() {dimension = "z"} : () -> index
    %3 = "gpu.grid_dim"() {dimension = "x"} : () -> index
    %4, %ok = gpu.shuffle %x, %x, %x xor : i32
    %5 = "gpu.all_reduce"(%x) ({}) {op = "add"} : (i32) -> i32
    %6 = gpu.all_reduce max %x {} : (i32) -> i32
    %7 = gpu.all_reduce min %x {} : (i32) -> i32
    gpu.printf "%d %d" %x, %0 : i32, index
    gpu.printf "done"
    %8 = gpu.lane_id
    gpu.return
  }
  gpu.module_end
}

// -----

// CHECK-LABEL: gpu.func @generic(%arg0: i32, %arg1: i1, %arg2: !gpu.mma_matrix<16x16xf16, "COp">) kernel {
// CHECK-NEXT:    arith.select
// CHECK-NEXT:    gpu.thread_id z
// CHECK-NEXT:    gpu.shuffle xor
// CHECK-NEXT:    gpu.shuffle down
// CHECK-NEXT:    gpu.all_reduce add
// CHECK:         gpu.all_reduce maxsi
// CHECK:         gpu.all_reduce minsi
// CHECK:         gpu.all_reduce maxsi
// CHECK:         gpu.subgroup_mma_elementwise addf
!matrix = !gpu.mma_matrix<16x16xf16, "COp">
"gpu.module"() ({
  "gpu.func"() ({
  ^bb0(%x: i32, %c: i1, %m: !matrix):
    %0 = "std.select"(%c, %x, %x) : (i1, i32, i32) -> i32
    %1 = "gpu.thread_id"() {dimension = #gpu<"dim z">} : () -> index
    %2:2 = "gpu.shuffle"(%x, %x, %x) {mode = "xor"} : (i32, i32, i32) -> (i32, i1)
    %3:2 = "gpu.shuffle"(%x, %x, %x) {mode = #gpu<"shuffle_mode down">} : (i32, i32, i32) -> (i32, i1)
    %4 = "gpu.all_reduce"(%x) ({}) {op = #gpu<"all_reduce_op add">} : (i32) -> i32
    %5 = "gpu.all_reduce"(%x) ({}) {op = "max"} : (i32) -> i32
    %6 = "gpu.all_reduce"(%x) ({}) {op = #gpu<"all_reduce_op min">} : (i32) -> i32
    %7 = "gpu.all_reduce"(%x) ({}) {op = #gpu<all_reduce_op max>} : (i32) -> i32
    %8 = "gpu.subgroup_mma_elementwise"(%m, %m) {operation = #gpu<mma_element_wise addf>} : (!matrix, !matrix) -> !matrix
    "gpu.return"() : () -> ()
  }) {gpu.kernel, sym_name = "generic", type = (i32, i1, !matrix) -> (), workgroup_attributions = 0 : i64} : () -> ()
  "gpu.module_end"() : () -> ()
}) {sym_name = "kernels"} : () -> ()

// -----

// CHECK-LABEL: func.func @launch_func
// CHECK-NEXT:    gpu.launch_func {{ *}}@kernels::@k blocks in (%arg0, %arg0, %arg0) threads in (%arg0, %arg0, %arg0) {{ *}}args(%arg1 : i32)
// CHECK-NEXT:    gpu.launch_func async [%arg2] @kernels::@k blocks in {{.*}}%arg0) {{ *}}args(%arg1 : i32)
// CHECK-NEXT:    gpu.launch_func async [%arg2] @kernels::@k blocks in {{.*}} dynamic_shared_memory_size %arg1 args(%arg1 : i32)
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @k(%x: i32) kernel {
      gpu.return
    }
  }
  func @launch_func(%n: index, %x: i32, %t: !gpu.async.token) {
    "gpu.launch_func"(%n, %n, %n, %n, %n, %n, %x) {kernel = @kernels::@k} : (index, index, index, index, index, index, i32) -> ()
    %0 = "gpu.launch_func"(%t, %n, %n, %n, %n, %n, %n, %x) {kernel = @kernels::@k, operand_segment_sizes = dense<1> : vector<8xi32>} : (!gpu.async.token, index, index, index, index, index, index, i32) -> !gpu.async.token
    %1 = "gpu.launch_func"(%t, %n, %n, %n, %n, %n, %n, %x, %x) {kernel = @kernels::@k, operand_segment_sizes = dense<1> : vector<9xi32>} : (!gpu.async.token, index, index, index, index, index, index, i32, i32) -> !gpu.async.token
    return
  }
}

// -----

// CHECK-LABEL: func.func @launch
// CHECK-NEXT:    gpu.launch blocks({{.*}} = %arg0) {
// CHECK:         gpu.launch blocks({{.*}} = %arg0) dynamic_shared_memory_size %arg1 {
// CHECK:         gpu.launch async [%arg2] blocks({{.*}} = %arg0) {
!i = index
func.func @launch(%n: !i, %bytes: i32, %t: !gpu.async.token) {
  "gpu.launch"(%n, %n, %n, %n, %n, %n) ({
  ^bb0(%a: !i, %b: !i, %c: !i, %d: !i, %e: !i, %f: !i, %g: !i, %h: !i, %i: !i, %j: !i, %k: !i, %l: !i):
    "gpu.terminator"() : () -> ()
  }) : (!i, !i, !i, !i, !i, !i) -> ()
  "gpu.launch"(%n, %n, %n, %n, %n, %n, %bytes) ({
  ^bb0(%a: !i, %b: !i, %c: !i, %d: !i, %e: !i, %f: !i, %g: !i, %h: !i, %i: !i, %j: !i, %k: !i, %l: !i):
    "gpu.terminator"() : () -> ()
  }) : (!i, !i, !i, !i, !i, !i, i32) -> ()
  %done = "gpu.launch"(%t, %n, %n, %n, %n, %n, %n) ({
  ^bb0(%a: !i, %b: !i, %c: !i, %d: !i, %e: !i, %f: !i, %g: !i, %h: !i, %i: !i, %j: !i, %k: !i, %l: !i):
    "gpu.terminator"() : () -> ()
  }) {operand_segment_sizes = dense<[1, 1, 1, 1, 1, 1, 1, 0]> : vector<8xi32>} : (!gpu.async.token, !i, !i, !i, !i, !i, !i) -> !gpu.async.token
  return
}
