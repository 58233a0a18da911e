// RUN: pyasyncopt %s -split-input-file -verify-diagnostics -allow-unregistered-dialect

func.func @unnamed_token() {
  // expected-error @+1 {{custom op 'gpu.wait' needs to be named when marked 'async'}}
  gpu.wait async
}

// -----

func.func @named_blocking_wait() {
  // expected-error @+1 {{cannot name an operation with no results}}
  %token = gpu.wait
}

// -----

func.func @missing_size() {
  // expected-error @+1 {{incorrect number of dynamic sizes, has 0, expected 1}}
  %buffer = gpu.alloc () : memref<?xf32>
}

// -----

func.func @missing_symbol() {
  // expected-error @+1 {{symbol operand count does not equal memref symbol count}}
  %buffer = gpu.alloc () : memref<4xf32, strided<[?]>>
}

// -----

func.func @copy_converts(%to: memref<4xf32>, %from: memref<4xi32>) {
  // expected-error @+1 {{arguments have incompatible element type}}
  gpu.memcpy %to, %from : memref<4xf32>, memref<4xi32>
}

// -----

func.func @copy_truncates(%to: memref<4xf32>, %from: memref<8xf32>) {
  // expected-error @+1 {{arguments have incompatible shape}}
  gpu.memcpy %to, %from : memref<4xf32>, memref<8xf32>
}

// -----

func.func @fill_converts(%to: memref<4xf32>, %value: f64) {
  // expected-error @+1 {{all of {dst, value} have same element type}}
  gpu.memset %to, %value : memref<4xf32>, f64
}

// -----

func.func @launch_ends_in_yield(%n: index) {
  // expected-note @+1 {{in 'gpu.launch' body region}}
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) {
    // expected-error @+1 {{expected 'gpu.terminator' or a terminator with successors}}
    gpu.yield
  }
  return
}

// -----

func.func @launch_without_ids(%n: index) {
  // expected-error @+1 {{unexpected number of region arguments}}
  "gpu.launch"(%n, %n, %n, %n, %n, %n) <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> ({
    gpu.terminator
  }) : (index, index, index, index, index, index) -> ()
  return
}

// -----

func.func @launch_with_half_a_cluster(%n: index) {
  // expected-error @+1 {{cluster size must be all present}}
  "gpu.launch"(%n, %n, %n, %n, %n, %n, %n) <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0>}> ({
  }) : (index, index, index, index, index, index, index) -> ()
}

// -----

