// RUN: pyasyncopt %s -allow-unregistered-dialect -mlir-print-local-scope | FileCheck %s

// Equal elements collapse.
// CHECK: {v = [dense<7> : vector<2xi32>, dense<[0.000000e+00, -0.000000e+00]> : vector<2xf32>, dense<1> : tensor<1000000x1000000xi8>]}
"case.op"() {v = [dense<[7, 7]> : vector<2xi32>, dense<[0.0, -0.0]> : vector<2xf32>, dense<1> : tensor<1000000x1000000xi8>]} : () -> ()
// CHECK: {v = dense<{{\[\[}}1, 2, 3], [4, 5, -1]]> : tensor<2x3xi8>}
"case.op"() {v = dense<[[1, 2, 3], [4, 5, 255]]> : tensor<2x3xi8>} : () -> ()
// CHECK: {v = [dense<> : tensor<2x0xi32>, dense<[true, false]> : tensor<2xi1>]}
"case.op"() {v = [dense<[[], []]> : tensor<2x0xi32>, dense<[1, 0]> : tensor<2xi1>]} : () -> ()
// CHECK: {v = dense<[(1.000000e+00,2.000000e+00), (3.000000e+00,4.000000e+00)]> : tensor<2xcomplex<f32>>}
"case.op"() {v = dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f32>>} : () -> ()
// CHECK: {v = dense<["a", "b\0A"]> : tensor<2x!other.string>}
"case.op"() {v = dense<["a", "b\n"]> : tensor<2x!other.string>} : () -> ()

// Hexadecimal data is little-endian, with booleans eight to a byte, and is printed above 100 elements.
// CHECK: {v = [dense<[1, -1]> : tensor<2xi16>, dense<1.000000e+00> : tensor<9xf32>, dense<[true, false, true]> : tensor<3xi1>]}
"case.op"() {v = [dense<"0x0100FFFF"> : tensor<2xi16>, dense<"0x0000803F"> : tensor<9xf32>, dense<"0x05"> : tensor<3xi1>]} : () -> ()
// CHECK: {v = dense<"0xA50102030405060708090A0B0C"> : tensor<104xi1>}
"case.op"() {v = dense<"0xa50102030405060708090a0b0c"> : tensor<104xi1>} : () -> ()

// Sparse elements
// CHECK: {v = [sparse<> : tensor<2xi32>, sparse<0, 1> : tensor<2x2xi32>, sparse<[0, 2], [1.000000e+00, 2.000000e+00]> : vector<3xf32>]}
"case.op"() {v = [sparse<> : tensor<2xi32>, sparse<[[0, 0]], [1]> : tensor<2x2xi32>, sparse<[0, 2], [1.0, 2.0]> : vector<3xf32>]} : () -> ()
// CHECK: {v = sparse<{{\[\[}}0, 1], [1, 1]], [1, 2]> : tensor<2x2xi8>}
"case.op"() {v = sparse<[[0, 1], [1, 1]], "0x0102"> : tensor<2x2xi8>} : () -> ()
