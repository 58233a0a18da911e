// RUN: pyasyncopt %s -split-input-file -run -verify-diagnostics -schedules=2 | filecheck %s --match-full-lines

// A lock orders what it guards, among threads and among blocks.
// CHECK: 40
func.func @main() {
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %c8 = arith.constant 8 : index
  %free = arith.constant 0 : i32
  %taken = arith.constant 1 : i32
  %lock = memref.alloc() : memref<i32>
  %count = memref.alloc() : memref<i32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c5, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c8, %sy = %c1, %sz = %c1) {
    scf.while : () -> () {
      %was = memref.atomic_rmw assign %taken, %lock[] : (i32, memref<i32>) -> i32
      %is_busy = arith.cmpi ne, %was, %free : i32
      scf.condition(%is_busy)
    } do {
      scf.yield
    }
    %old = memref.load %count[] : memref<i32>
    %new = arith.addi %old, %taken : i32
    memref.store %new, %count[] : memref<i32>
    %held = memref.atomic_rmw assign %free, %lock[] : (i32, memref<i32>) -> i32
    gpu.terminator
  }
  %total = memref.load %count[] : memref<i32>
  vector.print %total : i32
  return
}

// -----

// Blocks meet through a counter, so none can end before the last has begun. Barriers pass the order on to their threads.
// CHECK: 3
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c16 = arith.constant 16 : index
  %one = arith.constant 1 : i32
  %four = arith.constant 4 : i32
  %arrived = memref.alloc() : memref<i32>
  %own = memref.alloc() : memref<4x16xindex>
  %mirrored = memref.alloc() : memref<4x16xindex>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c4, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c16, %sy = %c1, %sz = %c1) {
    memref.store %bx, %own[%bx, %tx] : memref<4x16xindex>
    gpu.barrier
    %leads = arith.cmpi eq, %tx, %c0 : index
    scf.if %leads {
      %before = memref.atomic_rmw addi %one, %arrived[] : (i32, memref<i32>) -> i32
      scf.while : () -> () {
        %now = memref.generic_atomic_rmw %arrived[] : memref<i32> {
        ^bb0(%current: i32):
          memref.atomic_yield %current : i32
        }
        %waits = arith.cmpi ult, %now, %four : i32
        scf.condition(%waits)
      } do {
        scf.yield
      }
    }
    gpu.barrier
    %other = arith.subi %c3, %bx : index
    %theirs = memref.load %own[%other, %tx] : memref<4x16xindex>
    memref.store %theirs, %mirrored[%bx, %tx] : memref<4x16xindex>
    gpu.terminator
  }
  %first = memref.load %mirrored[%c0, %c3] : memref<4x16xindex>
  vector.print %first : index
  return
}

// -----

// A kernel that waits for the host lets it go on. What the host writes after the flag is not ordered by it.
func.func @main() {
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %down = arith.constant 0 : i32
  %up = arith.constant 1 : i32
  %flag = memref.alloc() : memref<i32>
  %message = memref.alloc() : memref<i32>
  %done = gpu.launch async blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    scf.while : () -> () {
      %seen = memref.atomic_rmw ori %down, %flag[] : (i32, memref<i32>) -> i32
      %waits = arith.cmpi eq, %seen, %down : i32
      scf.condition(%waits)
    } do {
      scf.yield
    }
    // expected-error @below {{data race on %message: thread 0 of block 0 in gpu.launch %done reads it and the host writes it}}
    %read = memref.load %message[] : memref<i32>
    gpu.terminator
  }
  %was = memref.atomic_rmw assign %up, %flag[] : (i32, memref<i32>) -> i32
  // expected-note @below {{the host writes %message here}}
  memref.store %up, %message[] : memref<i32>
  gpu.wait [%done]
  return
}

// -----

// Threads that spin on a plain load have a race, and not a run without end.
func.func @main() {
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %true = arith.constant true
  %flag = memref.alloc() : memref<i1>
  %done = gpu.launch async blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    scf.while : () -> () {
      // expected-note @below {{reads %flag here}}
      %seen = memref.load %flag[] : memref<i1>
      %waits = arith.xori %seen, %true : i1
      scf.condition(%waits)
    } do {
      scf.yield
    }
    gpu.terminator
  }
  // expected-error @below {{data race on %flag: the host writes it and gpu.launch %done reads it}}
  memref.store %true, %flag[] : memref<i1>
  gpu.wait [%done]
  return
}

// -----

// What a kernel releases on one element is not acquired from another.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %one = arith.constant 1 : i32
  %data = memref.alloc() : memref<64xi32>
  %flags = memref.alloc() : memref<65xi32>
  %done = gpu.launch async blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    // expected-note @below {{writes %data[0] here}}
    memref.store %one, %data[%tx] : memref<64xi32>
    memref.atomic_rmw addi %one, %flags[%tx] : (i32, memref<65xi32>) -> i32
    gpu.terminator
  }
  %other = memref.atomic_rmw addi %one, %flags[%c64] : (i32, memref<65xi32>) -> i32
  // expected-error @below {{data race on %data[0]: the host writes it}}
  memref.store %other, %data[%c0] : memref<64xi32>
  gpu.wait [%done]
  return
}
