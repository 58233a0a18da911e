// RUN: pyasyncopt %s -allow-unregistered-dialect -mlir-print-local-scope | FileCheck %s

// Scalars
// CHECK: {v = [i0, i8, si7, ui128, i16777215, index, none]}
"case.op"() {v = [i0, i08, si7, ui128, i16777215, index, none]} : () -> ()
// CHECK: {v = [f4E2M1FN, f6E3M2FN, f8E4M3B11FNUZ, f8E8M0FNU, bf16, tf32, f80, f128]}
"case.op"() {v = [f4E2M1FN, f6E3M2FN, f8E4M3B11FNUZ, f8E8M0FNU, bf16, tf32, f80, f128]} : () -> ()
// CHECK: {v = [complex<i1>, tuple<>, tuple<i32, tuple<f32>>]}
"case.op"() {v = [complex<i1>, tuple<>, tuple<i32, tuple<f32>>]} : () -> ()

// A lone result needs parentheses only if it is a function.
// CHECK: {v = [() -> (), (i32) -> i32, (i32) -> (() -> i1)]}
"case.op"() {v = [() -> (), (i32) -> (i32), (i32) -> (() -> i1)]} : () -> ()

// Shapes, in which `0x` starts no hexadecimal number.
// CHECK: {v = [tensor<0xf32>, tensor<0x0xbf16>, tensor<?x4xf32>, tensor<*xi1>, tensor<f32>]}
"case.op"() {v = [tensor<0xf32>, tensor<0x0xbf16>, tensor<? x 4 x f32>, tensor<*xi1>, tensor<f32>]} : () -> ()
// CHECK: {v = [vector<f32>, vector<2x[4]xindex>, tensor<4xvector<2xf32>, "encoding">]}
"case.op"() {v = [vector<f32>, vector<2x[4]xindex>, tensor<4xvector<2xf32>, "encoding">]} : () -> ()

// The default layout and memory space are dropped.
// CHECK: {v = [memref<4xf32>, memref<*xf32>, memref<4xf32, 1>]}
"case.op"() {v = [memref<4xf32, 0>, memref<*xf32, 0 : i32>, memref<4xf32, affine_map<(i) -> (i)>, 1>]} : () -> ()
// CHECK: {v = [memref<4xf32, strided<[1]>>, memref<?xf32, strided<[?], offset: -4>, "fast">]}
"case.op"() {v = [memref<4xf32, strided<[1], offset: 0>>, memref<?xf32, strided<[?], offset: -4>, "fast">]} : () -> ()
// CHECK: {v = memref<4xmemref<*xf32>, affine_map<(d0)[s0] -> (d0 + s0)>, 3 : i8>}
"case.op"() {v = memref<4xmemref<*xf32>, affine_map<(i)[n] -> (i + n)>, 3 : i8>} : () -> ()

// Foreign types keep their text, in the short form where it reads back.
// CHECK: {v = [!other.name, !other.name<1>, !other<two words>, !other.f<(a) -> [b], ">">, !other<_x>]}
"case.op"() {v = [!other<name>, !other<name<1>>, !other<two words>, !other.f<(a) -> [b], ">">, !other._x]} : () -> ()
