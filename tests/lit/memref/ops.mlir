// RUN: pyasyncopt %s -mlir-print-local-scope | FileCheck %s
// RUN: pyasyncopt %s -mlir-print-op-generic | pyasyncopt -mlir-print-local-scope | FileCheck %s

// CHECK: memref.global "private" constant @table : memref<2x2xi16> = dense<{{\[\[}}1, 2], [3, 4]]> {alignment = 16 : i64}
// CHECK-NEXT: memref.global @scratch : memref<8xf32, 3> = uninitialized
// CHECK-NEXT: memref.global "private" @external : memref<f64>
// CHECK-LABEL: @globals(
// CHECK-NEXT: %0 = memref.get_global @table : memref<2x2xi16>
// CHECK-NEXT: return %0 : memref<2x2xi16>
memref.global "private" constant @table : memref<2x2xi16> = dense<[[1, 2], [3, 4]]> {alignment = 16 : i64}
memref.global @scratch : memref<8xf32, 3> = uninitialized
memref.global "private" @external : memref<f64>
func.func @globals() -> memref<2x2xi16> {
  %0 = memref.get_global @table : memref<2x2xi16>
  return %0 : memref<2x2xi16>
}

// CHECK-LABEL: @allocation(
// CHECK-NEXT: %alloc = memref.alloc(%arg0) {alignment = 64 : i64} : memref<?xf32>
// CHECK-NEXT: %alloc_0 = memref.alloc(%arg0)[%arg0] : memref<?x3xf32, strided<[3, 1], offset: ?>>
// CHECK-NEXT: %alloca = memref.alloca() : memref<i1, 5>
// CHECK-NEXT: %0 = memref.realloc %alloc : memref<?xf32> to memref<9xf32>
// CHECK-NEXT: %1 = memref.realloc %0(%arg0) {alignment = 8 : i64} : memref<9xf32> to memref<?xf32>
// CHECK-NEXT: memref.dealloc %1 : memref<?xf32>
// CHECK-NEXT: memref.alloca_scope {
// CHECK-NEXT: }
// CHECK-NEXT: %2 = memref.alloca_scope -> (index) {
// CHECK-NEXT: memref.alloca_scope.return %arg0 : index
// CHECK-NEXT: } {tag}
// CHECK-NEXT: return
func.func @allocation(%n: index) {
  %0 = memref.alloc(%n) {alignment = 64 : i64} : memref<?xf32>
  %1 = memref.alloc(%n)[%n] : memref<?x3xf32, strided<[3, 1], offset: ?>>
  %2 = memref.alloca() : memref<i1, 5>
  %3 = memref.realloc %0 : memref<?xf32> to memref<9xf32>
  %4 = memref.realloc %3(%n) {alignment = 8 : i64} : memref<9xf32> to memref<?xf32>
  memref.dealloc %4 : memref<?xf32>
  memref.alloca_scope {
  }
  %5 = memref.alloca_scope -> index {
    memref.alloca_scope.return %n : index
  } {tag}
  return
}

// CHECK-LABEL: @accesses(
// CHECK-NEXT: %0 = memref.load %arg0[%arg2, %arg2] {nontemporal = true} : memref<4x?xf32>
// CHECK-NEXT: memref.store %0, %arg0[%arg2, %arg2] {alignment = 4 : i64} : memref<4x?xf32>
// CHECK-NEXT: %1 = memref.load %arg1[] : memref<i8>
// CHECK-NEXT: memref.copy %arg0, %arg3 : memref<4x?xf32> to memref<*xf32>
// CHECK-NEXT: memref.prefetch %arg0[%arg2, %arg2], write, locality<2>, instr : memref<4x?xf32>
// CHECK-NEXT: memref.prefetch %arg1[], read, locality<0>, data : memref<i8>
// CHECK-NEXT: return
func.func @accesses(%m: memref<4x?xf32>, %cell: memref<i8>, %i: index, %any: memref<*xf32>) {
  %0 = memref.load %m[%i, %i] {nontemporal = true} : memref<4x?xf32>
  memref.store %0, %m[%i, %i] {alignment = 4 : i64} : memref<4x?xf32>
  %1 = memref.load %cell[] {nontemporal = false} : memref<i8>
  memref.copy %m, %any : memref<4x?xf32> to memref<*xf32>
  memref.prefetch %m[%i, %i], write, locality<2>, instr : memref<4x?xf32>
  memref.prefetch %cell[], read, locality<0>, data : memref<i8>
  return
}

