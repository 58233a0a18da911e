// RUN: pyasyncopt %s -split-input-file -async-check -verify-diagnostics

func.func @stencil_in_place(%m: memref<1000xf32>) {
  affine.parallel (%i) = (1) to (1000) {
    // expected-error @below {{data race on %m[1]: iteration 2 of the affine.parallel on line 4 reads it and iteration 1 writes it}}
    %x = affine.load %m[%i - 1] : memref<1000xf32>
    // expected-note @below {{nothing orders the iterations}}
    affine.store %x, %m[%i] : memref<1000xf32>
  }
  return
}

// -----

func.func @reduces_along_a_parallel_axis(%m: memref<?x?xf32>, %sums: memref<?xf32>, %n: index) {
  scf.forall (%i, %j) in (%n, %n) {
    %x = memref.load %m[%i, %j] : memref<?x?xf32>
    // expected-error @below {{in no fixed order, when %n = 2}}
    %old = memref.load %sums[%i] : memref<?xf32>
    %new = arith.addf %old, %x : f32
    // expected-note @below {{iteration (0, 0) writes}}
    memref.store %new, %sums[%i] : memref<?xf32>
  }
  return
}

// -----

func.func @same_bits(%found: memref<f32>, %source: memref<f32>) {
  scf.forall (%i) in (8) {
    %x = memref.load %source[] : memref<f32>
    %y = arith.negf %x : f32
    // expected-warning @below {{unordered stores to %found}}
    memref.store %y, %found[] : memref<f32>
  }
  return
}

// -----

func.func @own_scratch_and_atomics(%bins: memref<4xi32>, %x: i32) {
  %c0 = arith.constant 0 : index
  scf.forall (%i) in (8) {
    %own = memref.alloca() : memref<i32>
    memref.store %x, %own[] : memref<i32>
    %old = memref.atomic_rmw addi %x, %bins[%c0] : (i32, memref<4xi32>) -> i32
  }
  %total = memref.load %bins[%c0] : memref<4xi32>
  return
}

// -----

func.func @masks(%m: memref<12xindex>) {
  %c3 = arith.constant 3 : index
  %three = vector.create_mask %c3 : vector<4xi1>
  %outer = arith.constant dense<[true, false, false, true]> : vector<4xi1>
  scf.forall (%i) = (0) to (9) step (3) {
    %lanes = vector.broadcast %i : index to vector<4xindex>
    vector.maskedstore %m[%i], %three, %lanes : memref<12xindex>, vector<4xi1>, vector<4xindex>
  }
  scf.forall (%i) in (3) {
    %lanes = vector.broadcast %i : index to vector<4xindex>
    vector.maskedstore %m[%i], %outer, %lanes : memref<12xindex>, vector<4xi1>, vector<4xindex>
  }
  scf.forall (%i) in (4) {
    %lanes = vector.broadcast %i : index to vector<4xindex>
    // expected-error @below {{data race on %m[3]}}
    // expected-note @below {{iteration 0 writes}}
    vector.maskedstore %m[%i], %outer, %lanes : memref<12xindex>, vector<4xi1>, vector<4xindex>
  }
  return
}

// -----

func.func @under_a_lock(%lock: memref<i32>, %total: memref<i32>) {
  %free = arith.constant 0 : i32
  %taken = arith.constant 1 : i32
  scf.forall (%i) in (4) {
    scf.while : () -> () {
      %was = memref.atomic_rmw assign %taken, %lock[] : (i32, memref<i32>) -> i32
      %busy = arith.cmpi eq, %was, %taken : i32
      scf.condition(%busy)
    } do {
      scf.yield
    }
    %old = memref.load %total[] : memref<i32>
    %new = arith.addi %old, %taken : i32
    memref.store %new, %total[] : memref<i32>
    %held = memref.atomic_rmw assign %free, %lock[] : (i32, memref<i32>) -> i32
  }
  return
}

// -----

func.func @only_the_last_iteration_wraps_around(%m: memref<99999xindex>) {
  affine.parallel (%i) = (0) to (100000) {
    // expected-error @below {{iteration 99999 of the affine.parallel}}
    // expected-note @below {{nothing orders the iterations}}
    affine.store %i, %m[%i mod 99999] : memref<99999xindex>
  }
  return
}

// -----

func.func @as_many_as_a_tensor_has(%t: tensor<?xindex>, %m: memref<index>) {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %t, %c0 : tensor<?xindex>
  scf.forall (%i) in (%n) {
    // expected-error @below {{when dim(%t, 0) = 2}}
    // expected-note @below {{nothing orders the iterations}}
    memref.store %i, %m[] : memref<index>
  }
  return
}

// -----

// A barrier orders the threads of a block, and not the blocks.
func.func @blocks(%out: memref<?xindex>) {
  scf.forall (%block) in (2) {
    gpu.barrier
    scf.forall (%thread) in (4) {
      // expected-error @below {{data race on %out}}
      // expected-note @below {{writes}}
      memref.store %block, %out[%thread] : memref<?xindex>
    } {mapping = [#gpu.thread<x>]}
  } {mapping = [#gpu.block<x>]}
  return
}
