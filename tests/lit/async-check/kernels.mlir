// RUN: pyasyncopt %s -split-input-file -async-check -verify-diagnostics

!tile = memref<64xindex, 3>
gpu.module @kernels {
  gpu.func @reverse(%out: memref<64xindex>) workgroup(%tile: !tile) kernel {
    %last = arith.constant 63 : index
    %id = gpu.thread_id x
    // expected-error @below {{when block size x = 64}}
    memref.store %id, %tile[%id] : !tile
    %mirror = arith.subi %last, %id : index
    // expected-note @below {{a gpu.barrier between the two}}
    %x = memref.load %tile[%mirror] : !tile
    memref.store %x, %out[%id] : memref<64xindex>
    gpu.return
  }
  gpu.func @one_thread_a_block(%out: memref<?xindex>) kernel {
    %id = gpu.block_id x
    memref.store %id, %out[%id] : memref<?xindex>
    gpu.return
  }
}

// -----

gpu.module @kernels {
  gpu.func @guarded(%n: index) kernel attributes {known_block_size = array<i32: 128, 1, 1>} {
    %id = gpu.thread_id x
    %inside = arith.cmpi ult, %id, %n : index
    scf.if %inside {
      // expected-error @below {{has ended without it, when %n = 2}}
      gpu.barrier
    }
    gpu.return
  }
  gpu.func @uniform(%n: index) kernel attributes {known_block_size = array<i32: 128, 1, 1>} {
    %block = gpu.block_id x
    %inside = arith.cmpi ult, %block, %n : index
    scf.if %inside {
      gpu.barrier
    }
    gpu.return
  }
}

// -----

func.func private @sync() {
  // expected-error @below {{reaches it through another call}}
  gpu.barrier
  return
}
func.func @two_calls() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    %first = arith.cmpi ult, %tx, %c1 : index
    scf.if %first {
      // expected-note @below {{comes through this call}}
      func.call @sync() : () -> ()
    } else {
      func.call @sync() : () -> ()
    }
    gpu.terminator
  }
  return
}

// -----

func.func @shuffles(%x: i32) {
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %c64 = arith.constant 64 : index
  %half = arith.constant 16 : i32
  %whole = arith.constant 32 : i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    %low = arith.cmpi ult, %tx, %c16 : index
    scf.if %low {
      %0:2 = gpu.shuffle idx %x, %x, %half : i32
      // expected-error @below {{divergent barrier}}
      %1:2 = gpu.shuffle idx %x, %x, %whole : i32
    }
    gpu.terminator
  }
  return
}

// -----

func.func @bounds() {
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  // expected-note @below {{the launch is here}}
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c8, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c8, %sy = %c1, %sz = %c1) {
    %size = gpu.block_dim x upper_bound 8
    // expected-error @below {{launch bounds: this gpu.global_id has the upper_bound 32, but reaches 63}}
    %id = gpu.global_id x upper_bound 32
    gpu.terminator
  }
  return
}

// -----

!tile = memref<8xf32, 3>
func.func @copies(%in: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c4, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %tile = memref.alloc() : !tile
    %0 = nvgpu.device_async_copy %in[%c0], %tile[%c0], 4 : memref<8xf32> to !tile
    %1 = nvgpu.device_async_create_group %0
    // expected-note @below {{it goes on until a wait covers it}}
    %2 = nvgpu.device_async_copy %in[%c4], %tile[%c4], 4 : memref<8xf32> to !tile
    %3 = nvgpu.device_async_create_group %2
    nvgpu.device_async_wait %3 {numGroups = 1 : i32}
    %early = memref.load %tile[%c1] : !tile
    // expected-error @below {{data race on %tile[4]}}
    %late = memref.load %tile[%c4] : !tile
    gpu.terminator
  }
  return
}

// -----

// The first two threads are not each other's partners.
gpu.module @tree {
  gpu.func @fold() workgroup(%s: memref<1024xindex, 3>) kernel attributes {known_block_size = array<i32: 1024, 1, 1>} {
    %c512 = arith.constant 512 : index
    %t = gpu.thread_id x
    // expected-error @below {{data race on %s[512]}}
    memref.store %t, %s[%t] : memref<1024xindex, 3>
    %partner = arith.xori %t, %c512 : index
    // expected-note @below {{a gpu.barrier between the two}}
    %x = memref.load %s[%partner] : memref<1024xindex, 3>
    gpu.return
  }
}

// -----

// It would race in a block of more than four threads, but nothing says that it is launched with one.
gpu.module @written_for_one_size {
  gpu.func @number(%m: memref<?xindex>) kernel {
    %b = gpu.block_id x
    %t = gpu.thread_id x
    %at = affine.apply affine_map<()[b, t] -> (4 * b + t)>()[%b, %t]
    memref.store %t, %m[%at] : memref<?xindex>
    gpu.return
  }
}

// -----

gpu.module @epilogue {
  gpu.func @swap(%count: memref<index>) workgroup(%s: memref<2xindex, 3>, %r: memref<2xindex, 3>) kernel
      attributes {known_block_size = array<i32: 2, 1, 1>} {
    %raw = nvvm.read.ptx.sreg.tid.x : i32
    %t = arith.index_cast %raw : i32 to index
    %other = affine.apply affine_map<()[t] -> (1 - t)>()[%t]
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %n = memref.load %count[] : memref<index>
    memref.store %t, %r[%t] : memref<2xindex, 3>
    scf.for %i = %c0 to %n step %c1 {
      gpu.barrier
    }
    %early = memref.load %r[%other] : memref<2xindex, 3>
    // expected-error @below {{data race on %s}}
    memref.store %t, %s[%t] : memref<2xindex, 3>
    // expected-note @below {{a gpu.barrier between the two}}
    %late = memref.load %s[%other] : memref<2xindex, 3>
    gpu.return
  }
}

// -----

gpu.module @uniform_results {
  gpu.func @relu_of_sum(%m: memref<4xf32>, %out: memref<f32>, %zero: f32) kernel
      attributes {known_block_size = array<i32: 4, 1, 1>} {
    %t = gpu.thread_id x
    %x = memref.load %m[%t] : memref<4xf32>
    %sum = gpu.all_reduce add %x uniform {} : (f32) -> f32
    %positive = arith.cmpf ogt, %sum, %zero : f32
    %result = scf.if %positive -> f32 {
      scf.yield %sum : f32
    } else {
      scf.yield %zero : f32
    }
    // expected-warning @below {{unordered stores to %out}}
    memref.store %result, %out[] : memref<f32>
    gpu.return
  }
}

// -----

func.func @a_guarded_launch_against_the_host(%m: memref<100000xindex>) {
  %c1 = arith.constant 1 : index
  %c256 = arith.constant 256 : index
  %c391 = arith.constant 391 : index
  %n = arith.constant 100000 : index
  %t = gpu.launch async blocks(%bx, %by, %bz) in (%gx = %c391, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c256, %sy = %c1, %sz = %c1) {
    %id = gpu.global_id x
    %inside = arith.cmpi ult, %id, %n : index
    scf.if %inside {
      // expected-note @below {{writes %m[54321] here}}
      memref.store %id, %m[%id] : memref<100000xindex>
    }
    gpu.terminator
  }
  // expected-error @below {{data race on %m[54321]}}
  %x = affine.load %m[54321] : memref<100000xindex>
  return
}
