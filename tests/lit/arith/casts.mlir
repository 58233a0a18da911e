// RUN: pyasyncopt %s -canonicalize | FileCheck %s

// CHECK-LABEL: @integer_constants(
// CHECK-NEXT: %c254_i16 = arith.constant 254 : i16
// CHECK-NEXT: %c-2 = arith.constant -2 : index
// CHECK-NEXT: %cst = arith.constant 2.540000e+02 : f16
// CHECK-NEXT: %false = arith.constant false
// CHECK-NEXT: return %c254_i16, %c-2, %cst, %false : i16, index, f16, i1
func.func @integer_constants() -> (i16, index, f16, i1) {
  %a = arith.constant -2 : i8
  %0 = arith.extui %a : i8 to i16
  %1 = arith.index_cast %a : i8 to index
  %2 = arith.uitofp %a : i8 to f16
  %3 = arith.trunci %a : i8 to i1
  return %0, %1, %2, %3 : i16, index, f16, i1
}

// CHECK-LABEL: @only_exact_truncation(
// CHECK-NEXT: %cst = arith.constant 1.000000e-01 : f64
// CHECK-NEXT: %cst_0 = arith.constant 5.000000e-01 : f16
// CHECK-NEXT: %0 = arith.truncf %cst : f64 to f16
// CHECK-NEXT: return %cst_0, %0 : f16, f16
func.func @only_exact_truncation() -> (f16, f16) {
  %a = arith.constant 0.5 : f64
  %b = arith.constant 0.1 : f64
  %0 = arith.truncf %a : f64 to f16
  %1 = arith.truncf %b : f64 to f16
  return %0, %1 : f16, f16
}

// CHECK-LABEL: @only_floats_in_range(
// CHECK-NEXT: %cst = arith.constant 2.009000e+02 : f32
// CHECK-NEXT: %c-56_i8 = arith.constant -56 : i8
// CHECK-NEXT: %0 = arith.fptosi %cst : f32 to i8
// CHECK-NEXT: return %c-56_i8, %0 : i8, i8
func.func @only_floats_in_range() -> (i8, i8) {
  %x = arith.constant 200.9 : f32
  %0 = arith.fptoui %x : f32 to i8
  %1 = arith.fptosi %x : f32 to i8
  return %0, %1 : i8, i8
}

// CHECK-LABEL: @bitcast_keeps_a_signalling_nan(
// CHECK-NEXT: %cst = arith.constant 0x7F800001 : f32
// CHECK-NEXT: return %cst : f32
func.func @bitcast_keeps_a_signalling_nan() -> f32 {
  %a = arith.constant 0x7F800001 : i32
  %0 = arith.bitcast %a : i32 to f32
  return %0 : f32
}

// CHECK-LABEL: @chains(
// CHECK-NEXT: %0 = arith.extui %arg0 : i8 to i32
// CHECK-NEXT: %1 = arith.index_castui %arg0 : i8 to index
// CHECK-NEXT: return %0, %arg0, %1 : i32, i8, index
func.func @chains(%a: i8) -> (i32, i8, index) {
  %0 = arith.extui %a : i8 to i16
  %1 = arith.extsi %0 : i16 to i64
  %2 = arith.trunci %1 : i64 to i32
  %3 = arith.trunci %1 : i64 to i8
  %4 = arith.index_castui %0 : i16 to index
  return %2, %3, %4 : i32, i8, index
}

// CHECK-LABEL: @there_and_back(
// CHECK-NEXT: return %arg0 : f32
func.func @there_and_back(%x: f32) -> f32 {
  %0 = arith.extf %x : f32 to f64
  %1 = arith.truncf %0 : f64 to f32
  %2 = arith.bitcast %1 : f32 to i32
  %3 = arith.bitcast %2 : i32 to f32
  %4 = arith.truncf %3 fastmath<contract> : f32 to f16
  %5 = arith.extf %4 fastmath<contract> : f16 to f32
  return %5 : f32
}

// CHECK-LABEL: @extension_moves_past(
// CHECK-NEXT: %0 = arith.andi %arg0, %arg1 : i8
// CHECK-NEXT: %1 = arith.extsi %0 : i8 to i32
// CHECK-NEXT: %2 = arith.cmpi ne, %arg0, %arg1 : i8
// CHECK-NEXT: return %1, %2 : i32, i1
func.func @extension_moves_past(%a: i8, %b: i8) -> (i32, i1) {
  %0 = arith.extsi %a : i8 to i32
  %1 = arith.extsi %b : i8 to i32
  %2 = arith.andi %0, %1 : i32
  %3 = arith.cmpi ne, %0, %1 : i32
  return %2, %3 : i32, i1
}

// CHECK-LABEL: @high_part(
// CHECK-NEXT: %c24_i32 = arith.constant 24 : i32
// CHECK-NEXT: %0 = arith.shrui %arg0, %c24_i32 : i32
// CHECK-NEXT: %1 = arith.trunci %0 : i32 to i8
// CHECK-NEXT: return %1 : i8
func.func @high_part(%a: i32) -> i8 {
  %n = arith.constant 24 : i32
  %0 = arith.shrsi %a, %n : i32
  %1 = arith.trunci %0 : i32 to i8
  return %1 : i8
}
