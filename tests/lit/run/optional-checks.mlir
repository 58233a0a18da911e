// RUN: pyasyncopt %s -split-input-file -run -checks=uninitialized,memory-space,leak -verify-diagnostics
// RUN: pyasyncopt %s -split-input-file -run
// RUN: not pyasyncopt %s -split-input-file -run -checks=leaks 2>&1 | filecheck %s
// CHECK: there is no check 'leaks'; there are uninitialized, memory-space, leak

// A copy of what has no value is no fault, but gives no value either.
func.func @main() {
  %one = arith.constant 1 : i32
  %half = memref.alloca() : memref<2xi32>
  // expected-note @below {{%copy is allocated here}}
  %copy = memref.alloca() : memref<2xi32>
  affine.store %one, %half[0] : memref<2xi32>
  memref.copy %half, %copy : memref<2xi32> to memref<2xi32>
  %first = affine.load %copy[0] : memref<2xi32>
  // expected-error @below {{uninitialized read: the host reads %copy[1], which nothing has written}}
  %second = affine.load %copy[1] : memref<2xi32>
  return
}

// -----

func.func @main() {
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  // expected-note @below {{%host is allocated here}}
  %host = memref.alloca() : memref<64xindex>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    // expected-error @below {{writes %host, which is host memory that is not registered}}
    memref.store %tx, %host[%tx] : memref<64xindex>
    gpu.terminator
  }
  return
}

// -----

func.func @main() {
  // expected-note @below {{%host is allocated here}}
  %host = memref.alloc() : memref<4xf32>
  // expected-error @below {{wrong memory space: gpu.dealloc frees %host, which is host memory}}
  gpu.dealloc %host : memref<4xf32>
  return
}

// -----

// What is returned is the caller's to free.
func.func @main() -> memref<4xf32> {
  // expected-error @below {{leaked buffer: nothing frees %lost}}
  %lost = gpu.alloc () : memref<4xf32>
  %given = memref.alloc() : memref<4xf32>
  return %given : memref<4xf32>
}
