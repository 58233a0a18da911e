// RUN: pyasyncopt %s -allow-unregistered-dialect -split-input-file -verify-diagnostics

// expected-error @below {{empty operation name is invalid}}
""() : () -> ()

// -----

// expected-error @below {{expected function type}}
"a.b"() : i32

// -----

// expected-error @below {{expected 0 operand types but had 1}}
"a.b"() : (i32) -> ()

// -----

// expected-error @below {{cannot name an operation with no results}}
%x = "a.b"() : () -> ()

// -----

// expected-error @below {{operation defines 2 results but was provided 3 to bind}}
%x, %y:2 = "a.b"() : () -> (i32, i32)

// -----

// expected-error @below {{expected named operation to have at least 1 result}}
%x:0 = "a.b"() : () -> ()

// -----

%x:2 = "a.b"() : () -> (i32, i32)
// expected-error @below {{reference to invalid result number}}
"a.use"(%x#2) : (i32) -> ()

// -----

// expected-error @below {{use of undeclared SSA value name}}
"a.use"(%x) : (i32) -> ()

// -----

// expected-note @below {{previously defined here}}
%x = "a.b"() : () -> i32
// expected-error @below {{redefinition of SSA value '%x'}}
%x = "a.b"() : () -> i32

// -----

// expected-note @below {{prior use here}}
%x = "a.b"() : () -> i32
// expected-error @below {{use of value '%x' expects different type than prior uses: 'f32' vs 'i32'}}
"a.use"(%x) : (f32) -> ()

// -----

// expected-note @below {{previously used here with type 'f32'}}
"a.use"(%x) : (f32) -> ()
// expected-error @below {{definition of SSA value '%x#0' has type 'i32'}}
%x = "a.b"() : () -> i32

// -----

// expected-error @below {{custom op 'arith.guess' is unknown}}
arith.guess

// -----

// expected-error @below {{unregistered operation 'arith.guess' found in dialect ('arith') that does not allow unknown operations}}
"arith.guess"() : () -> ()

// -----

// expected-error @below {{expected DictionaryAttr to set properties}}
%x = "arith.constant"() <1> : () -> i32

// -----

// expected-error @below {{requires zero regions}}
%x = "arith.constant"() <{value = 1}> ({}) : () -> i64

// -----

// expected-error @below {{expected 2 operands, but found 0}}
%x = "arith.addi"() : () -> i64
