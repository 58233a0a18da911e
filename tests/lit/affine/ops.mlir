// RUN: pyasyncopt %s | pyasyncopt -mlir-print-local-scope | FileCheck %s
// RUN: pyasyncopt %s -mlir-print-op-generic | pyasyncopt -mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @maps
func.func @maps(%a: index, %b: index) {
  // CHECK-NEXT: affine.apply affine_map<(d0)[s0] -> (d0 * 2 + s0)>(%arg0)[%arg1] {note}
  %0 = affine.apply affine_map<(i)[n] -> (n + 2 * i)> (%a) [%b] {note}
  // CHECK-NEXT: affine.min affine_map<(d0) -> (d0, 32)>(%arg0)
  %1 = affine.min affine_map<(i) -> (i, 32)>(%a)[]
  // CHECK-NEXT: affine.max affine_map<()[s0] -> (0, s0 - 1)>()[%arg1]
  %2 = affine.max affine_map<()[n] -> (0, n - 1)>()[%b]
  // CHECK-NEXT: %3:3 = affine.delinearize_index %arg0 into (%arg1, 8) : index, index, index
  %3:3 = affine.delinearize_index %a into (%b, 8) : index, index, index
  // CHECK-NEXT: affine.linearize_index disjoint [%3#0, %3#1] by (4, %arg1) : index
  %4 = affine.linearize_index disjoint [%3#0, %3#1] by (4, %b) : index
  // CHECK-NEXT: affine.linearize_index [%arg0, %arg1] by (5) : index
  %5 = affine.linearize_index [%a, %b] by (5) : index
  return
}

// CHECK-LABEL: @loops
func.func @loops(%n: index, %x: f32) {
  // CHECK-NEXT: affine.for %arg2 = -4 to %arg0 step 3 {
  affine.for %i = -4 to affine_map<()[n] -> (n)>()[%n] step 3 {
    // CHECK-NEXT: affine.for %arg3 = max affine_map<(d0) -> (0, d0)>(%arg2) to min affine_map<()[s0] -> (9, s0)>()[%arg0] {
    // CHECK-NEXT: } {tiled}
    affine.for %j = max affine_map<(i) -> (0, i)>(%i) to min affine_map<()[n] -> (9, n)>()[%n] step 1 {
      affine.yield
    } {tiled}
  }
  // CHECK: affine.for %arg2 = 0 to 8 iter_args(%arg3 = %arg1) -> (f32) {
  // CHECK-NEXT: affine.yield %arg3 : f32
  %0 = affine.for %i = 0 to 8 iter_args(%sum = %x) -> f32 {
    affine.yield %sum : f32
  }
  // CHECK: affine.parallel (%arg2, %arg3) = (0, max(%arg0, 2)) to (min(8, symbol(%arg0) * 2), 8) step (1, 4) reduce ("addf") -> (f32) {
  %1 = affine.parallel (%i, %j) = (0, max(%n, 2)) to (min(8, 2 * symbol(%n)), 8) step (1, 4) reduce ("addf") -> f32 {
    affine.yield %x : f32
  }
  // CHECK: affine.parallel () = () to () {
  affine.parallel () = () to () {}
  return
}

// CHECK-LABEL: @conditionals
func.func @conditionals(%n: index, %x: f32) {
  // CHECK-NEXT: affine.if affine_set<(d0) : (d0 - 3 >= 0)>(%arg0) {
  // CHECK-NEXT: }{{$}}
  affine.if affine_set<(i) : (i >= 3)>(%n) {}
  // CHECK-NEXT: affine.if affine_set<()[s0] : (s0 mod 2 == 0)>()[%arg0] -> f32 {
  // CHECK-NEXT:   affine.yield %arg1 : f32
  // CHECK-NEXT: } else {
  %0 = affine.if affine_set<()[n] : (n mod 2 == 0)>()[%n] -> (f32) {
    affine.yield %x : f32
  } else {
    affine.yield %x : f32
  }
  return
}

// CHECK-LABEL: @accesses
func.func @accesses(%m: memref<?x8xf32>, %i: index, %n: index, %tag: memref<1xi32>) {
  // CHECK-NEXT: affine.load %arg0[%arg1 + symbol(%arg2), %arg1 mod 8] : memref<?x8xf32>
  %0 = affine.load %m[symbol(%n) + %i, %i mod 8] : memref<?x8xf32>
  // CHECK-NEXT: affine.store %0, %arg0[0, %arg1 - 1] {note} : memref<?x8xf32>
  affine.store %0, %m[0, %i - 1] {note} : memref<?x8xf32>
  // CHECK-NEXT: affine.vector_load %arg0[%arg1, 0] : memref<?x8xf32>, vector<8xf32>
  %1 = affine.vector_load %m[%i, 0] : memref<?x8xf32>, vector<8xf32>
  // CHECK-NEXT: affine.vector_store %1, %arg0[%arg2, 0] : memref<?x8xf32>, vector<8xf32>
  affine.vector_store %1, %m[%n, 0] : memref<?x8xf32>, vector<8xf32>
  // CHECK-NEXT: affine.prefetch %arg0[%arg1 + 1, 0], write, locality<2>, instr : memref<?x8xf32>
  affine.prefetch %m[%i + 1, 0], write, locality<2>, instr : memref<?x8xf32>
  // CHECK-NEXT: affine.dma_start %arg0[%arg1, 0], %arg0[symbol(%arg2), 0], %arg3[0], %arg2, %arg1, %arg1 : memref<?x8xf32>, memref<?x8xf32>, memref<1xi32>
  affine.dma_start %m[%i, 0], %m[symbol(%n), 0], %tag[0], %n, %i, %i : memref<?x8xf32>, memref<?x8xf32>, memref<1xi32>
  // CHECK-NEXT: affine.dma_wait %arg3[0], %arg2 : memref<1xi32>
  affine.dma_wait %tag[0], %n : memref<1xi32>
  return
}
