// RUN: pyasyncopt %s -canonicalize | FileCheck %s

// CHECK-LABEL: @library_functions(
// CHECK-NEXT: %cst = arith.constant 2.000000e+00 : f32
// CHECK-NEXT: %cst_0 = arith.constant 2.560000e+02 : f32
// CHECK-NEXT: %cst_1 = arith.constant 1.600000e+01 : f32
// CHECK-NEXT: return %cst, %cst_0, %cst_1 : f32, f32, f32
func.func @library_functions() -> (f32, f32, f32) {
  %x = arith.constant 4.0 : f32
  %0 = math.sqrt %x : f32
  %1 = math.powf %x, %x : f32
  %2 = math.exp2 %x : f32
  return %0, %1, %2 : f32, f32, f32
}

// CHECK-LABEL: @elements(
// CHECK-NEXT: %cst = arith.constant dense<[-1.000000e+00, 3.000000e+00]> : vector<2xf64>
// CHECK-NEXT: return %cst : vector<2xf64>
func.func @elements() -> vector<2xf64> {
  %v = arith.constant dense<[0.5, 8.0]> : vector<2xf64>
  %0 = math.log2 %v : vector<2xf64>
  return %0 : vector<2xf64>
}

// CHECK-LABEL: @rounding(
// CHECK-NEXT: %cst = arith.constant -3.000000e+00 : f64
// CHECK-NEXT: %cst_0 = arith.constant -2.000000e+00 : f64
// CHECK-NEXT: %cst_1 = arith.constant -0.000000e+00 : f16
// CHECK-NEXT: %cst_2 = arith.constant -1.000000e+00 : f16
// CHECK-NEXT: return %cst, %cst_0, %cst_1, %cst_2 : f64, f64, f16, f16
func.func @rounding() -> (f64, f64, f16, f16) {
  %x = arith.constant -2.5 : f64
  %y = arith.constant -0.5 : f16
  %0 = math.round %x : f64
  %1 = math.roundeven %x : f64
  %2 = math.ceil %y : f16
  %3 = math.floor %y : f16
  return %0, %1, %2, %3 : f64, f64, f16, f16
}

// CHECK-LABEL: @negative_or_narrow_operands_stay(
// CHECK-NEXT: %cst = arith.constant -1.000000e+00 : f32
// CHECK-NEXT: %cst_0 = arith.constant 1.000000e+00 : f16
// CHECK-NEXT: %0 = math.log %cst : f32
// CHECK-NEXT: %1 = math.exp %cst_0 : f16
// CHECK-NEXT: return %0, %1 : f32, f16
func.func @negative_or_narrow_operands_stay() -> (f32, f16) {
  %x = arith.constant -1.0 : f32
  %y = arith.constant 1.0 : f16
  %0 = math.log %x : f32
  %1 = math.exp %y : f16
  return %0, %1 : f32, f16
}

// CHECK-LABEL: @classes(
// CHECK-NEXT: %false = arith.constant false
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: return %false, %true : i1, i1
func.func @classes() -> (i1, i1) {
  %tiny = arith.constant 0x00000001 : f32
  %0 = math.isnormal %tiny : f32
  %1 = math.isfinite %tiny : f32
  return %0, %1 : i1, i1
}

// CHECK-LABEL: @bits(
// CHECK-NEXT: %c10_i16 = arith.constant 10 : i16
// CHECK-NEXT: %c3_i16 = arith.constant 3 : i16
// CHECK-NEXT: %c2_i16 = arith.constant 2 : i16
// CHECK-NEXT: return %c10_i16, %c3_i16, %c2_i16 : i16, i16, i16
func.func @bits() -> (i16, i16, i16) {
  %a = arith.constant 40 : i16
  %0 = math.ctlz %a : i16
  %1 = math.cttz %a : i16
  %2 = math.ctpop %a : i16
  return %0, %1, %2 : i16, i16, i16
}

// CHECK-LABEL: @powers(
// CHECK-NEXT: %c0_i8 = arith.constant 0 : i8
// CHECK-NEXT: %c-3_i8 = arith.constant -3 : i8
// CHECK-NEXT: %c117_i8 = arith.constant 117 : i8
// CHECK-NEXT: %0 = math.ipowi %c0_i8, %c-3_i8 : i8
// CHECK-NEXT: return %c117_i8, %0 : i8, i8
func.func @powers() -> (i8, i8) {
  %zero = arith.constant 0 : i8
  %a = arith.constant 7 : i8
  %b = arith.constant -3 : i8
  %0 = math.ipowi %b, %a : i8
  %1 = math.ipowi %zero, %b : i8
  return %0, %1 : i8, i8
}

// CHECK-LABEL: @angle_of_the_origin(
// CHECK-NEXT: arith.constant dense<[0.000000e+00, 0.785398185]> : vector<2xf32>
// CHECK-NEXT: arith.constant -3.14159274 : f32
// CHECK-NEXT: return
func.func @angle_of_the_origin() -> (vector<2xf32>, f32) {
  %points = arith.constant dense<[0.0, 1.0]> : vector<2xf32>
  %zero = arith.constant -0.0 : f32
  %angles = math.atan2 %points, %points : vector<2xf32>
  %angle = math.atan2 %zero, %zero : f32
  return %angles, %angle : vector<2xf32>, f32
}
