// RUN: pyasyncopt %s -canonicalize -allow-unregistered-dialect -mlir-print-local-scope | FileCheck %s

memref.global "private" constant @table : memref<2x2xi32> = dense<[[1, 2], [3, 4]]>

// CHECK-LABEL: @constants
func.func @constants() -> (index, index, index, i32) {
  // CHECK: return %c-3, %c2, %0, %c3_i32
  %c = arith.constant -5 : index
  %0 = affine.apply affine_map<(i) -> (i floordiv 2)>(%c)
  %1 = affine.max affine_map<(i) -> (i mod 7, i)>(%c)
  %2 = affine.apply affine_map<()[n] -> (1 mod n)>()[%c]
  %table = memref.get_global @table : memref<2x2xi32>
  %3 = affine.load %table[1, 0] : memref<2x2xi32>
  return %0, %1, %2, %3 : index, index, index, i32
}

// CHECK-LABEL: @composition
func.func @composition(%m: memref<64xf32>, %n: index, %x: f32) {
  %cast = memref.cast %m : memref<64xf32> to memref<?xf32>
  // CHECK-NEXT: affine.for %arg3 = 0 to affine_map<()[s0] -> (s0 * 2)>()[%arg1] {
  %end = affine.apply affine_map<(n) -> (n * 2)>(%n)
  affine.for %i = 0 to %end {
    // CHECK-NEXT: affine.store %arg2, %arg0[%arg3 * 3 + symbol(%arg1) * 2 + 2] : memref<64xf32>
    %0 = affine.apply affine_map<(i, n) -> (i + n + 1)>(%i, %n)
    affine.store %x, %cast[%0 * 2 + %i] : memref<?xf32>
  }
  return
}

// CHECK-LABEL: @tiles
func.func @tiles(%m: memref<8x8xf32>, %x: f32) {
  affine.for %tile = 0 to 64 step 8 {
    // CHECK: affine.for %arg3 = 0 to 8 {
    affine.for %i = 0 to min affine_map<(t) -> (8, 64 - t)>(%tile) {
      // CHECK-NEXT: affine.store %arg1, %arg0[%arg2 floordiv 8, %arg3]
      affine.store %x, %m[(%tile + %i) floordiv 8, (%tile + %i) mod 8] : memref<8x8xf32>
    }
  }
  return
}

// CHECK-LABEL: @extremes
func.func @extremes(%a: index, %b: index) -> index {
  // CHECK-NEXT: affine.min affine_map<()[s0, s1] -> (4, s1 + 1, s0)>()[%arg0, %arg1]
  // CHECK-NEXT: return
  %0 = affine.min affine_map<(a) -> (a, 4)>(%a)
  %1 = affine.min affine_map<(m, b) -> (m, b + 1, 4)>(%0, %b)
  return %1 : index
}

// CHECK-LABEL: @symbolic_divisors
func.func @symbolic_divisors(%a: index, %b: index) -> (index, index) {
  // CHECK: return %arg0, %c0
  %0 = affine.apply affine_map<()[a, b] -> ((a * b) floordiv b)>()[%a, %b]
  %1 = affine.apply affine_map<()[a, b] -> ((a - a mod b) mod b)>()[%a, %b]
  return %0, %1 : index, index
}

// CHECK-LABEL: @idle_loops
func.func @idle_loops(%n: index, %x: f32, %y: f32) -> (f32, f32, f32) {
  %never = affine.for %i = 4 to 4 iter_args(%a = %x) -> f32 {
    affine.yield %y : f32
  }
  %surely = affine.for %i = 0 to 4 iter_args(%a = %x) -> f32 {
    affine.yield %y : f32
  }
  // CHECK-NEXT: %0 = affine.for %arg3 = 0 to %arg0
  %perhaps = affine.for %i = 0 to %n iter_args(%a = %x) -> f32 {
    affine.yield %y : f32
  }
  // CHECK: return %arg1, %arg2, %0
  return %never, %surely, %perhaps : f32, f32, f32
}

// CHECK-LABEL: @branches
func.func @branches(%n: index) {
  // CHECK-NEXT: "some.taken"
  affine.if affine_set<() : (1 == 0)>() {
    "some.skipped"() : () -> ()
  } else {
    "some.taken"() : () -> ()
  }
  // CHECK-NEXT: affine.if affine_set<()[s0] : (s0 - 2 >= 0)>()[%arg0] {
  // CHECK-NOT: else
  %c = arith.constant 2 : index
  affine.if affine_set<(n, c) : (n >= c)>(%n, %c) {
    "some.work"() : () -> ()
  } else {
  }
  return
}

// CHECK-LABEL: @linearization
func.func @linearization(%a: index, %b: index) -> (index, index, index, index) {
  %0:3 = affine.delinearize_index %a into (2, 1, 5) : index, index, index
  %1 = affine.linearize_index [%0#0, %0#1, %0#2] by (2, 1, 5) : index
  %2 = affine.linearize_index disjoint [%a, %b] by (3, 4) : index
  %3:2 = affine.delinearize_index %2 into (3, 4) : index, index
  %c = arith.constant -7 : index
  %4:2 = affine.delinearize_index %c into (4) : index, index
  // CHECK-NEXT: %c-2 = arith.constant
  // CHECK-NEXT: return %arg0, %arg0, %arg1, %c-2
  return %1, %3#0, %3#1, %4#0 : index, index, index, index
}
