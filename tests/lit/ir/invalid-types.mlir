// RUN: pyasyncopt %s -allow-unregistered-dialect -split-input-file -verify-diagnostics

// expected-error @+1 {{integer bitwidth is limited to 16777215 bits}}
"case.op"() {v = i16777216} : () -> ()

// -----

// expected-error @+1 {{invalid element type for complex}}
"case.op"() {v = complex<index>} : () -> ()

// -----

// expected-error @+1 {{vector types must have positive constant sizes but got 4, 0}}
"case.op"() {v = vector<4x0xf32>} : () -> ()

// -----

// expected-error @+1 {{missing ']' closing scalable dimension}}
"case.op"() {v = vector<[4xf32>} : () -> ()

// -----

// expected-error @+1 {{failed to verify 'elementType': VectorElementTypeInterface instance}}
"case.op"() {v = vector<4xcomplex<f32>>} : () -> ()

// -----

// expected-error @+1 {{expected 'x' in dimension list}}
"case.op"() {v = tensor<4f32>} : () -> ()

// -----

// expected-error @+1 {{invalid dimension}}
"case.op"() {v = tensor<9223372036854775808xf32>} : () -> ()

// -----

// expected-error @+1 {{invalid tensor element type}}
"case.op"() {v = tensor<4xnone>} : () -> ()

// -----

// expected-error @+1 {{cannot apply encoding to unranked tensor}}
"case.op"() {v = tensor<*xf32, "a">} : () -> ()

// -----

// expected-error @+1 {{invalid memref element type}}
"case.op"() {v = memref<4xtensor<f32>>} : () -> ()

// -----

// expected-error @+1 {{multiple memory spaces specified in memref type}}
"case.op"() {v = memref<4xf32, 1, 2>} : () -> ()

// -----

// expected-error @+1 {{expected memory space to be last in memref type}}
"case.op"() {v = memref<4xf32, 1, strided<[1]>>} : () -> ()

// -----

// expected-error @+1 {{memref layout mismatch between rank and affine map: 1 != 2}}
"case.op"() {v = memref<4xf32, affine_map<(i, j) -> (i)>>} : () -> ()

// -----

// expected-error @+1 {{expected the number of strides to match the rank}}
"case.op"() {v = memref<4xf32, strided<[1, 2]>>} : () -> ()

// -----

// expected-error @+1 {{cannot have affine map for unranked memref type}}
"case.op"() {v = memref<*xf32, strided<[1]>>} : () -> ()

// -----

// expected-error @+1 {{unsupported memory space Attribute}}
"case.op"() {v = memref<4xf32, 1.0>} : () -> ()

// -----

// expected-error @+1 {{expected '->' in function type}}
"case.op"() {v = (i32)} : () -> ()

// -----

// expected-error @+1 {{unbalanced '[' character in pretty dialect name}}
"case.op"() {v = !other.name<[)>} : () -> ()

// -----

// expected-error @+1 {{undefined symbol alias id 'undefined'}}
"case.op"() {v = !undefined} : () -> ()

// -----

// expected-error @+1 {{unknown  type `unknown` in dialect `async`}}
"case.op"() {v = !async.unknown} : () -> ()

// -----

// expected-error @+2 {{redefinition of type alias id 't'}}
!t = i32
!t = i64

// -----

// expected-error @+1 {{type names with a '.' are reserved for dialect-defined names}}
!a.b = i32
