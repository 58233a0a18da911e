// RUN: pyasyncopt %s -split-input-file -run -verify-diagnostics

func.func @main() {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %all = memref.alloc() : memref<4xindex>
  %tail = memref.subview %all[2] [2] [1] : memref<4xindex> to memref<2xindex, strided<[1], offset: 2>>
  %writer = async.execute {
    // expected-note @below {{task %writer writes %all[3] here; adding %writer to the dependencies of %reader would order the two}}
    memref.store %c1, %tail[%c1] : memref<2xindex, strided<[1], offset: 2>>
    async.yield
  }
  %reader = async.execute {
    %other = memref.load %all[%c1] : memref<4xindex>
    // expected-error @below {{data race on %all[3]: task %reader reads it and task %writer writes it, in no fixed order}}
    %same = memref.load %all[%c3] : memref<4xindex>
    async.yield
  }
  return
}

// -----

// Awaiting one of two readers is not enough.
func.func @main() {
  %one = arith.constant 1 : i32
  %cell = memref.alloc() : memref<i32>
  %first = async.execute {
    // expected-note @below {{awaiting %first on the host first would order the two}}
    %x = memref.load %cell[] : memref<i32>
    async.yield
  }
  %second = async.execute {
    %x = memref.load %cell[] : memref<i32>
    async.yield
  }
  async.await %second : !async.token
  // expected-error @below {{data race on %cell: the host writes it and task %first reads it}}
  memref.store %one, %cell[] : memref<i32>
  return
}

// -----

// Atomics race with plain accesses.
func.func @main() {
  %one = arith.constant 1 : i32
  %cell = memref.alloc() : memref<i32>
  %adder = async.execute {
    // expected-note @below {{task %adder atomically updates %cell here}}
    %old = memref.atomic_rmw addi %one, %cell[] : (i32, memref<i32>) -> i32
    async.yield
  }
  %old = memref.atomic_rmw addi %one, %cell[] : (i32, memref<i32>) -> i32
  // expected-error @below {{data race on %cell}}
  %sum = memref.load %cell[] : memref<i32>
  return
}

// -----

// A task's token does not cover the GPU work that it has only enqueued.
func.func @main() {
  %one = arith.constant 1 : i32
  %cell = gpu.alloc host_shared () : memref<i32>
  %task = async.execute {
    // expected-note @below {{a gpu.wait for %set in task %task and awaiting %task on the host first would order the two}}
    %set = gpu.memset async %cell, %one : memref<i32>, i32
    async.yield
  }
  async.await %task : !async.token
  // expected-error @below {{data race on %cell: the host reads it and gpu.memset %set writes it}}
  %value = memref.load %cell[] : memref<i32>
  return
}

// -----

// A barrier does not order two blocks.
func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %cell = gpu.alloc () : memref<index>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    // expected-note @below {{nothing orders the blocks of one launch}}
    %value = memref.load %cell[] : memref<index>
    gpu.barrier
    %id = gpu.global_id x
    %writes = arith.cmpi eq, %id, %c2 : index
    scf.if %writes {
      // expected-error @below {{data race on %cell: thread 0 of block 1 in the gpu.launch}}
      memref.store %id, %cell[] : memref<index>
    }
    gpu.terminator
  }
  return
}

// -----

// Nor does a reduction order two threads.
func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %cells = gpu.alloc () : memref<2xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    %one = arith.constant 1 : i32
    // expected-note @below {{thread 1 of block 0 writes %cells[1] here; a gpu.barrier between the two would order them}}
    memref.store %one, %cells[%tx] : memref<2xi32>
    %sum = gpu.all_reduce add %one {} : (i32) -> i32
    // expected-error @below {{data race on %cells[1]}}
    %value = memref.load %cells[%c1] : memref<2xi32>
    gpu.terminator
  }
  return
}

// -----

func.func @main() {
  %c0 = arith.constant 0 : index
  %buffer = memref.alloc() : memref<2xf32>
  // expected-note @below {{the host frees it here}}
  memref.dealloc %buffer : memref<2xf32>
  // expected-error @below {{use after free of %buffer[0]: the host reads it after the host has freed it}}
  %value = memref.load %buffer[%c0] : memref<2xf32>
  return
}

// -----

func.func @main() {
  %buffer = gpu.alloc () : memref<2xf32>
  // expected-note @below {{frees it here}}
  gpu.dealloc %buffer : memref<2xf32>
  // expected-error @below {{use after free of %buffer: gpu.dealloc %again frees it again}}
  %again = gpu.dealloc async %buffer : memref<2xf32>
  return
}

// -----

func.func @start() -> !async.token {
  %local = memref.alloca() : memref<i32>
  %user = async.execute {
    // expected-note @below {{task %user reads %local here; awaiting %user on the host first would order the two}}
    %value = memref.load %local[] : memref<i32>
    async.yield
  }
  // expected-error @below {{use after free of %local: the host frees it here, at the end of its scope}}
  return %user : !async.token
}

func.func @main() {
  %user = call @start() : () -> !async.token
  async.await %user : !async.token
  return
}
