// RUN: pyasyncopt %s -split-input-file -verify-diagnostics -allow-unregistered-dialect

func.func @too_few_operands(%p: i1, %k: i32) {
  // expected-error@+1 {{branch has 0 operands for successor #0, but target block has 1}}
  cf.br ^next
^next(%a: i32):
  return
}

// -----

func.func @operand_of_another_type(%p: i1, %k: i32) {
  // expected-error@+1 {{type mismatch for bb argument #0 of successor #1}}
  cf.cond_br %p, ^next(%k : i32), ^next(%p : i1)
^next(%a: i32):
  return
}

// -----

func.func @three_weights(%p: i1, %k: i32) {
  // expected-error@+1 {{expects number of branch weights to match number of successors: 3 vs 2}}
  cf.cond_br %p weights([1, 2, 3]), ^next, ^next
^next:
  return
}

// -----

func.func @zero_weights(%p: i1, %k: i32) {
  // expected-error@+1 {{branch weights cannot all be zero}}
  cf.cond_br %p weights([0, 0]), ^next, ^next
^next:
  return
}

// -----

func.func @no_default(%p: i1, %k: i32) {
  // expected-error@+1 {{expected 'default'}}
  cf.switch %k : i32, [1: ^next]
^next:
  return
}

// -----

func.func @trailing_comma(%p: i1, %k: i32) {
  // expected-error@+1 {{expected integer value}}
  cf.switch %k : i32, [default: ^next, ]
^next:
  return
}

// -----

func.func @wide_case_values(%p: i1, %k: i32) {
  // expected-error@+1 {{'flag' type ('i32') should match case value type ('i64')}}
  "cf.switch"(%k)[^next, ^next] <{
    case_operand_segments = array<i32: 0>, case_values = dense<1> : vector<1xi64>,
    operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^next:
  return
}

// -----

func.func @no_case_values(%p: i1, %k: i32) {
  // expected-error@+1 {{number of case values (0) should match number of case destinations (1)}}
  "cf.switch"(%k)[^next, ^next] <{
    case_operand_segments = array<i32: 0>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^next:
  return
}
