// RUN: pyasyncopt %s -allow-unregistered-dialect -split-input-file -verify-diagnostics

%x = "a.b"() : () -> i32
// expected-note @below {{required by region isolation constraints}}
func.func @f() {
  "a.region"() ({
    // expected-error @below {{using value defined outside the region}}
    "a.use"(%x) : (i32) -> ()
  }) : () -> ()
  return
}

// -----

func.func @f(%x: i32) {
  // expected-note @below {{required by region isolation constraints}}
  builtin.module {
    // expected-error @below {{using value defined outside the region}}
    "a.use"(%x) : (i32) -> ()
  }
  return
}

// -----

// Isolation frees no names.
// expected-note @below {{previously referenced here}}
%x = "a.b"() : () -> i32
// expected-error @below {{region entry argument '%x' is already in use}}
func.func @f(%x: i32) {
  return
}

// -----

// A name ends with its region.
"a.region"() ({
  %x = "a.b"() : () -> i32
}) : () -> ()
// expected-error @below {{use of undeclared SSA value name}}
"a.use"(%x) : (i32) -> ()

// -----

// Each function has its first error reported.
func.func @first() -> i32 {
  // expected-error @below {{has 0 operands}}
  return
}
func.func @second() -> i32 {
  // expected-error @below {{has 0 operands}}
  return
}
