// RUN: pyasyncopt %s -split-input-file -verify-diagnostics

func.func @fixed_width(%a: i64) {
  // expected-error@+1 {{operand #0 must be index, but got 'i64'}}
  %0 = "index.add"(%a, %a) : (i64, i64) -> index
  return
}

// -----

func.func @cast_without_index(%a: i64) {
  // expected-error@+1 {{operand type 'i64' and result type 'i32' are cast incompatible}}
  %0 = index.casts %a : i64 to i32
  return
}

// -----

func.func @no_predicate(%i: index) {
  // expected-error@+1 {{requires attribute 'pred'}}
  %0 = "index.cmp"(%i, %i) : (index, index) -> i1
  return
}
