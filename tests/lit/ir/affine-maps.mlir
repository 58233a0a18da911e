// RUN: pyasyncopt %s -allow-unregistered-dialect -mlir-print-local-scope | FileCheck %s

// Variables are renamed, and may be named like keywords.
// CHECK: {v = affine_map<(d0, d1)[s0] -> (d0 + d1 mod 2, s0)>}
"case.op"() {v = affine_map<(i32, mod)[n] -> (i32 + mod mod 2, n)>} : () -> ()

// Constants fold and move to the right; symbols follow dimensions.
// CHECK: {v = affine_map<(d0, d1)[s0] -> (d0 + d1 + 5, d0 + s0, d0 + d1, (d0 * (s0 * 2)) * 3, 0, -4, -3, 1)>}
"case.op"() {v = affine_map<(i, j)[n] -> (2 + i + j + 3, n + i, j + i, 2 * n * i * 3, i * 0, -7 floordiv 2, -7 ceildiv 2, -7 mod 2)>} : () -> ()

// Like terms merge, and a product with a negative factor is a subtraction.
// CHECK: {v = affine_map<(d0, d1) -> (d0 * 3, 0, d0 - d1 * 3, d0 - (d1 + 1), -(d0 + d1), d0)>}
"case.op"() {v = affine_map<(i, j) -> (i * 2 + i, i - i, i - j * 3, i - (j + 1), -(i + j), - -i)>} : () -> ()

// Known multiples divide out.
// CHECK: {v = affine_map<(d0, d1) -> (d0 * 2, d0 * 2 + d1 floordiv 2, d1 mod 4, d0 mod 2, d0 * 2)>}
"case.op"() {v = affine_map<(i, j) -> (i * 8 floordiv 4, (i * 4 + j) floordiv 2, (i * 4 + j) mod 4, i mod 8 mod 2, i * 6 ceildiv 3)>} : () -> ()
// CHECK: {v = affine_map<(d0)[s0] -> (d0 mod 4, d0 mod s0, d0 floordiv 0, d0 mod -1)>}
"case.op"() {v = affine_map<(i)[n] -> (i - i floordiv 4 * 4, i - i floordiv n * n, i floordiv 0, i mod -1)>} : () -> ()

// Constraints are compared with zero.
// CHECK: {v = [affine_set<(d0)[s0] : (d0 - s0 >= 0, -d0 + 3 >= 0, d0 - 1 == 0)>, affine_set<(d0) : (0 == 0)>]}
"case.op"() {v = [affine_set<(i)[n] : (i >= n, i <= 3, i == 1)>, affine_set<(i) : ()>]} : () -> ()
