// RUN: pyasyncopt %s -split-input-file -verify-diagnostics

// expected-error@below {{requires 'value' to be a complex constant, represented as array of two values}}
%0 = complex.constant [1.0 : f32] : complex<f32>

// -----

// expected-error@below {{requires attribute's element types ('f64', 'f32') to match the element type of the op's return type ('f32')}}
%0 = complex.constant [1.0, 2.0 : f32] : complex<f32>

// -----

func.func @narrower(%z: complex<f32>) {
  // expected-error@below {{casting bitwidths do not match}}
  %0 = complex.bitcast %z : complex<f32> to i32
  return
}

// -----

func.func @integers(%z: complex<i32>) {
  // expected-error@below {{must be complex type with floating-point elements, but got 'complex<i32>'}}
  %0 = complex.neg %z : complex<i32>
  return
}
