// RUN: pyasyncopt %s -canonicalize | FileCheck %s

// CHECK-LABEL: @rounds_to_each_type(
// CHECK-NEXT: %cst = arith.constant 1.000980e-02 : bf16
// CHECK-NEXT: %cst_0 = arith.constant 0.0100000007 : f32
// CHECK-NEXT: %cst_1 = arith.constant 0x3FF847AE147AE147B851EB851EB85200 : f128
// CHECK-NEXT: return %cst, %cst_0, %cst_1 : bf16, f32, f128
func.func @rounds_to_each_type() -> (bf16, f32, f128) {
  %a = arith.constant 0.1 : bf16
  %b = arith.constant 0.1 : f32
  %c = arith.constant 0.1 : f128
  %0 = arith.mulf %a, %a : bf16
  %1 = arith.mulf %b, %b : f32
  %2 = arith.mulf %c, %c : f128
  return %0, %1, %2 : bf16, f32, f128
}

// CHECK-LABEL: @special_values(
// CHECK-NEXT: %cst = arith.constant 0xFF800000 : f32
// CHECK-NEXT: %cst_0 = arith.constant 0x7FC00000 : f32
// CHECK-NEXT: %cst_1 = arith.constant -0.000000e+00 : f32
// CHECK-NEXT: return %cst, %cst_0, %cst_1 : f32, f32, f32
func.func @special_values() -> (f32, f32, f32) {
  %zero = arith.constant 0.0 : f32
  %x = arith.constant -2.0 : f32
  %0 = arith.divf %x, %zero : f32
  %1 = arith.divf %zero, %zero : f32
  %2 = arith.remf %x, %x : f32
  return %0, %1, %2 : f32, f32, f32
}

// CHECK-LABEL: @sign_of_zero(
// CHECK-NEXT: %cst = arith.constant 0.000000e+00 : f32
// CHECK-NEXT: %0 = arith.addf %arg0, %cst : f32
// CHECK-NEXT: return %0, %arg0, %arg0 : f32, f32, f32
func.func @sign_of_zero(%x: f32) -> (f32, f32, f32) {
  %plus = arith.constant 0.0 : f32
  %minus = arith.constant -0.0 : f32
  %0 = arith.addf %x, %plus : f32
  %1 = arith.addf %x, %minus : f32
  %2 = arith.subf %x, %plus : f32
  return %0, %1, %2 : f32, f32, f32
}

// CHECK-LABEL: @product_with_zero_needs_flags(
// CHECK-NEXT: %cst = arith.constant 0.000000e+00 : f32
// CHECK-NEXT: %0 = arith.mulf %arg0, %cst fastmath<nnan> : f32
// CHECK-NEXT: return %0, %cst : f32, f32
func.func @product_with_zero_needs_flags(%x: f32) -> (f32, f32) {
  %zero = arith.constant 0.0 : f32
  %0 = arith.mulf %x, %zero fastmath<nnan> : f32
  %1 = arith.mulf %x, %zero fastmath<nnan,nsz> : f32
  return %0, %1 : f32, f32
}

// CHECK-LABEL: @nan_operand(
// CHECK-NEXT: %cst = arith.constant 0x7FC00000 : f32
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: return %arg0, %cst, %true : f32, f32, i1
func.func @nan_operand(%x: f32) -> (f32, f32, i1) {
  %nan = arith.constant 0x7FC00000 : f32
  %one = arith.constant 1.0 : f32
  %0 = arith.maxnumf %x, %nan : f32
  %1 = arith.maximumf %one, %nan : f32
  %2 = arith.cmpf ult, %x, %nan : f32
  return %0, %1, %2 : f32, f32, i1
}

// CHECK-LABEL: @negations_cancel(
// CHECK-NEXT: %0 = arith.divf %arg0, %arg1 fastmath<arcp> : f32
// CHECK-NEXT: return %0, %arg0 : f32, f32
func.func @negations_cancel(%x: f32, %y: f32) -> (f32, f32) {
  %0 = arith.negf %x : f32
  %1 = arith.negf %y : f32
  %2 = arith.divf %0, %1 fastmath<arcp> : f32
  %3 = arith.negf %0 : f32
  return %2, %3 : f32, f32
}
