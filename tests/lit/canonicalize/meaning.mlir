// RUN: pyasyncopt %s -canonicalize | FileCheck %s
// Rewrites that mlir-opt makes though they change a result, each beside one that is safe.

// CHECK-LABEL: @cast_and_back(
// CHECK-NEXT: %0 = arith.index_cast %arg0 : index to i16
// CHECK-NEXT: %1 = arith.index_cast %0 : i16 to index
// CHECK-NEXT: return %1, %arg1 : index, i16
func.func @cast_and_back(%wide: index, %narrow: i16) -> (index, i16) {
  %0 = arith.index_cast %wide : index to i16
  %1 = arith.index_cast %0 : i16 to index
  %2 = arith.index_castui %narrow : i16 to index
  %3 = arith.index_castui %2 : index to i16
  return %1, %3 : index, i16
}

// CHECK-LABEL: @sign_of_difference(
// CHECK: %0 = index.sub %arg0, %arg1
// CHECK-NEXT: index.cmp slt(%0, %idx0)
func.func @sign_of_difference(%a: index, %b: index) -> i1 {
  %zero = index.constant 0
  %0 = index.sub %a, %b
  %1 = index.cmp slt(%0, %zero)
  return %1 : i1
}

// CHECK-LABEL: @merged_constants(
// CHECK: %0 = arith.addi %arg0, %c-56_i8 overflow<nuw> : i8
// CHECK-NEXT: %1 = arith.addi %arg0, %c-98_i8 overflow<nsw> : i8
// CHECK-NEXT: %2 = arith.muli %arg0, %c-128_i8 overflow<nuw> : i8
func.func @merged_constants(%x: i8) -> (i8, i8, i8) {
  %c2 = arith.constant 2 : i8
  %c64 = arith.constant 64 : i8
  %c100 = arith.constant 100 : i8
  %0 = arith.addi %x, %c100 overflow<nsw, nuw> : i8
  %1 = arith.addi %0, %c100 overflow<nsw, nuw> : i8
  %2 = arith.subi %x, %c100 overflow<nsw, nuw> : i8
  %3 = arith.addi %2, %c2 overflow<nsw, nuw> : i8
  %4 = arith.muli %x, %c64 overflow<nsw, nuw> : i8
  %5 = arith.muli %4, %c2 overflow<nsw, nuw> : i8
  return %1, %3, %5 : i8, i8, i8
}

// CHECK-LABEL: @truncations(
// CHECK: %0 = arith.trunci %arg0 : i32 to i8
// CHECK-NEXT: %1 = arith.trunci %arg0 overflow<nuw> : i32 to i8
// CHECK-NEXT: %2 = arith.shrui %arg0, %c16_i32 : i32
// CHECK-NEXT: %3 = arith.trunci %2 : i32 to i16
func.func @truncations(%x: i32) -> (i8, i8, i16) {
  %c16 = arith.constant 16 : i32
  %0 = arith.trunci %x : i32 to i16
  %1 = arith.trunci %0 overflow<nsw> : i16 to i8
  %2 = arith.trunci %x overflow<nuw> : i32 to i16
  %3 = arith.trunci %2 overflow<nuw> : i16 to i8
  %4 = arith.shrsi %x, %c16 : i32
  %5 = arith.trunci %4 overflow<nsw> : i32 to i16
  return %1, %3, %5 : i8, i8, i16
}

// CHECK-LABEL: @rounding_twice(
// CHECK-NEXT: %0 = arith.sitofp %arg0 : i64 to f64
// CHECK-NEXT: %1 = arith.truncf %0 : f64 to f32
// CHECK-NEXT: %2 = arith.sitofp %arg1 : i32 to f32
func.func @rounding_twice(%long: i64, %int: i32) -> (f32, f32) {
  %0 = arith.sitofp %long : i64 to f64
  %1 = arith.truncf %0 : f64 to f32
  %2 = arith.sitofp %int : i32 to f64
  %3 = arith.truncf %2 : f64 to f32
  return %1, %3 : f32, f32
}