func.func @blocking_launch_with_dependency(%n: index, %t: !gpu.async.token) {
  // expected-error @+1 {{has async dependencies, so it must be async and give a token}}
  "gpu.launch"(%t, %n, %n, %n, %n, %n, %n) <{operandSegmentSizes = array<i32: 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> ({
  }) : (!gpu.async.token, index, index, index, index, index, index) -> ()
}

// -----

func.func @no_container(%n: index) {
  // expected-error @+1 {{expected the closest surrounding module to have the 'gpu.container_module' attribute}}
  gpu.launch_func @device::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
}

// -----

// expected-error @+1 {{expected 'gpu.container_module' attribute to be attached to 'builtin.module'}}
func.func private @not_a_module() attributes {gpu.container_module}

// -----

module attributes {gpu.container_module} {
  func.func @no_module(%n: index) {
    // expected-error @+1 {{kernel container 'device' is undefined}}
    gpu.launch_func @device::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @device {}
  func.func @no_kernel(%n: index) {
    // expected-error @+1 {{kernel function '@device::@k' is undefined}}
    gpu.launch_func @device::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @k() { gpu.return }
  }
  func.func @helper_as_kernel(%n: index) {
    // expected-error @+1 {{kernel function is missing the 'gpu.kernel' attribute}}
    gpu.launch_func @device::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @k(%x: f32) kernel { gpu.return }
  }
  func.func @wrong_argument(%n: index) {
    // expected-error @+1 {{type of function argument 0 does not match}}
    gpu.launch_func @device::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%n : index)
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.binary @device [#gpu.object<#some.target, "">]
  func.func @ordered_twice(%n: index, %t: !gpu.async.token, %stream: i64) {
    // expected-error @+1 {{cannot be ordered both by async dependencies and by a stream}}
    gpu.launch_func [%t] <%stream : i64> @device::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
  }
}

// -----

// A foreign op may well be a function, and its arguments are its own business.
module attributes {gpu.container_module} {
  gpu.module @device {
    "other.func"() <{sym_name = "k"}> ({}) {gpu.kernel} : () -> ()
  }
  func.func @foreign_kernel(%n: index) {
    gpu.launch_func @device::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%n : index)
    return
  }
}

// -----

gpu.module @device {
  // expected-error @+1 {{expected void return type for kernel function}}
  gpu.func @k(%x: f32) -> f32 kernel { gpu.return %x : f32 }
}

// -----

gpu.module @device {
  // expected-error @+1 {{expected memory space workgroup in attribution}}
  gpu.func @k() workgroup(%tile: memref<4xf32, #gpu.address_space<global>>) { gpu.return }
}

// -----

gpu.module @device {
  // expected-note @+1 {{return type declared here}}
  gpu.func @f() -> f32 {
    // expected-error @+1 {{expected 1 result operands}}
    gpu.return
  }
}

// -----

// expected-error @+1 {{gpu.known_grid_size must contain exactly 3 elements}}
func.func private @flat_grid() attributes {gpu.known_grid_size = array<i32: 4, 4>}

// -----

// expected-error @+1 {{array of GPU target attributes with at least 1 elements}}
gpu.module @device ["sm_90"] {}

// -----

// expected-error @+1 {{expected all kernels to be uniquely named}}
#table = #gpu.kernel_table<[<"k", () -> ()>, <"k", (i1) -> ()>]>

// -----

func.func @bitwise_floats(%x: f32) {
  // expected-error @+1 {{`xor` reduction operation is not compatible with type 'f32'}}
  %all = gpu.all_reduce xor %x {} : (f32) -> f32
  return
}

// -----

func.func @no_reduction(%x: f32) {
  // expected-error @+1 {{expected either an op attribute or a non-empty body}}
  %all = gpu.all_reduce %x {} : (f32) -> f32
  return
}

// -----

func.func @odd_cluster(%x: f32) {
  // expected-error @+1 {{cluster size 6 is not a power of two}}
  %all = gpu.subgroup_reduce add %x cluster(size = 6) : (f32) -> f32
}

// -----

func.func @full_turn(%x: f32) {
  // expected-error @+1 {{offset must be in the range [0, 8)}}
  %turned, %valid = gpu.rotate %x, 8, 8 : f32
}

// -----

func.func @which_lane(%x: f32) {
  // expected-error @+1 {{lane must be specified for `specific_lane` broadcast}}
  %all = gpu.subgroup_broadcast %x, specific_lane : f32
}

// -----

func.func @too_many_lanes(%lane: index, %share: vector<2xf32>) {
  // expected-error @+1 {{from 'vector<16xf32>' to 'vector<2xf32>' with warp size = 32}}
  gpu.warp_execute_on_lane_0(%lane)[32] args(%share : vector<2xf32>) {
  ^bb0(%whole: vector<16xf32>):
  }
}

// -----

func.func @shared_in_global_memory() {
  // expected-error @+1 {{address space must be address_space<workgroup>}}
  %bytes = gpu.dynamic_shared_memory : memref<?xi8>
}

// -----

// expected-error @+1 {{MMAMatrixType must have exactly two dimensions}}
!cube = !gpu.mma_matrix<2x2x2xf16, "AOp">

// -----

!A = !gpu.mma_matrix<8x4xf16, "AOp">
!B = !gpu.mma_matrix<8x8xf16, "BOp">
!C = !gpu.mma_matrix<8x8xf16, "COp">
func.func @inner_sizes_differ(%a: !A, %b: !B, %c: !C) {
  // expected-error @+1 {{operand shapes do not satisfy matmul constraints}}
  %d = gpu.subgroup_mma_compute %a, %b, %c : !A, !B -> !C
}

// -----

func.func @gaps(%from: memref<8xf16, strided<[2]>>, %i: index) {
  // expected-error @+1 {{expected source memref most minor dim must have unit stride}}
  %a = gpu.subgroup_mma_load_matrix %from[%i] {leadDimension = 2 : index} : memref<8xf16, strided<[2]>> -> !gpu.mma_matrix<2x2xf16, "AOp">
}

// -----

// expected-error @+1 {{unknown gpu type: token}}
!misspelt = !gpu.token
