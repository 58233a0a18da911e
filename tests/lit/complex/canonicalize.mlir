// RUN: pyasyncopt %s -canonicalize | FileCheck %s

// CHECK-LABEL: @parts(
// CHECK-NEXT: %0 = arith.negf %arg1 : f32
// CHECK-NEXT: return %arg0, %0
func.func @parts(%re: f32, %im: f32) -> (f32, f32) {
  %z = complex.create %re, %im : complex<f32>
  %minus = complex.neg %z : complex<f32>
  %again = complex.neg %minus : complex<f32>
  %0 = complex.re %again : complex<f32>
  %1 = complex.im %minus : complex<f32>
  return %0, %1 : f32, f32
}

// An infinite part makes the other a NaN, and a sum rounds.
// CHECK-LABEL: @only_with_flags(
// CHECK: %0 = complex.mul %arg0, %cst : complex<f32>
// CHECK: %2 = complex.sub %1, %arg1 : complex<f32>
// CHECK-NEXT: return %0, %arg0, %2, %arg0
func.func @only_with_flags(%z: complex<f32>, %w: complex<f32>) -> (complex<f32>, complex<f32>, complex<f32>, complex<f32>) {
  %one = complex.constant [1.0 : f32, 0.0 : f32] : complex<f32>
  %0 = complex.mul %z, %one : complex<f32>
  %1 = complex.mul %z, %one fastmath<nnan,nsz> : complex<f32>
  %sum = complex.add %z, %w : complex<f32>
  %2 = complex.sub %sum, %w : complex<f32>
  %3 = complex.sub %sum, %w fastmath<fast> : complex<f32>
  return %0, %1, %2, %3 : complex<f32>, complex<f32>, complex<f32>, complex<f32>
}
