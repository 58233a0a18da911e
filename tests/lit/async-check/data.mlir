// RUN: pyasyncopt %s -split-input-file -async-check -verify-diagnostics

// Conditions, indices and values that depend on data.

gpu.module @kernels {
  gpu.func @maximum(%in: memref<?xf32>, %best: memref<f32>) kernel {
    %id = gpu.thread_id x
    %own = memref.load %in[%id] : memref<?xf32>
    // expected-error @below {{in no fixed order, for some data, when block size x = 2}}
    %old = memref.load %best[] : memref<f32>
    %is_better = arith.cmpf ogt, %own, %old : f32
    scf.if %is_better {
      // expected-note @below {{writes}}
      memref.store %own, %best[] : memref<f32>
    }
    gpu.return
  }
  // The condition picks one thread.
  gpu.func @pass_the_turn(%turn: memref<index>) kernel {
    %id = gpu.thread_id x
    %whose = memref.load %turn[] : memref<index>
    gpu.barrier
    %is_mine = arith.cmpi eq, %whose, %id : index
    scf.if %is_mine {
      %next = arith.addi %id, %id : index
      memref.store %next, %turn[] : memref<index>
    }
    gpu.return
  }
}

// No path through node 0 shortens one that starts or ends there, so its row and column are only read.
func.func @shortest_paths(%d: memref<4x4xf32>) {
  affine.parallel (%i, %j) = (0, 0) to (4, 4) {
    %to = affine.load %d[%i, 0] : memref<4x4xf32>
    %from = affine.load %d[0, %j] : memref<4x4xf32>
    %old = affine.load %d[%i, %j] : memref<4x4xf32>
    %new = arith.addf %to, %from : f32
    %is_shorter = arith.cmpf olt, %new, %old : f32
    scf.if %is_shorter {
      memref.store %new, %d[%i, %j] : memref<4x4xf32>
    }
  }
  return
}

// -----

gpu.module @kernels {
  gpu.func @histogram(%in: memref<8xindex>) workgroup(%bins: memref<8xi32, 3>) kernel
      attributes {known_block_size = array<i32: 8, 1, 1>} {
    %id = gpu.thread_id x
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    // expected-note @below {{a gpu.barrier between the two}}
    memref.store %zero, %bins[%id] : memref<8xi32, 3>
    %bin = memref.load %in[%id] : memref<8xindex>
    // expected-error @below {{data race on %bins}}
    %old = memref.atomic_rmw addi %one, %bins[%bin] : (i32, memref<8xi32, 3>) -> i32
    gpu.return
  }
  gpu.func @a_row_each(%in: memref<8xindex>) workgroup(%bins: memref<8x2xi32, 3>) kernel
      attributes {known_block_size = array<i32: 8, 1, 1>} {
    %id = gpu.thread_id x
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    affine.for %i = 0 to 2 {
      memref.store %zero, %bins[%id, %i] : memref<8x2xi32, 3>
    }
    %bin = memref.load %in[%id] : memref<8xindex>
    %old = memref.atomic_rmw addi %one, %bins[%id, %bin] : (i32, memref<8x2xi32, 3>) -> i32
    gpu.return
  }
}

// -----

gpu.module @kernels {
  gpu.func @butterfly(%in: memref<4xf32>, %half: memref<f32>, %sum: memref<f32>, %first: memref<f32>) kernel
      attributes {known_block_size = array<i32: 4, 1, 1>} {
    %id = gpu.thread_id x
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %c2 = arith.constant 2 : i32
    %c4 = arith.constant 4 : i32
    %own = memref.load %in[%id] : memref<4xf32>
    %near, %near_valid = gpu.shuffle xor %own, %c1, %c4 : f32
    %pair = arith.addf %own, %near : f32
    // expected-error @below {{data race on %half}}
    // expected-note @below {{writes}}
    memref.store %pair, %half[] : memref<f32>
    %far, %far_valid = gpu.shuffle xor %pair, %c2, %c4 : f32
    %all = arith.addf %far, %pair : f32
    // expected-warning @below {{write the same value}}
    memref.store %all, %sum[] : memref<f32>
    %leader, %leader_valid = gpu.shuffle idx %own, %c0, %c4 : f32
    // expected-warning @below {{write the same value}}
    memref.store %leader, %first[] : memref<f32>
    gpu.return
  }
}

// -----

memref.global "private" constant @repeats : memref<3xindex> = dense<[2, 0, 2]>
memref.global "private" constant @permutes : memref<3xindex> = dense<[2, 0, 1]>
memref.global "private" @changes : memref<3xindex> = dense<0>

func.func @tables(%a: memref<3xindex>, %b: memref<3xindex>, %c: memref<3xindex>) {
  %repeats = memref.get_global @repeats : memref<3xindex>
  %permutes = memref.get_global @permutes : memref<3xindex>
  %changes = memref.get_global @changes : memref<3xindex>
  scf.forall (%i) in (3) {
    %j = memref.load %repeats[%i] : memref<3xindex>
    // expected-error @below {{data race on %a[2]}}
    // expected-note @below {{writes}}
    memref.store %i, %a[%j] : memref<3xindex>
    %k = memref.load %permutes[%i] : memref<3xindex>
    memref.store %i, %b[%k] : memref<3xindex>
    %l = memref.load %changes[%i] : memref<3xindex>
    memref.store %i, %c[%l] : memref<3xindex>
  }
  return
}

// -----

func.func @computed_lanes(%exact: memref<16xindex>, %over: memref<16xindex>, %spread: memref<16xindex>) {
  %c0 = arith.constant 0 : index
  %width = arith.constant dense<3> : vector<4xindex>
  %all = vector.constant_mask [4] : vector<4xi1>
  %lanes = vector.step : vector<4xindex>
  %below = arith.cmpi ult, %lanes, %width : vector<4xindex>
  %up_to = arith.cmpi ule, %lanes, %width : vector<4xindex>
  affine.parallel (%i) = (0) to (9) step (3) {
    %row = vector.broadcast %i : index to vector<4xindex>
    vector.maskedstore %exact[%i], %below, %row : memref<16xindex>, vector<4xi1>, vector<4xindex>
    // expected-error @below {{data race on %over[3]}}
    // expected-note @below {{writes}}
    vector.maskedstore %over[%i], %up_to, %row : memref<16xindex>, vector<4xi1>, vector<4xindex>
    %at = arith.addi %row, %lanes : vector<4xindex>
    // expected-error @below {{data race on %spread[3]}}
    // expected-note @below {{writes}}
    vector.scatter %spread[%c0][%at], %all, %row : memref<16xindex>, vector<4xindex>, vector<4xi1>, vector<4xindex>
  }
  return
}
