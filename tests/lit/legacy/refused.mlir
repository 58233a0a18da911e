// RUN: pyasyncopt %s -split-input-file -verify-diagnostics
// RUN: pyasyncopt %s -split-input-file -verify-diagnostics -allow-unregistered-dialect

func @group() {
  // expected-error @below {{'async.create_group' without a size is the syntax of MLIR 12, and has no single meaning}}
  %group = async.create_group
  async.await_all %group
  return
}

// -----

func @generic_group() {
  // expected-error @below {{'async.create_group' without a size}}
  %group = "async.create_group"() : () -> !async.group
  return
}

// -----

func.func @float_maximum(%x: f32) {
  // expected-error @below {{the old reduction 'max' has no single meaning for floats: write 'maximumf' if a NaN}}
  %0 = gpu.all_reduce max %x {} : (f32) -> f32
  return
}

// -----

func.func @generic_float_minimum(%x: f32) {
  // expected-error @below {{the old reduction 'min' has no single meaning for floats}}
  %0 = "gpu.all_reduce"(%x) ({}) {op = #gpu<all_reduce_op min>} : (f32) -> f32
  return
}

// -----

func.func @two_dynamic_sizes(%m: memref<?xf32>) {
  // expected-error @below {{has no single meaning: dimension 0 expands to several dynamic sizes}}
  %0 = memref.expand_shape %m [[0, 1]] : memref<?xf32> into memref<?x?xf32>
  return
}

// -----

// In an old file, a slip in an old form is reported as that.
func @old_slip(%x: i32) {
  // expected-error @below {{expected ','}}
  %0 = addi %x : i32
  return
}

// -----

// Elsewhere today's error stands.
func.func @new_slip(%x: i32) {
  // expected-error @below {{custom op 'addi' is unknown}}
  %0 = addi %x : i32
  return
}

// -----

module {
  // expected-error @below {{custom op 'return' is unknown}}
  return
}

// -----

// expected-error @below {{symbol declaration cannot have public visibility}}
func.func @public_declaration(i32)

// -----

// expected-error @below {{attribute 'dimension' failed to satisfy constraint}}
%0 = "gpu.thread_id"() {dimension = "w"} : () -> index

// -----

func.func @lane_of_a_matrix(%v: vector<2x2xf32>, %i: i32) {
  // expected-error @below {{custom op 'vector.extractelement' is unknown}}
  // expected-note @below {{earlier releases had it, but not in this form: 'vector.extractelement' op expected a position}}
  %x = vector.extractelement %v[%i : i32] : vector<2x2xf32>
  return
}
