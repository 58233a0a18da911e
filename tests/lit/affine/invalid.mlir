// RUN: pyasyncopt %s -split-input-file -verify-diagnostics -allow-unregistered-dialect

func.func @missing_input(%n: index, %m: memref<?xf32>, %x: f32) {
  // expected-error@+1 {{dimension or symbol index mismatch}}
  %0 = affine.apply affine_map<(i, j) -> (i)>(%n)
  return
}

// -----

func.func @two_results(%n: index, %m: memref<?xf32>, %x: f32) {
  // expected-error@+1 {{mapping must produce one value}}
  %0 = "affine.apply"(%n) <{map = affine_map<(i) -> (i, i)>}> : (index) -> index
  return
}

// -----

func.func @least_of_nothing(%n: index, %m: memref<?xf32>, %x: f32) {
  // expected-error@+1 {{affine map expect at least one result}}
  %0 = affine.min affine_map<() -> ()>()
  return
}

// -----

func.func @extra_input(%n: index, %m: memref<?xf32>, %x: f32) {
  // expected-error@+1 {{operand count and affine map dimension and symbol count must match}}
  %0 = affine.max affine_map<() -> (1)>(%n)
  return
}

// -----

func.func @bound_without_min(%n: index, %m: memref<?xf32>, %x: f32) {
  // expected-error@+1 {{upper loop bound affine map with multiple results requires 'min' prefix}}
  affine.for %i = 0 to affine_map<() -> (1, 2)>() {}
  return
}

// -----

func.func @negative_step(%n: index, %m: memref<?xf32>, %x: f32) {
  // expected-error@+1 {{expected step to be representable as a positive signed integer}}
  affine.for %i = 0 to 4 step -1 {}
  return
}

// -----

func.func @carried_without_type(%n: index, %m: memref<?xf32>, %x: f32) {
  // expected-error@+1 {{mismatch between the number of loop-carried values and results}}
  %0 = affine.for %i = 0 to 4 iter_args(%a = %x, %b = %x) -> f32 {}
  return
}

// -----

func.func @wrong_yield(%n: index, %m: memref<?xf32>, %x: f32) {
  %0 = affine.for %i = 0 to 4 iter_args(%a = %x) -> f32 {
    // expected-error@+1 {{types mismatch between yield op and its parent}}
    affine.yield %i : index
  }
  return
}

// -----

func.func @stray_yield(%n: index, %m: memref<?xf32>, %x: f32) {
  scf.execute_region {
    // expected-error@+1 {{only terminates affine.if/for/parallel regions}}
    affine.yield
  }
  return
}

// -----

func.func @set_without_symbol(%n: index, %m: memref<?xf32>, %x: f32) {
  // expected-error@+1 {{symbol operand count and integer set symbol count must match}}
  affine.if affine_set<()[n] : (n >= 0)>() {}
  return
}

// -----

func.func @fewer_bounds_than_loops(%n: index, %m: memref<?xf32>, %x: f32) {
  // expected-error@+1 {{must all match}}
  affine.parallel (%i, %j) = (0) to (4, 4) {}
  return
}

// -----

func.func @variable_step(%n: index, %m: memref<?xf32>, %x: f32) {
  // expected-error@+1 {{steps must be constant integers}}
  affine.parallel (%i) = (0) to (4) step (%n) {}
  return
}

// -----

func.func @integer_sum_of_floats(%n: index, %m: memref<?xf32>, %x: f32) {
  // expected-error@+1 {{result type cannot match reduction attribute}}
  %0 = affine.parallel (%i) = (0) to (4) reduce ("addi") -> f32 {
    affine.yield %x : f32
  }
  return
}

// -----

func.func @wrong_rank(%n: index, %m: memref<?xf32>, %x: f32) {
  // expected-error@+1 {{affine map num results must equal memref rank}}
  %0 = affine.load %m[0, 0] : memref<?xf32>
  return
}

// -----

func.func @wrong_lanes(%n: index, %m: memref<?xf32>, %x: f32) {
  // expected-error@+1 {{requires memref and vector types of the same elemental type}}
  %0 = affine.vector_load %m[0] : memref<?xf32>, vector<4xi8>
  return
}

// -----

func.func @unknown_cache(%n: index, %m: memref<?xf32>, %x: f32) {
  // expected-error@+1 {{cache type has to be 'data' or 'instr'}}
  affine.prefetch %m[0], read, locality<1>, disk : memref<?xf32>
  return
}

// -----

func.func @half_a_stride(%n: index, %m: memref<?xf32>, %x: f32) {
  // expected-error@+1 {{expected two stride related operands}}
  affine.dma_start %m[0], %m[0], %m[0], %n, %n : memref<?xf32>, memref<?xf32>, memref<?xf32>
  return
}

// -----

func.func @transfer_without_maps(%n: index, %m: memref<?xf32>, %x: f32) {
  // expected-error@+1 {{requires an affine map attribute named 'src_map'}}
  "affine.dma_start"(%m) : (memref<?xf32>) -> ()
  return
}

// -----

func.func @empty_dimension(%n: index, %m: memref<?xf32>, %x: f32) {
  // expected-error@+1 {{no basis element may be statically non-positive}}
  %0:2 = affine.delinearize_index %n into (2, 0) : index, index
  return
}

// -----

func.func @basis_too_long(%n: index, %m: memref<?xf32>, %x: f32) {
  // expected-error@+1 {{should be passed a basis element for each index except possibly the first}}
  %0 = affine.linearize_index [%n] by (2, 2) : index
  return
}
