// RUN: pyasyncopt %s -split-input-file -run -verify-diagnostics | filecheck %s --match-full-lines

// Iterations are unordered.
func.func @main() {
  %cells = memref.alloc() : memref<65xindex>
  affine.parallel (%i) = (0) to (64) {
    // expected-error @below {{data race on %cells[1]: iteration 1 of the affine.parallel on line 6 writes it and iteration 0 reads it}}
    affine.store %i, %cells[%i] : memref<65xindex>
    // expected-note @below {{nothing orders the iterations of a parallel loop}}
    %next = affine.load %cells[%i + 1] : memref<65xindex>
  }
  return
}

// -----

// Equal stores are worth a warning, once.
// CHECK: 7
func.func @main() {
  %seven = arith.constant 7 : i32
  %found = memref.alloc() : memref<i32>
  scf.forall (%i, %j) in (40, 3) {
    // expected-warning @below {{unordered stores to %found: iteration (0, 1)}}
    memref.store %seven, %found[] : memref<i32>
  }
  %value = memref.load %found[] : memref<i32>
  vector.print %value : i32
  return
}

// -----

// The inner loop is fine in each of its runs, but those are unordered too.
func.func @main() {
  %cells = memref.alloc() : memref<64xindex>
  affine.parallel (%i) = (0) to (2) {
    affine.parallel (%j) = (0) to (64) {
      // expected-error @+2 {{data race on %cells[0]: iteration 1 of}}
      // expected-note @below {{iteration 0 writes %cells[0] here}}
      affine.store %i, %cells[%j] : memref<64xindex>
    }
  }
  return
}

// -----

// What an iteration starts and waits for is still that iteration's.
func.func @main() {
  %row = gpu.alloc () : memref<4xindex>
  scf.forall (%i) in (2) {
    // expected-error @+2 {{data race on %row[0]: iteration 1 of}}
    // expected-note @below {{iteration 0 writes}}
    gpu.memset %row, %i : memref<4xindex>, index
  }
  return
}

// -----

// A fault in one of many lanes is found as if they ran in order.
func.func @main() {
  %cells = memref.alloc() : memref<99999xindex>
  affine.parallel (%i) = (0) to (100000) {
    // expected-error @below {{out-of-bounds access: %cells[99999] is out of bounds for the size 99999}}
    affine.store %i, %cells[%i] : memref<99999xindex>
  }
  return
}

// -----

// An iteration's stack ends with it.
func.func @main() {
  %kept = memref.alloc() : memref<2xmemref<i32>>
  // expected-note @below {{at the end of its scope}}
  scf.forall (%i) in (2) {
    %own = memref.alloca() : memref<i32>
    memref.store %own, %kept[%i] : memref<2xmemref<i32>>
  }
  %first = affine.load %kept[0] : memref<2xmemref<i32>>
  // expected-error @below {{use after free of %own}}
  %value = memref.load %first[] : memref<i32>
  return
}

// -----

// Sums keep the order of the iterations: each one is lost on the first.
// CHECK: 1.67772e+07
func.func @main() {
  %large = arith.constant 16777216.0 : f32
  %one = arith.constant 1.0 : f32
  %c0 = arith.constant 0 : index
  %sum = affine.parallel (%i) = (0) to (100000) reduce ("addf") -> f32 {
    %is_first = arith.cmpi eq, %i, %c0 : index
    %term = arith.select %is_first, %large, %one : f32
    affine.yield %term : f32
  }
  vector.print %sum : f32
  return
}

// -----

// On tensors, each iteration gives a part of the result.
// CHECK: ( 0, 0, 1, 1, 2, 2, 9 )
func.func @main() {
  %nines = arith.constant dense<9> : tensor<7xindex>
  %result = scf.forall (%i) in (3) shared_outs(%out = %nines) -> tensor<7xindex> {
    %pair = tensor.splat %i : tensor<2xindex>
    %at = affine.apply affine_map<(i) -> (2 * i)>(%i)
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %pair into %out[%at] [2] [1] : tensor<2xindex> into tensor<7xindex>
    }
  }
  %c0 = arith.constant 0 : index
  %all = vector.transfer_read %result[%c0], %c0 : tensor<7xindex>, vector<7xindex>
  vector.print %all : vector<7xindex>
  return
}
