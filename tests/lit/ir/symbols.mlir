// RUN: pyasyncopt %s -allow-unregistered-dialect -split-input-file -verify-diagnostics

// Each table has names of its own.
func.func private @f()
module @inner {
  func.func private @f(i32)
  func.func @g(%x: i32) {
    call @f(%x) : (i32) -> ()
    return
  }
}

// A foreign op may be a table, or may let a search pass.
"a.library"() ({
  func.func private @local()
  func.func @caller() {
    call @local() : () -> ()
    call @f() : () -> ()
    return
  }
}) : () -> ()

// -----

// expected-note @below {{see existing symbol definition here}}
func.func private @f()
// expected-error @below {{redefinition of symbol named 'f'}}
"a.symbol"() <{sym_name = "f"}> : () -> ()

// -----

func.func private @outer()
module {
  func.func @f() {
    // expected-error @below {{'outer' does not reference a valid function}}
    call @outer() : () -> ()
    return
  }
}

// -----

module @not_a_function {}
func.func @f() {
  // expected-error @below {{'not_a_function' does not reference a valid function}}
  call @not_a_function() : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{symbol's parent must have the SymbolTable trait}}
  func.func private @g()
  return
}

// -----

// expected-error @below {{visibility expected to be one of ["public", "private", "nested"], but got "secret"}}
module @m attributes {sym_visibility = "secret"} {}