// CHECK-LABEL: @atomics(
// CHECK-NEXT: %0 = memref.atomic_rmw xori %arg3, %arg0[%arg2] : (i32, memref<6xi32>) -> i32
// CHECK-NEXT: %1 = memref.atomic_rmw maxnumf %arg4, %arg1[] : (f32, memref<f32>) -> f32
// CHECK-NEXT: %2 = memref.generic_atomic_rmw %arg0[%arg2] : memref<6xi32> {
// CHECK-NEXT: ^bb0(%arg5: i32):
// CHECK-NEXT: %3 = arith.muli %arg5, %arg3 : i32
// CHECK-NEXT: memref.atomic_yield %3 : i32
// CHECK-NEXT: } {tag}
// CHECK-NEXT: return
func.func @atomics(%m: memref<6xi32>, %f: memref<f32>, %i: index, %v: i32, %x: f32) {
  %0 = memref.atomic_rmw xori %v, %m[%i] : (i32, memref<6xi32>) -> i32
  %1 = memref.atomic_rmw "maxnumf" %x, %f[] : (f32, memref<f32>) -> f32
  %2 = memref.generic_atomic_rmw %m[%i] : memref<6xi32> {
  ^bb0(%old: i32):
    %new = arith.muli %old, %v : i32
    memref.atomic_yield %new : i32
  } {tag}
  return
}

// CHECK-LABEL: @dma(
// CHECK-NEXT: memref.dma_start %arg0[%arg3], %arg1[%arg3, %arg3], %arg4, %arg2[%arg3] : memref<9xf32>, memref<3x3xf32, 2>, memref<1xi32>
// CHECK-NEXT: memref.dma_start %arg0[%arg3], %arg1[%arg3, %arg3], %arg4, %arg2[%arg3], %arg4, %arg3 : memref<9xf32>, memref<3x3xf32, 2>, memref<1xi32>
// CHECK-NEXT: memref.dma_wait %arg2[%arg3], %arg4 : memref<1xi32>
// CHECK-NEXT: return
func.func @dma(%from: memref<9xf32>, %to: memref<3x3xf32, 2>, %tag: memref<1xi32>, %i: index, %n: index) {
  memref.dma_start %from[%i], %to[%i, %i], %n, %tag[%i] : memref<9xf32>, memref<3x3xf32, 2>, memref<1xi32>
  memref.dma_start %from[%i], %to[%i, %i], %n, %tag[%i], %n, %i : memref<9xf32>, memref<3x3xf32, 2>, memref<1xi32>
  memref.dma_wait %tag[%i], %n : memref<1xi32>
  return
}

// CHECK-LABEL: @casts(
// CHECK-NEXT: %cast = memref.cast %arg0 : memref<2x5xf32> to memref<?x5xf32, strided<[?, 1], offset: ?>>
// CHECK-NEXT: %cast_0 = memref.cast %arg0 : memref<2x5xf32> to memref<*xf32>
// CHECK-NEXT: %memspacecast = memref.memory_space_cast %arg0 : memref<2x5xf32> to memref<2x5xf32, 1>
// CHECK-NEXT: %assume_align = memref.assume_alignment %arg0, 32 : memref<2x5xf32>
// CHECK-NEXT: %0:2 = memref.distinct_objects %arg0, %memspacecast : memref<2x5xf32>, memref<2x5xf32, 1>
// CHECK-NEXT: return
func.func @casts(%m: memref<2x5xf32>) {
  %0 = memref.cast %m : memref<2x5xf32> to memref<?x5xf32, strided<[?, 1], offset: ?>>
  %1 = memref.cast %m : memref<2x5xf32> to memref<*xf32>
  %2 = memref.memory_space_cast %m : memref<2x5xf32> to memref<2x5xf32, 1>
  %3 = memref.assume_alignment %m, 32 : memref<2x5xf32>
  %4:2 = memref.distinct_objects %m, %2 : memref<2x5xf32>, memref<2x5xf32, 1>
  return
}

// CHECK-LABEL: @queries(
// CHECK-NEXT: %dim = memref.dim %arg0, %arg3 : memref<2x?xf32>
// CHECK-NEXT: %0 = memref.rank %arg2 : memref<*xf32>
// CHECK-NEXT: %intptr = memref.extract_aligned_pointer_as_index %arg2 : memref<*xf32> -> index
// CHECK-NEXT: %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg0 : memref<2x?xf32> -> memref<f32>, index, index, index, index, index
// CHECK-NEXT: %base_buffer_0, %offset_1 = memref.extract_strided_metadata %arg1 : memref<f32, 1> -> memref<f32, 1>, index
// CHECK-NEXT: return
func.func @queries(%m: memref<2x?xf32>, %cell: memref<f32, 1>, %any: memref<*xf32>, %i: index) {
  %0 = memref.dim %m, %i : memref<2x?xf32>
  %1 = memref.rank %any : memref<*xf32>
  %2 = memref.extract_aligned_pointer_as_index %any : memref<*xf32> -> index
  %3:6 = memref.extract_strided_metadata %m : memref<2x?xf32> -> memref<f32>, index, index, index, index, index
  %4:2 = memref.extract_strided_metadata %cell : memref<f32, 1> -> memref<f32, 1>, index
  return
}

