// RUN: pyasyncopt %s -split-input-file | FileCheck %s
// RUN: pyasyncopt %s -split-input-file -allow-unregistered-dialect | FileCheck %s

// CHECK-LABEL: func.func @no_results
// CHECK-NEXT:    scf.parallel (%arg1) = (%arg0) to (%arg0) step (%arg0) {
// CHECK-NEXT:      scf.reduce
// CHECK-NEXT:    }
func.func @no_results(%n: index) {
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    scf.yield
  }
  return
}

// -----

// CHECK-LABEL: func.func @two_reductions
// CHECK:         %1 = arith.negf %arg1 : f32
// CHECK-NEXT:    %2 = arith.addi %arg2, %arg2 : index
// CHECK-NEXT:    scf.reduce(%1, %2 : f32, index) {
// CHECK:           arith.addf
// CHECK:         }, {
// CHECK:           arith.muli
// CHECK-NOT:     scf.yield
// CHECK:         return
func.func @two_reductions(%n: index, %x: f32) {
  %r:2 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x, %n) -> (f32, index) {
    %y = arith.negf %x : f32
    scf.reduce(%y) : f32 {
    ^bb0(%a: f32, %b: f32):
      %c = arith.addf %a, %b : f32
      scf.reduce.return %c : f32
    }
    %j = arith.addi %i, %i : index
    scf.reduce(%j) : index {
    ^bb0(%a: index, %b: index):
      %c = arith.muli %a, %b : index
      scf.reduce.return %c : index
    }
    scf.yield
  }
  return
}

// -----

// CHECK-LABEL: func.func @implicit_yield
// CHECK:         vector.print
// CHECK-NEXT:    scf.reduce(%arg1 : index) {
func.func @implicit_yield(%n: index) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%n) -> index {
    scf.reduce(%i) : index {
    ^bb0(%a: index, %b: index):
      scf.reduce.return %a : index
    }
    vector.print %i : index
  }
  return
}

// -----

// CHECK-LABEL: func.func @generic
// CHECK-NEXT:    scf.parallel (%arg2) = (%arg0) to (%arg0) step (%arg0) init (%arg1) -> f32 {
// CHECK-NEXT:      scf.reduce(%arg1 : f32) {
// CHECK:         affine.for %arg2 = 0 to %arg0 step 2 iter_args(%arg3 = %arg1) -> (f32) {
// CHECK:         affine.parallel (%arg2) = (0) to (8) reduce ("mulf") -> (f32) {
// CHECK:         affine.parallel (%arg2) = (0) to (8) reduce ("maximumf") -> (f32) {
func.func @generic(%n: index, %x: f32) {
  %0 = "scf.parallel"(%n, %n, %n, %x) ({
  ^bb0(%i: index):
    "scf.reduce"(%x) ({
    ^bb0(%a: f32, %b: f32):
      "scf.reduce.return"(%a) : (f32) -> ()
    }) : (f32) -> ()
    "scf.yield"() : () -> ()
  }) {operand_segment_sizes = dense<1> : vector<4xi32>} : (index, index, index, f32) -> f32
  %1 = "affine.for"(%n, %x) ({
  ^bb0(%i: index, %sum: f32):
    "affine.yield"(%sum) : (f32) -> ()
  }) {lower_bound = affine_map<() -> (0)>, step = 2 : index, upper_bound = affine_map<()[s0] -> (s0)>} : (index, f32) -> f32
  %2 = "affine.parallel"() ({
  ^bb0(%i: index):
    "affine.yield"(%x) : (f32) -> ()
  }) {lowerBoundsGroups = dense<1> : tensor<1xi32>, lowerBoundsMap = affine_map<() -> (0)>, reductions = [9], steps = [1], upperBoundsGroups = dense<1> : tensor<1xi32>, upperBoundsMap = affine_map<() -> (8)>} : () -> f32
  %3 = affine.parallel (%i) = (0) to (8) reduce ("maxf") -> (f32) {
    affine.yield %x : f32
  }
  return
}

// MLIR 15 had no shared outputs.
// CHECK-LABEL: @threads
// CHECK: scf.forall (%[[I:.*]]) in (%arg0) shared_outs(%[[OUT:.*]] = %arg2) -> (tensor<4xf32>) {
// CHECK: tensor.parallel_insert_slice %arg1 into %[[OUT]][%[[I]]] [1] [1]
func.func @threads(%n: index, %one: tensor<1xf32>, %all: tensor<4xf32>) -> tensor<4xf32> {
  %filled = scf.foreach_thread (%i) in (%n) -> (tensor<4xf32>) {
    scf.foreach_thread.perform_concurrently {
      tensor.parallel_insert_slice %one into %all[%i] [1] [1] : tensor<1xf32> into tensor<4xf32>
    }
  }
  return %filled : tensor<4xf32>
}
