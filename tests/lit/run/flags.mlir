// RUN: pyasyncopt %s -split-input-file -run -verify-diagnostics | filecheck %s --match-full-lines

// A flag releases what its thread has done, and what a barrier has put before that.
// CHECK: 1
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %flag = memref.alloc() : memref<i32>
  %data = memref.alloc() : memref<64xi32>
  %done = gpu.launch async blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    memref.store %one, %data[%tx] : memref<64xi32>
    gpu.barrier
    %is_first = arith.cmpi eq, %tx, %c0 : index
    scf.if %is_first {
      %old = memref.atomic_rmw addi %one, %flag[] : (i32, memref<i32>) -> i32
    }
    gpu.terminator
  }
  scf.while : () -> () {
    %seen = memref.atomic_rmw addi %zero, %flag[] : (i32, memref<i32>) -> i32
    %is_early = arith.cmpi eq, %seen, %zero : i32
    scf.condition(%is_early)
  } do {
    scf.yield
  }
  %value = memref.load %data[%c1] : memref<64xi32>
  vector.print %value : i32
  gpu.wait [%done]
  return
}

// -----

// Without the barrier it says nothing of the other threads, even of those that ran earlier.
func.func @main() {
  %c1 = arith.constant 1 : index
  %c63 = arith.constant 63 : index
  %c64 = arith.constant 64 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %flag = memref.alloc() : memref<i32>
  %data = memref.alloc() : memref<64xi32>
  %done = gpu.launch async blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    // expected-note @below {{writes %data[1] here}}
    memref.store %one, %data[%tx] : memref<64xi32>
    %is_last = arith.cmpi eq, %tx, %c63 : index
    scf.if %is_last {
      %old = memref.atomic_rmw addi %one, %flag[] : (i32, memref<i32>) -> i32
    }
    gpu.terminator
  }
  %seen = memref.atomic_rmw addi %zero, %flag[] : (i32, memref<i32>) -> i32
  // expected-error @below {{data race on %data[1]}}
  %value = memref.load %data[%c1] : memref<64xi32>
  gpu.wait [%done]
  return
}

// -----

// Nor does it cover what comes after it, in a launch of any size.
func.func @main() {
  %c1 = arith.constant 1 : index
  %c256 = arith.constant 256 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %flag = memref.alloc() : memref<i32>
  %data = memref.alloc() : memref<65536xi32>
  %done = gpu.launch async blocks(%bx, %by, %bz) in (%gx = %c256, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c256, %sy = %c1, %sz = %c1) {
    %id = gpu.global_id x
    %old = memref.atomic_rmw addi %one, %flag[] : (i32, memref<i32>) -> i32
    // expected-note @below {{writes %data[1] here}}
    memref.store %one, %data[%id] : memref<65536xi32>
    gpu.terminator
  }
  %seen = memref.atomic_rmw addi %zero, %flag[] : (i32, memref<i32>) -> i32
  // expected-error @below {{data race on %data[1]}}
  %value = memref.load %data[%c1] : memref<65536xi32>
  gpu.wait [%done]
  return
}
