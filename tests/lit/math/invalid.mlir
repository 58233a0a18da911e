// RUN: pyasyncopt %s -split-input-file -verify-diagnostics

func.func @integer_operand(%a: i32) {
  // expected-error@+1 {{operand #0 must be floating-point-like, but got 'i32'}}
  %0 = math.sqrt %a : i32
  return
}

// -----

func.func @float_operand(%x: f32) {
  // expected-error@+1 {{operand #0 must be signless-integer-like, but got 'f32'}}
  %0 = math.ctpop %x : f32
  return
}

// -----

func.func @scalar_exponent(%v: vector<2xf32>, %n: i32) {
  // expected-error@+1 {{requires the same shape for all operands and results}}
  %0 = math.fpowi %v, %n : vector<2xf32>, i32
  return
}

// -----

func.func @mixed_results(%x: f32) {
  // expected-error@+1 {{failed to verify that all of {operand, sin, cos} have same type}}
  %0:2 = "math.sincos"(%x) : (f32) -> (f32, f64)
  return
}
