// RUN: pyasyncopt %s -split-input-file -run -verify-diagnostics

// What ops promise of allocations, views, launches and barriers is checked.
func.func @main() {
  %zero = arith.constant 0 : i8
  %start = gpu.wait async
  // expected-note @below {{adding %made to the dependencies of %set would order the two}}
  %buffer, %made = gpu.alloc async [%start] () : memref<4xi8>
  // expected-error @below {{use before allocation of %buffer: gpu.memset %set writes it}}
  %set = gpu.memset async [%start] %buffer, %zero : memref<4xi8>, i8
  return
}

// -----

func.func @main() {
  %c2 = arith.constant 2 : index
  %all = memref.alloc() : memref<8xf32>
  %even = memref.subview %all[0] [4] [%c2] : memref<8xf32> to memref<4xf32, strided<[?]>>
  // expected-error @below {{invalid view: a memref of the strides [2] is not a 'memref<4xf32>'}}
  %dense = memref.cast %even : memref<4xf32, strided<[?]>> to memref<4xf32>
  return
}

// -----

func.func @main() {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c3, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %fine = gpu.grid_dim x upper_bound 3
    // expected-error @below {{launch bounds: the upper bound is 2, but the launch has 3}}
    %block = gpu.block_id x upper_bound 2
    gpu.terminator
  }
  return
}

// -----

func.func @wait() {
  // expected-error @below {{divergent barrier: only 1 of 2 threads reach this gpu.barrier; thread 1 of block 0 in the gpu.launch on line 50 reaches it through another call}}
  gpu.barrier
  return
}
func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    %is_second = arith.cmpi eq, %tx, %c1 : index
    scf.if %is_second {
      func.call @wait() : () -> ()
    } else {
      func.call @wait() : () -> ()
    }
    gpu.terminator
  }
  return
}

// -----

// A view past its source is a fault even if nothing touches it.
func.func @main() {
  %c8 = arith.constant 8 : index
  %bytes = memref.alloc() : memref<16xi8>
  // expected-error @below {{invalid view: the bytes from 8 to 24 are not all in %bytes, which has 16}}
  %floats = memref.view %bytes[%c8][] : memref<16xi8> to memref<4xf32>
  return
}
