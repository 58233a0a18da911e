// RUN: pyasyncopt %s -split-input-file -allow-unregistered-dialect -run -verify-diagnostics

func.func @main() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %grid = memref.alloc() : memref<2x3xf32>
  // expected-error @below {{out-of-bounds access: %grid[0, 3] is out of bounds for the size 2x3}}
  %value = memref.load %grid[%c0, %c3] : memref<2x3xf32>
  return
}

// -----

// A subview may reach past its source, as long as that part is not touched.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %grid = memref.alloc() : memref<2x3xf32>
  %tile = memref.subview %grid[0, %c2] [1, 2] [1, 1] : memref<2x3xf32> to memref<2xf32, strided<[1], offset: ?>>
  %inside = memref.load %tile[%c0] : memref<2xf32, strided<[1], offset: ?>>
  // expected-error @below {{%tile[1] is out of bounds of the memref that it is a subview of}}
  %outside = memref.load %tile[%c1] : memref<2xf32, strided<[1], offset: ?>>
  return
}

// -----

func.func @main() {
  %c4 = arith.constant 4 : index
  %short = memref.alloc() : memref<4xf32>
  %long = memref.reinterpret_cast %short to offset: [0], sizes: [8], strides: [1] : memref<4xf32> to memref<8xf32>
  // expected-error @below {{the view reaches out of bounds of %short, whose size is 4}}
  %value = memref.load %long[%c4] : memref<8xf32>
  return
}

// -----

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c2, %sz = %c1) {
    %divisor = arith.subi %ty, %c1 : index
    // expected-error @below {{division by zero (in thread (0, 1, 0) of block 0 in the gpu.launch}}
    %quotient = arith.divui %c2, %divisor : index
    gpu.terminator
  }
  return
}

// -----

func.func @main() {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %comes = arith.cmpi ne, %tx, %c1 : index
    scf.if %comes {
      // expected-error @below {{only 3 of 4 threads reach this gpu.barrier; thread 1 of block 0}}
      gpu.barrier
    }
    gpu.terminator
  }
  return
}

// -----

// An assertion in a function that a task calls ends the run.
func.func @check(%holds: i1) {
  // expected-error @below {{assertion failed: too hot (in task %checker, in the call on line}}
  cf.assert %holds, "too hot"
  return
}

func.func @main() {
  %checker = async.execute {
    %false = arith.constant false
    func.call @check(%false) : (i1) -> ()
    async.yield
  }
  return
}

// -----

// An op that cannot run is an error only where it is reached.
func.func @main() {
  %false = arith.constant false
  scf.if %false {
    "other.skipped"() : () -> ()
  }
  // expected-error @below {{cannot run 'other.reached'}}
  "other.reached"() : () -> ()
  return
}

// -----

func.func private @elsewhere()

func.func @main() {
  // expected-error @below {{cannot run @elsewhere: it has no body}}
  call @elsewhere() : () -> ()
  return
}

// -----

func.func @main() {
  // expected-error @below {{runaway recursion}}
  call @main() : () -> ()
  return
}

// -----

func.func @main() {
  // expected-error @below {{allocation of 1000000000000 elements is past the limit of 268435456}}
  %huge = memref.alloc() : memref<1000000x1000000xf32>
  return
}

// -----

func.func @main() {
  // expected-error @below {{size 1000000x1000000 is past the limit of 268435456 elements}}
  %huge = arith.constant dense<0> : vector<1000000x1000000xi8>
  return
}

// -----

memref.global "private" constant @fixed : memref<i32> = dense<1>

func.func @main() {
  %fixed = memref.get_global @fixed : memref<i32>
  %value = memref.load %fixed[] : memref<i32>
  // expected-error @below {{write to the constant @fixed}}
  memref.store %value, %fixed[] : memref<i32>
  return
}

// -----

func.func @main() {
  %poison = ub.poison : memref<i32>
  // expected-error @below {{use of a value that is poison}}
  %value = memref.load %poison[] : memref<i32>
  return
}

