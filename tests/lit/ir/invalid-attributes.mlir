// RUN: pyasyncopt %s -allow-unregistered-dialect -split-input-file -verify-diagnostics

// expected-error @+1 {{integer constant out of range for attribute}}
"case.op"() {v = 256 : i8} : () -> ()

// -----

// expected-error @+1 {{integer constant out of range for attribute}}
"case.op"() {v = 128 : si8} : () -> ()

// -----

// expected-error @+1 {{negative integer literal not valid for unsigned integer type}}
"case.op"() {v = -1 : ui8} : () -> ()

// -----

// expected-error @+2 {{unexpected decimal integer literal for a floating point value}}
// expected-note @+1 {{add a trailing dot to make the literal a float}}
"case.op"() {v = 1 : f32} : () -> ()

// -----

// expected-error @+1 {{hexadecimal float constant out of range for type}}
"case.op"() {v = 0x10000 : f16} : () -> ()

// -----

// expected-error @+1 {{floating point value not valid for specified type}}
"case.op"() {v = 1.0 : i32} : () -> ()

// -----

// expected-error @+1 {{duplicate key 'a' in dictionary attribute}}
"case.op"() {v = {a, a}} : () -> ()

// -----

// expected-error @+1 {{expected nested symbol reference identifier}}
"case.op"() {v = @a::b} : () -> ()

// -----

// expected-error @+1 {{element type bitwidth must be a multiple of 8}}
"case.op"() {v = array<i7: 1>} : () -> ()

// -----

// expected-error @+1 {{integer constant out of range}}
"case.op"() {v = array<i8: 256>} : () -> ()

// -----

// expected-error @+1 {{expected 'true' or 'false' values for i1 type}}
"case.op"() {v = array<i1: 1>} : () -> ()

// -----

// expected-error @+1 {{expected a 64-bit signed integer or '?'}}
"case.op"() {v = strided<[1.0]>} : () -> ()

// -----

// expected-error @+1 {{inferred shape of elements literal ([1]) does not match type ([2])}}
"case.op"() {v = dense<[1]> : tensor<2xi32>} : () -> ()

// -----

// expected-error @+1 {{tensor literal is invalid; ranks are not consistent between elements}}
"case.op"() {v = dense<[[1], 2]> : tensor<2x1xi32>} : () -> ()

// -----

// expected-error @+1 {{parsed zero elements, but type ('tensor<2xi32>') expected at least 1}}
"case.op"() {v = dense<> : tensor<2xi32>} : () -> ()

// -----

// expected-error @+1 {{elements literal type must have static shape}}
"case.op"() {v = dense<1> : tensor<?xi32>} : () -> ()

// -----

// expected-error @+1 {{expected integer elements, but parsed floating-point}}
"case.op"() {v = dense<1.0> : tensor<i8>} : () -> ()

// -----

// expected-error @+1 {{parsed 1 elements, but type ('complex<i8>') expected 2 elements}}
"case.op"() {v = dense<1> : tensor<2xcomplex<i8>>} : () -> ()

// -----

// expected-error @+1 {{elements hex data size is invalid for provided type: 'tensor<2xi16>'}}
"case.op"() {v = dense<"0x010203"> : tensor<2xi16>} : () -> ()

// -----

// expected-error @+1 {{expected string containing hex digits starting with `0x`}}
"case.op"() {v = dense<"0x01 2"> : tensor<2xi8>} : () -> ()

// -----

// expected-error @+1 {{sparse index #0 is not contained within the value shape, with index=[0, 2], and type='tensor<2x2xi32>'}}
"case.op"() {v = sparse<[[0, 2]], [1]> : tensor<2x2xi32>} : () -> ()

// -----

// expected-error @+1 {{expected shape ([2, 2]); inferred shape of indices literal ([1, 2]); inferred shape of values literal ([2])}}
"case.op"() {v = sparse<[[0, 1]], [1, 2]> : tensor<2x2xi32>} : () -> ()

// -----

// expected-error @+1 {{referenced attribute does not match previous definition: 1 : i64}}
"case.op"() {v = [distinct[0]<1>, distinct[0]<2>]} : () -> ()

// -----

// expected-error @+1 {{redefinition of identifier 'i'}}
"case.op"() {v = affine_map<(i, i) -> (i)>} : () -> ()

// -----

// expected-error @+1 {{use of undeclared identifier}}
"case.op"() {v = affine_map<(i) -> (j)>} : () -> ()

// -----

// expected-error @+1 {{non-affine expression: at least one of the multiply operands has to be either a constant or symbolic}}
"case.op"() {v = affine_map<(i) -> (i * i)>} : () -> ()

// -----

// expected-error @+1 {{missing right operand of binary operator}}
"case.op"() {v = affine_map<(i) -> (i +)>} : () -> ()

// -----

// expected-error @+1 {{expected AffineMap, but got IntegerSet}}
"case.op"() {v = affine_map<(i) : (i >= 0)>} : () -> ()

// -----

// expected-error @+1 {{expected '== affine-expr' or '>= affine-expr' at end of affine constraint}}
"case.op"() {v = affine_set<(i) : (i > 0)>} : () -> ()

// -----

// expected-error @+1 {{expected either integer or `:` post `to` in FileLineColRange}}
"case.op"() {v = loc("f":1:2 to 3)} : () -> ()

// -----

// expected-error @+1 {{expected 'at' in callsite location}}
"case.op"() {v = loc(callsite("a" "b"))} : () -> ()

// -----

// expected-error @+1 {{operation location alias was never defined}}
"case.op"() : () -> () loc(#never)

// -----

// expected-error @+1 {{expected location, but found '1 : i64'}}
"case.op"() : () -> () loc(#number)
#number = 1

// -----

// expected-error @+1 {{unknown key 'unknown' in file metadata dictionary}}
{-# unknown: {} #-}

// -----

// expected-error @+1 {{expected hex string blob for key 'key' to encode alignment in first 4 bytes, but got non-power-of-2 value: 3}}
{-# dialect_resources: {builtin: {key: "0x03000000"}} #-}