// CHECK-LABEL: @views(
// CHECK-NEXT: %subview = memref.subview %arg0[1, 2] [2, 3] [2, 3] : memref<6x10xf32> to memref<2x3xf32, strided<[20, 3], offset: 12>>
// CHECK-NEXT: %subview_0 = memref.subview %arg0[%arg2, 0] [1, %arg2] [1, 1] : memref<6x10xf32> to memref<?xf32, strided<[1], offset: ?>>
// CHECK-NEXT: %subview_1 = memref.subview %arg0[0, 4] [6, 1] [1, 1] : memref<6x10xf32> to memref<6xf32, affine_map<(d0) -> (d0 * 10 + 4)>>
// CHECK-NEXT: %reinterpret_cast = memref.reinterpret_cast %arg0 to offset: [%arg2], sizes: [5], strides: [2] : memref<6x10xf32> to memref<5xf32, strided<[2], offset: ?>>
// CHECK-NEXT: %view = memref.view %arg1[%arg2][%arg2] : memref<256xi8> to memref<?x2xf64>
// CHECK-NEXT: %transpose = memref.transpose %arg0 (d0, d1) -> (d1, d0) : memref<6x10xf32> to memref<10x6xf32, strided<[1, 10]>>
// CHECK-NEXT: return
func.func @views(%m: memref<6x10xf32>, %bytes: memref<256xi8>, %i: index) {
  %0 = memref.subview %m[1, 2] [2, 3] [2, 3] : memref<6x10xf32> to memref<2x3xf32, strided<[20, 3], offset: 12>>
  %1 = memref.subview %m[%i, 0] [1, %i] [1, 1] : memref<6x10xf32> to memref<?xf32, strided<[1], offset: ?>>
  %2 = memref.subview %m[0, 4] [6, 1] [1, 1] : memref<6x10xf32> to memref<6xf32, affine_map<(i) -> (i * 10 + 4)>>
  %3 = memref.reinterpret_cast %m to offset: [%i], sizes: [5], strides: [2] : memref<6x10xf32> to memref<5xf32, strided<[2], offset: ?>>
  %4 = memref.view %bytes[%i][%i] : memref<256xi8> to memref<?x2xf64>
  %5 = memref.transpose %m (i, j) -> (j, i) : memref<6x10xf32> to memref<10x6xf32, strided<[1, 10]>>
  return
}

// CHECK-LABEL: @reshapes(
// CHECK-NEXT: %reshape = memref.reshape %arg0(%arg1) : (memref<6x?xf32>, memref<3xi32>) -> memref<?x?x?xf32>
// CHECK-NEXT: %expand_shape = memref.expand_shape %arg0 {{\[\[}}0, 1], [2]] output_shape [2, 3, %arg3] : memref<6x?xf32> into memref<2x3x?xf32>
// CHECK-NEXT: %collapse_shape = memref.collapse_shape %arg0 {{\[\[}}0, 1]] : memref<6x?xf32> into memref<?xf32>
// CHECK-NEXT: %expand_shape_0 = memref.expand_shape %arg2 {{\[\[}}0, 1]] output_shape [3, 4] : memref<12xf32, strided<[2], offset: 1>> into memref<3x4xf32, strided<[8, 2], offset: 1>>
// CHECK-NEXT: %collapse_shape_1 = memref.collapse_shape %expand_shape_0 {{\[\[}}0, 1]] : memref<3x4xf32, strided<[8, 2], offset: 1>> into memref<12xf32, strided<[2], offset: 1>>
// CHECK-NEXT: return
func.func @reshapes(%m: memref<6x?xf32>, %shape: memref<3xi32>, %s: memref<12xf32, strided<[2], offset: 1>>, %i: index) {
  %0 = memref.reshape %m(%shape) : (memref<6x?xf32>, memref<3xi32>) -> memref<?x?x?xf32>
  %1 = memref.expand_shape %m [[0, 1], [2]] output_shape [2, 3, %i] : memref<6x?xf32> into memref<2x3x?xf32>
  %2 = memref.collapse_shape %m [[0, 1]] : memref<6x?xf32> into memref<?xf32>
  %3 = memref.expand_shape %s [[0, 1]] output_shape [3, 4] : memref<12xf32, strided<[2], offset: 1>> into memref<3x4xf32, strided<[8, 2], offset: 1>>
  %4 = memref.collapse_shape %3 [[0, 1]] : memref<3x4xf32, strided<[8, 2], offset: 1>> into memref<12xf32, strided<[2], offset: 1>>
  return
}