// -----

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %step = arith.subi %c1, %c1 : index
  // expected-error @below {{the step of this loop is 0, and has to be positive}}
  scf.for %i = %c0 to %c1 step %step {
  }
  return
}

// -----

// expected-error @below {{argument 0 (%argument) of @main is a 'memref<?xi32>', but has no -arg to give its shape}}
func.func @main(%argument: memref<?xi32>) {
  return
}

// -----

// expected-error @+1 {{the entry function's result is in the error state, from the cf.assert on line}}
async.func @main() -> !async.token {
  %false = arith.constant false
  cf.assert %false, "unheard"
  return
}

// -----

func.func @main() {
  %c1 = arith.constant 1 : index
  %c40 = arith.constant 40 : index
  %c38 = arith.constant 38 : index
  %one = arith.constant 1 : i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c40, %sy = %c1, %sz = %c1) {
    %takes_part = arith.cmpi ult, %tx, %c38 : index
    scf.if %takes_part {
      // expected-error @+1 {{divergent barrier: only 6 of 8 threads reach this gpu.subgroup_reduce; thread 38}}
      %sum = gpu.subgroup_reduce add %one uniform : (i32) -> i32
    }
    gpu.barrier
    gpu.terminator
  }
  return
}

// -----

func.func @main() {
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %row = memref.alloc(%c4) : memref<?xf32>
  // expected-error @+1 {{invalid view: a memref of size 3x2 cannot have exactly the elements of %row}}
  %matrix = memref.expand_shape %row [[0, 1]] output_shape [%c3, 2] : memref<?xf32> into memref<?x2xf32>
  return
}

// -----

// The tile wraps into the next row, and so does a part of it.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %matrix = memref.alloc() : memref<4x4xf32>
  %tile = memref.subview %matrix[0, %c3] [1, 2] [1, 1] : memref<4x4xf32> to memref<2xf32, strided<[1], offset: ?>>
  %part = memref.subview %tile[1] [1] [1]
      : memref<2xf32, strided<[1], offset: ?>> to memref<1xf32, strided<[1], offset: ?>>
  // expected-error @+1 {{out-of-bounds access: %part[0]}}
  %element = memref.load %part[%c0] : memref<1xf32, strided<[1], offset: ?>>
  return
}

// -----

// No leak: the value keeps the token's reference.
func.func @main() {
  %token = async.runtime.create : !async.token
  %box = async.runtime.create : !async.value<!async.token>
  async.runtime.store %token, %box : !async.value<!async.token>
  async.runtime.set_available %token : !async.token
  async.runtime.set_available %box : !async.value<!async.token>
  async.runtime.drop_ref %box {count = 1 : i64} : !async.value<!async.token>
  return
}

// -----

func.func @fork(%cell: memref<i1>, %again: i1) {
  %false = arith.constant false
  %task = async.execute {
    scf.if %again {
      func.call @fork(%cell, %false) : (memref<i1>, i1) -> ()
    }
    // expected-error @+2 {{data race}}
    // expected-note @+1 {{awaiting the inner instance of %task in the outer one first}}
    memref.store %false, %cell[] : memref<i1>
    async.yield
  }
  return
}

func.func @main() {
  %true = arith.constant true
  %cell = memref.alloc() : memref<i1>
  call @fork(%cell, %true) : (memref<i1>, i1) -> ()
  return
}

// -----

// A small function that is called in a loop runs as part of its caller, which does not show.
func.func @reciprocal(%x: index) -> index {
  %c1 = arith.constant 1 : index
  // expected-error-re @below {{division by zero (in the call on line {{[0-9]+}})}}
  %y = arith.divsi %c1, %x : index
  return %y : index
}
func.func @main() {
  affine.for %i = -500 to 1 {
    %unused = func.call @reciprocal(%i) : (index) -> index
  }
  return
}
