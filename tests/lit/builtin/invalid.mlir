// RUN: pyasyncopt %s -allow-unregistered-dialect -split-input-file -verify-diagnostics

// expected-error @below {{can only contain attributes with dialect-prefixed names, found: 'plain'}}
module attributes {plain} {}

// -----

// expected-error @below {{expects region #0 to have 0 or 1 blocks}}
module {
^first:
  "a.b"() : () -> ()
^second:
  "a.b"() : () -> ()
}

// -----

// expected-error @below {{region should have no arguments}}
module {
^entry(%x: i32):
}

// -----

// expected-error @below {{failed to verify constraint: region with 1 blocks}}
"builtin.module"() ({}) : () -> ()

// -----

// expected-error @below {{expected at least one result for cast operation}}
"builtin.unrealized_conversion_cast"() : () -> ()