// CHECK-LABEL: @fewer_results_than_indices(
// CHECK-NEXT: %0 = affine.linearize_index disjoint [%arg0, %arg1] by (2, 3) : index
// CHECK-NEXT: return %0, %arg2
func.func @fewer_results_than_indices(%i: index, %j: index, %k: index) -> (index, index) {
  %0 = affine.linearize_index disjoint [%i, %j, %k] by (2, 3, 5) : index
  %1:2 = affine.delinearize_index %0 into (3, 5) : index, index
  return %1#0, %1#1 : index, index
}

// CHECK-LABEL: @new_stride(
// CHECK-NEXT: memref.reinterpret_cast
func.func @new_stride(%m: memref<4xf32, strided<[?]>>, %s: index) -> memref<4xf32, strided<[?]>> {
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [%s] : memref<4xf32, strided<[?]>> to memref<4xf32, strided<[?]>>
  return %0 : memref<4xf32, strided<[?]>>
}

// CHECK-LABEL: @large_unsigned_step(
// CHECK-NEXT: return %arg1
func.func @large_unsigned_step(%first: f32, %last: f32) -> f32 {
  %c0 = arith.constant 0 : i8
  %c9 = arith.constant 9 : i8
  %c200 = arith.constant 200 : i8
  %0 = scf.for unsigned %i = %c0 to %c9 step %c200 iter_args(%x = %first) -> f32 : i8 {
    scf.yield %last : f32
  }
  return %0 : f32
}

// CHECK-LABEL: @costly(
// CHECK: math.ipowi
// CHECK: arith.shrui
func.func @costly() -> (i8000, i16000000) {
  %three = arith.constant 3 : i8000
  %ones = arith.constant -1 : i8000
  %largest = arith.shrui %ones, %three : i8000
  %0 = math.ipowi %three, %largest : i8000
  %one = arith.constant 1 : i16000000
  %wide = arith.constant -1 : i16000000
  %1 = arith.shrui %wide, %one : i16000000
  return %0, %1 : i8000, i16000000
}

// CHECK-LABEL: @guarded_poison(
// CHECK: scf.if %arg0 {
// CHECK-NEXT: scf.if
func.func @guarded_poison(%in_range: i1, %x: i8, %amount: i8, %out: memref<i8>) {
  %shifted = arith.shli %x, %amount : i8
  %grew = arith.cmpi ugt, %shifted, %x : i8
  scf.if %in_range {
    scf.if %grew {
      memref.store %x, %out[] : memref<i8>
    }
  }
  return
}

// CHECK-LABEL: @diagonal_copy(
// CHECK-NEXT: linalg.generic
func.func @diagonal_copy(%from: tensor<4x4xf32>, %to: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i, i)>, affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]}
      ins(%from : tensor<4x4xf32>) outs(%to : tensor<4x4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<4x4xf32>
  return %0 : tensor<4x4xf32>
}

// CHECK-LABEL: @written_since(
// CHECK: bufferization.to_tensor
func.func @written_since(%live: memref<f32>, %x: f32) -> memref<f32> {
  %before = bufferization.to_tensor %live : memref<f32> to tensor<f32>
  memref.store %x, %live[] : memref<f32>
  %0 = bufferization.to_buffer %before : tensor<f32> to memref<f32>
  return %0 : memref<f32>
}

// CHECK-LABEL: @order_of_a_sum(
// CHECK: %0 = vector.contract {{.*}} %arg0, %arg0, %cst :
// CHECK-NEXT: %1 = arith.addf %0, %arg1 : f32
// CHECK-NEXT: %2 = vector.contract {{.*}} %arg0, %arg0, %arg1 :
func.func @order_of_a_sum(%v: vector<4xf32>, %x: f32) -> (f32, f32) {
  %zero = arith.constant 0.0 : f32
  %dot = vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
                          iterator_types = ["reduction"]} %v, %v, %zero : vector<4xf32>, vector<4xf32> into f32
  %0 = arith.addf %dot, %x : f32
  %1 = arith.addf %dot, %x fastmath<reassoc> : f32
  return %0, %1 : f32, f32
}
