// RUN: pyasyncopt %s -lower-affine | FileCheck %s
// RUN: pyasyncopt %s -lower-affine | not grep affine

// CHECK-LABEL: func @sum_of_products
// CHECK-NEXT: %[[THREE:.*]] = arith.constant 3
// CHECK-NEXT: %[[PRODUCT:.*]] = arith.muli %arg0, %[[THREE]] overflow<nsw>
// CHECK-NEXT: arith.addi %[[PRODUCT]], %arg1
func.func @sum_of_products(%i: index, %n: index) -> index {
  %0 = affine.apply affine_map<(d0)[s0] -> (d0 * 3 + s0)>(%i)[%n]
  return %0 : index
}

// CHECK-LABEL: func @modulus_is_never_negative
// CHECK: %[[REST:.*]] = arith.remsi %arg0, %[[FIVE:.*]] : index
// CHECK: %[[BELOW:.*]] = arith.cmpi slt, %[[REST]]
// CHECK: %[[RAISED:.*]] = arith.addi %[[REST]], %[[FIVE]]
// CHECK: arith.select %[[BELOW]], %[[RAISED]], %[[REST]]
func.func @modulus_is_never_negative(%i: index) -> index {
  %0 = affine.apply affine_map<(d0) -> (d0 mod 5)>(%i)
  return %0 : index
}

// CHECK-LABEL: func @loop
// CHECK: %[[FROM:.*]] = arith.maxsi
// CHECK: %[[TO:.*]] = arith.minsi
// CHECK: scf.for %[[I:.*]] = %[[FROM]] to %[[TO]] step %c2 iter_args
// CHECK: %[[NEXT:.*]] = arith.addi %[[I]], %c1
// CHECK: memref.load %arg0[%[[NEXT]]]
// CHECK: vector.load %arg0[%[[I]]]
// CHECK: scf.yield
func.func @loop(%m: memref<?xf32>, %n: index, %x: f32) -> f32 {
  %0 = affine.for %i = max affine_map<()[s0] -> (0, s0 - 9)>()[%n] to min affine_map<()[s0] -> (s0, 99)>()[%n] step 2
      iter_args(%last = %x) -> f32 {
    %e = affine.load %m[%i + 1] : memref<?xf32>
    %v = affine.vector_load %m[%i] : memref<?xf32>, vector<2xf32>
    affine.yield %e : f32
  }
  return %0 : f32
}

// CHECK-LABEL: func @conditional
// CHECK: %[[FIRST:.*]] = arith.cmpi sge
// CHECK: %[[SECOND:.*]] = arith.cmpi eq
// CHECK: %[[BOTH:.*]] = arith.andi %[[FIRST]], %[[SECOND]]
// CHECK: scf.if %[[BOTH]] {
// CHECK: memref.store
func.func @conditional(%m: memref<f32>, %i: index, %j: index, %x: f32) {
  affine.if affine_set<(d0, d1) : (d0 >= 0, d0 - d1 == 0)>(%i, %j) {
    affine.store %x, %m[] : memref<f32>
  }
  return
}

// CHECK-LABEL: func @reductions
// CHECK: %[[LEAST:.*]] = arith.constant 0xFF800000 : f32
// CHECK: scf.parallel {{.*}} init (%[[LEAST]],
// CHECK: scf.reduce(%arg0, %arg0
// CHECK: arith.maximumf
// CHECK: ^bb0(%{{.*}}: f32, %[[LATER:.*]]: f32):
// CHECK-NEXT: scf.reduce.return %[[LATER]]
func.func @reductions(%x: f32) {
  %0:2 = affine.parallel (%i) = (0) to (4) reduce ("maximumf", "assign") -> (f32, f32) {
    affine.yield %x, %x : f32, f32
  }
  return
}

// CHECK-LABEL: func @transfer
// CHECK: %[[AT:.*]] = arith.addi %arg3
// CHECK: memref.dma_start %arg0[%[[AT]]], %arg1[%arg3], %arg3, %arg2[%{{.*}}]
// CHECK: memref.dma_wait %arg2[%{{.*}}], %arg3
func.func @transfer(%from: memref<9xf32>, %to: memref<9xf32, 1>, %tag: memref<1xi32>, %n: index) {
  affine.dma_start %from[%n + 1], %to[%n], %tag[0], %n : memref<9xf32>, memref<9xf32, 1>, memref<1xi32>
  affine.dma_wait %tag[0], %n : memref<1xi32>
  return
}

// CHECK-LABEL: func @positions
// CHECK: %[[ROW:.*]] = arith.floordivsi %arg0, %c8
// CHECK: arith.muli %[[ROW]], %arg1 overflow<nsw>
func.func @positions(%i: index, %n: index) -> index {
  %row, %column = affine.delinearize_index %i into (8) : index, index
  %0 = affine.linearize_index [%row, %column] by (%n) : index
  return %0 : index
}
