// RUN: pyasyncopt %s -allow-unregistered-dialect -mlir-print-local-scope | FileCheck %s

// Integers
// CHECK: {v = [1, -16, -1 : i8, 255 : ui8, -128 : si8, true, 1 : ui1, 0 : i0, -1]}
"case.op"() {v = [1, -0x10, 255 : i8, 255 : ui8, -128 : si8, 1 : i1, 1 : ui1, 0 : i0, 18446744073709551615]} : () -> ()
// CHECK: {v = 340282366920938463463374607431768211455 : ui128}
"case.op"() {v = 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF : ui128} : () -> ()

// Floats
// CHECK: {v = [1.000000e+00, -0.000000e+00, 0.699999988 : f32, 9.997550e-02 : f16, 0.100000000000000005551115123125782702 : f128, 0x7FF0000000000000 : f64, 0x7FC00000 : f32, 0x4B800000 : f32]}
"case.op"() {v = [1., -0.0, 0.7 : f32, 0.1 : f16, 0.1 : f128, 1.0e400, 0x7FC00000 : f32, 16777217.0 : f32]} : () -> ()
// CHECK: {v = [6.000000e+00 : f4E2M1FN, 0x7F : f8E4M3FN, 0.000000e+00 : f8E5M2FNUZ, 4.000000e+00 : f8E8M0FNU]}
"case.op"() {v = [100.0 : f4E2M1FN, 465.0 : f8E4M3FN, -0.0 : f8E5M2FNUZ, 3.0 : f8E8M0FNU]} : () -> ()

// Strings, symbols and dictionaries
// CHECK: {v = ["\00\FF\0A\22\\", "typed" : i32, @"a b"::@c, unit]}
"case.op"() {v = ["\00\ff\n\"\\", "typed" : i32, @"a b"::@"c", unit]} : () -> ()
// CHECK: {v = {B = 2.000000e+00 : f64, a, b, "c d" = 1 : i64}}
"case.op"() {v = {b, a = unit, "c d" = 1, B = 2.0}} : () -> ()

// Dense arrays
// CHECK: {v = [array<i32>, array<i8: -1, 1>, array<ui8: 255>, array<i1: true, false>, array<f16: 1.500000e+00, 0x7C00>]}
"case.op"() {v = [array<i32>, array<i8: 255, 1>, array<ui8: 255>, array<i1: true, false>, array<f16: 1.5, 0x7C00>]} : () -> ()

// Foreign attributes
// CHECK: {v = [#other.name, #other.sized<4> : i32, #other<"text">]}
"case.op"() {v = [#other<name>, #other.sized<4> : i32, #other<"text"> : none]} : () -> ()
