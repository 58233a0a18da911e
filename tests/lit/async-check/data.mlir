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
