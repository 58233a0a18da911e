// RUN: pyasyncopt %s | FileCheck %s
// RUN: pyasyncopt %s -mlir-print-op-generic | pyasyncopt | FileCheck %s

// CHECK: #complex.number<:f32 1.000000e+00, -5.000000e-01> : complex<f32>
func.func @rotate(%z: complex<f32>, %angle: f32) -> (f32, i1, i64) attributes {unit = #complex.number<:f32 1.0, -0.5>} {
  // CHECK-NEXT: %cst = complex.constant [0.000000e+00 : f32, 1.000000e+00 : f32] : complex<f32>
  %i = complex.constant [0.0 : f32, 1.0 : f32] : complex<f32>
  // CHECK-NEXT: %0 = complex.create %arg1, %arg1 : complex<f32>
  %both = complex.create %angle, %angle : complex<f32>
  // CHECK-NEXT: %1 = complex.mul %cst, %0 fastmath<nnan,contract> : complex<f32>
  %phase = complex.mul %i, %both fastmath<contract, nnan> : complex<f32>
  // CHECK-NEXT: %2 = complex.exp %1 : complex<f32>
  %turn = complex.exp %phase fastmath<none> : complex<f32>
  // CHECK-NEXT: %3 = complex.abs %2 : complex<f32>
  %length = complex.abs %turn : complex<f32>
  // CHECK-NEXT: %4 = complex.eq %2, %arg0 : complex<f32>
  %is_same = complex.eq %turn, %z : complex<f32>
  // CHECK-NEXT: %5 = complex.bitcast %arg0 : complex<f32> to i64
  %bits = complex.bitcast %z : complex<f32> to i64
  return %length, %is_same, %bits : f32, i1, i64
}
