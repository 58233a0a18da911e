// RUN: pyasyncopt %s | FileCheck %s
// RUN: pyasyncopt %s -mlir-print-op-generic | pyasyncopt | FileCheck %s

// CHECK-LABEL: @floats(
// CHECK-NEXT: math.absf %arg0 : f32
// CHECK-NEXT: math.acos %arg0 : f32
// CHECK-NEXT: math.acosh %arg0 : f32
// CHECK-NEXT: math.asin %arg0 : f32
// CHECK-NEXT: math.asinh %arg0 : f32
// CHECK-NEXT: math.atan %arg0 : f32
// CHECK-NEXT: math.atanh %arg0 : f32
// CHECK-NEXT: math.cbrt %arg0 : f32
// CHECK-NEXT: math.ceil %arg0 : f32
// CHECK-NEXT: math.cos %arg0 : f32
// CHECK-NEXT: math.cosh %arg0 : f32
// CHECK-NEXT: math.erf %arg0 : f32
// CHECK-NEXT: math.erfc %arg0 : f32
// CHECK-NEXT: math.exp %arg0 : f32
// CHECK-NEXT: math.exp2 %arg0 : f32
// CHECK-NEXT: math.expm1 %arg0 : f32
// CHECK-NEXT: math.floor %arg0 : f32
// CHECK-NEXT: math.log %arg0 : f32
// CHECK-NEXT: math.log10 %arg0 : f32
// CHECK-NEXT: math.log1p %arg0 : f32
// CHECK-NEXT: math.log2 %arg0 : f32
// CHECK-NEXT: math.round %arg0 : f32
// CHECK-NEXT: math.roundeven %arg0 : f32
// CHECK-NEXT: math.rsqrt %arg0 : f32
// CHECK-NEXT: math.sin %arg0 : f32
// CHECK-NEXT: math.sinh %arg0 : f32
// CHECK-NEXT: math.sqrt %arg0 : f32
// CHECK-NEXT: math.tan %arg0 : f32
// CHECK-NEXT: math.tanh %arg0 : f32
// CHECK-NEXT: math.trunc %arg0 : f32
// CHECK-NEXT: math.isfinite %arg0 : f32
// CHECK-NEXT: math.isinf %arg0 : f32
// CHECK-NEXT: math.isnan %arg0 : f32
// CHECK-NEXT: math.isnormal %arg0 : f32
// CHECK-NEXT: math.sincos %arg0 : f32
// CHECK-NEXT: math.atan2 %arg0, %arg0 : f32
// CHECK-NEXT: math.copysign %arg0, %arg0 : f32
// CHECK-NEXT: math.powf %arg1, %arg1 fastmath<afn> : vector<2xf64>
// CHECK-NEXT: math.fma %arg0, %arg0, %arg0 : f32
// CHECK-NEXT: math.clampf %arg0 to [%arg0, %arg0] fastmath<fast> : f32
// CHECK-NEXT: math.fpowi %arg0, %arg2 : f32, i32
func.func @floats(%x: f32, %v: vector<2xf64>, %n: i32) {
  %0 = math.absf %x : f32
  %1 = math.acos %x : f32
  %2 = math.acosh %x : f32
  %3 = math.asin %x : f32
  %4 = math.asinh %x : f32
  %5 = math.atan %x : f32
  %6 = math.atanh %x : f32
  %7 = math.cbrt %x : f32
  %8 = math.ceil %x : f32
  %9 = math.cos %x : f32
  %10 = math.cosh %x : f32
  %11 = math.erf %x : f32
  %12 = math.erfc %x : f32
  %13 = math.exp %x : f32
  %14 = math.exp2 %x : f32
  %15 = math.expm1 %x : f32
  %16 = math.floor %x : f32
  %17 = math.log %x : f32
  %18 = math.log10 %x : f32
  %19 = math.log1p %x : f32
  %20 = math.log2 %x : f32
  %21 = math.round %x : f32
  %22 = math.roundeven %x : f32
  %23 = math.rsqrt %x : f32
  %24 = math.sin %x : f32
  %25 = math.sinh %x : f32
  %26 = math.sqrt %x : f32
  %27 = math.tan %x : f32
  %28 = math.tanh %x : f32
  %29 = math.trunc %x : f32
  %30 = math.isfinite %x : f32
  %31 = math.isinf %x : f32
  %32 = math.isnan %x : f32
  %33 = math.isnormal %x : f32
  %34:2 = math.sincos %x : f32
  %35 = math.atan2 %x, %x : f32
  %36 = math.copysign %x, %x : f32
  %37 = math.powf %v, %v fastmath<afn> : vector<2xf64>
  %38 = math.fma %x, %x, %x : f32
  %39 = math.clampf %x to [%x, %x] fastmath<fast> : f32
  %40 = math.fpowi %x, %n : f32, i32
  return
}

// CHECK-LABEL: @integers(
// CHECK-NEXT: math.absi %arg0 : i16
// CHECK-NEXT: math.ctlz %arg0 : i16
// CHECK-NEXT: math.cttz %arg0 : i16
// CHECK-NEXT: math.ctpop %arg0 : i16
// CHECK-NEXT: math.ipowi %arg0, %arg0 : i16
func.func @integers(%a: i16) {
  %0 = math.absi %a : i16
  %1 = math.ctlz %a : i16
  %2 = math.cttz %a : i16
  %3 = math.ctpop %a : i16
  %4 = math.ipowi %a, %a : i16
  return
}
