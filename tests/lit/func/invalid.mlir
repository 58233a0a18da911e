// RUN: pyasyncopt %s -allow-unregistered-dialect -split-input-file -verify-diagnostics

// expected-error @below {{expected valid '@'-identifier for symbol name}}
func.func name()

// -----

// expected-error @below {{expected SSA identifier}}
func.func @f(%x: i32, i32) { return }

// -----

// expected-error @below {{expected type instead of SSA identifier}}
func.func @f(i32, %x: i32) { return }

// -----

// expected-error @below {{expected non-empty function body}}
func.func @f() {}

// -----

// expected-error @below {{'sym_name' is an inferred attribute}}
func.func private @f() attributes {sym_name = "g"}

// -----

// expected-error @below {{attribute 'arg_attrs' occurs more than once in the attribute list}}
func.func private @f(i32 {a.b}) attributes {arg_attrs = [{c.d}]}

// -----

// expected-error @below {{symbol declaration cannot have public visibility}}
func.func @f()

// -----

// expected-error @below {{arguments may only have dialect attributes}}
func.func private @f(i32 {plain})

// -----

// expected-error @below {{results may only have dialect attributes}}
func.func private @f() -> (i32 {plain})

// -----

// expected-error @below {{same number of elements as the number of function arguments, got 2, but expected 1}}
func.func private @f(i32) attributes {arg_attrs = [{}, {}]}

// -----

// expected-error @below {{entry block must have 1 arguments to match function signature}}
func.func @f(i32) { return }

// -----

// expected-error @below {{type of entry block argument #0('i64') must match the type of the corresponding argument in function signature('i32')}}
func.func @f(i32) { ^entry(%x: i64): return }

// -----

// expected-error @below {{requires attribute 'function_type'}}
"func.func"() <{sym_name = "f"}> ({}) : () -> ()

// -----

func.func @f() -> i32 {
  // expected-error @below {{has 0 operands, but enclosing function (@f) returns 1}}
  return
}

// -----

func.func @f(%x: i32) -> f32 {
  // expected-error @below {{type of return operand 0 ('i32') doesn't match function result type ('f32') in function @f}}
  return %x : i32
}

// -----

// expected-error @below {{expects parent op 'func.func'}}
func.return

// -----

func.func @f() {
  // expected-error @below {{'missing' does not reference a valid function}}
  call @missing() : () -> ()
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{incorrect number of operands for callee}}
  call @f() : () -> ()
  return
}

// -----

func.func @f(%x: i32, %y: f32) {
  // expected-error @below {{operand type mismatch: expected operand type 'f32', but provided 'i32' for operand number 1}}
  call @f(%x, %x) : (i32, i32) -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{incorrect number of results for callee}}
  %0 = call @f() : () -> i32
  return
}

// -----

func.func private @g() -> i32
func.func @f() {
  // expected-error @below {{result type mismatch at index 0}}
  // expected-note @below {{op result types: 'f32'}}
  // expected-note @below {{function result types: 'i32'}}
  %0 = call @g() : () -> f32
  return
}

// -----

func.func @f(%callee: (i32) -> ()) {
  // expected-error @below {{callee input types match argument types}}
  "func.call_indirect"(%callee) : ((i32) -> ()) -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{reference to undefined function 'missing'}}
  %0 = constant @missing : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{reference to function with mismatched type}}
  %0 = constant @f : () -> i32
  return
}
