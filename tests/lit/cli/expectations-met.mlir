// RUN: pyasyncopt %s -split-input-file -verify-diagnostics 2>&1 | FileCheck %s
// CHECK-NOT: error
// CHECK: func.func private @last()

// Prose about expected-errors {like this} is no directive, nor is
// expected-error {{this one}}, with text after it.

// expected-note@+1{{see existing symbol definition here}}
func.func private @twice()
func.func private @twice() // expected-error {{redefinition}}

// -----

func.return
// expected-error @above {{}}

// -----

func.return
// expected-error-re @-1 {{'func.return' op {{[[:lower:]]+ (child|parent)}} op}}

// -----

// expected-error @unknown {{expects parent op}}
func.return loc(unknown)

// -----

func.func @older_wording(%x: i8) {
  // expected-error @below {{must be async value type or token type, but got 'i8'}}
  async.await %x : i8
  return
}

// -----

func.func private @last()
