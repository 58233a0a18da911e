// RUN: pyasyncopt %s -split-input-file -verify-diagnostics -allow-unregistered-dialect

func.func @pure_op_of_symbols(%n: index, %m: memref<?xf32>, %x: f32) {
  affine.for %i = 0 to %n {
    %s = arith.muli %n, %n : index
    %v = affine.load %m[%i + symbol(%s)] : memref<?xf32>
  }
  return
}

// -----

func.func @division_by_a_constant(%n: index, %m: memref<?xf32>, %x: f32) {
  affine.for %i = 0 to %n {
    %c = arith.constant 2 : index
    %s = arith.divsi %n, %c : index
    %v = affine.load %m[symbol(%s)] : memref<?xf32>
  }
  return
}

// -----

func.func @division_that_may_trap(%n: index, %m: memref<?xf32>, %x: f32) {
  affine.for %i = 0 to %n {
    %s = arith.divsi %n, %n : index
    // expected-error@+1 {{operand cannot be used as a symbol}}
    %v = affine.load %m[symbol(%s)] : memref<?xf32>
  }
  return
}

// -----

func.func @size_of_an_outer_buffer(%n: index, %m: memref<?xf32>, %x: f32) {
  affine.for %i = 0 to %n {
    %s = memref.dim %m, %i : memref<?xf32>
    %v = affine.load %m[symbol(%s)] : memref<?xf32>
  }
  return
}

// -----

func.func @size_that_varies(%n: index, %m: memref<?xf32>, %x: f32) {
  affine.for %i = 0 to %n {
    %c = arith.constant 0 : index
    %b = memref.alloc(%i) : memref<?xf32>
    %s = memref.dim %b, %c : memref<?xf32>
    // expected-error@+1 {{operand cannot be used as a symbol}}
    %v = affine.load %m[symbol(%s)] : memref<?xf32>
  }
  return
}

// -----

func.func @induction_variable_as_symbol(%n: index, %m: memref<?xf32>, %x: f32) {
  affine.for %i = 0 to %n {
    // expected-error@+1 {{operand cannot be used as a symbol}}
    %v = affine.load %m[symbol(%i)] : memref<?xf32>
  }
  return
}

// -----

func.func @apply_of_dimensions(%n: index, %m: memref<?xf32>, %x: f32) {
  affine.for %i = 0 to %n {
    %d = affine.apply affine_map<(i) -> (i + 1)>(%i)
    %v = affine.load %m[%d] : memref<?xf32>
  }
  return
}

// -----

func.func @other_arithmetic_on_dimensions(%n: index, %m: memref<?xf32>, %x: f32) {
  affine.for %i = 0 to %n {
    %d = arith.addi %i, %n : index
    // expected-error@+1 {{operand cannot be used as a dimension id}}
    %v = affine.load %m[%d] : memref<?xf32>
  }
  return
}

// -----

func.func @unknown_op(%n: index, %m: memref<?xf32>, %x: f32) {
  affine.for %i = 0 to %n {
    %d = "some.index"() : () -> index
    // expected-error@+1 {{operand cannot be used as a dimension id}}
    %v = affine.load %m[%d] : memref<?xf32>
  }
  return
}

// -----

func.func @dimension_as_symbol_of_apply(%n: index, %m: memref<?xf32>, %x: f32) {
  affine.for %i = 0 to %n {
    // expected-error@+1 {{dimensional operand cannot be used as a symbol}}
    %d = affine.apply affine_map<()[n] -> (n)>()[%i]
  }
  return
}

// -----

func.func @variable_of_another_loop(%n: index, %m: memref<?xf32>, %x: f32) {
  scf.for %i = %n to %n step %n {
    // expected-error@+1 {{operand cannot be used as a dimension id}}
    %v = affine.load %m[%i] : memref<?xf32>
  }
  return
}

// -----

func.func @bound_that_varies(%n: index, %m: memref<?xf32>, %x: f32) {
  affine.for %i = 0 to %n {
    // expected-error@+1 {{operand cannot be used as a symbol}}
    affine.for %j = 0 to %i {}
  }
  return
}

// -----

func.func @looser_rule_of_prefetch(%n: index, %m: memref<?xf32>, %x: f32) {
  affine.for %i = 0 to %n {
    affine.prefetch %m[symbol(%i)], read, locality<0>, data : memref<?xf32>
    %d = arith.addi %i, %n : index
    // expected-error@+1 {{index must be a valid dimension or symbol identifier}}
    affine.prefetch %m[%d], read, locality<0>, data : memref<?xf32>
  }
  return
}

// -----

func.func @launch_is_a_scope(%n: index, %m: memref<?xf32>, %x: f32) {
  affine.for %i = 0 to %n {
    gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %j) in (%k = %n, %l = %n, %o = %n) {
      %v = affine.load %m[symbol(%i) + symbol(%g)] : memref<?xf32>
      gpu.terminator
    }
  }
  return
}
