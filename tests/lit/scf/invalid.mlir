// RUN: pyasyncopt %s -split-input-file -verify-diagnostics -allow-unregistered-dialect

func.func @float_bounds(%p: i1, %n: index, %x: f32) {
  // expected-error@+1 {{operand #0 must be signless integer or index, but got 'f32'}}
  scf.for %i = %x to %x step %x : f32 {}
  return
}

// -----

func.func @fewer_types_than_carried_values(%p: i1, %n: index, %x: f32) {
  // expected-error@+1 {{mismatch in number of loop-carried values and defined values}}
  scf.for %i = %n to %n step %n iter_args(%a = %x) -> () {}
  return
}

// -----

func.func @loop_yields_another_type(%p: i1, %n: index, %x: f32) {
  // expected-error@+1 {{0-th region iter_arg and 0-th yielded value have different type: 'f32' != 'index'}}
  %r = scf.for %i = %n to %n step %n iter_args(%a = %x) -> f32 {
    scf.yield %i : index
  }
  return
}

// -----

func.func @loop_yields_nothing(%p: i1, %n: index, %x: f32) {
  // expected-error@+2 {{from Operation scf.yield to Region #0: region branch point has 0 operands, but region successor needs 1 inputs}}
  // expected-note@+1 {{region branch point}}
  %r = scf.for %i = %n to %n step %n iter_args(%a = %x) -> f32 {}
  return
}

// -----

func.func @narrow_induction_variable(%p: i1, %n: index, %x: f32) {
  // expected-error@+1 {{expected induction variable to be same type as bounds and step}}
  "scf.for"(%n, %n, %n) ({
^body(%i: i8):
    scf.yield
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @no_induction_variable(%p: i1, %n: index, %x: f32) {
  // expected-error@+1 {{expected body to have a block argument for the induction variable}}
  "scf.for"(%n, %n, %n) ({ scf.yield }) : (index, index, index) -> ()
  return
}

// -----

func.func @result_without_else(%p: i1, %n: index, %x: f32) {
  // expected-error@+1 {{must have an else block if defining values}}
  %r = scf.if %p -> f32 {
    scf.yield %x : f32
  }
  return
}

// -----

func.func @branches_disagree(%p: i1, %n: index, %x: f32) {
  // expected-error@+1 {{to parent: successor operand type #0 'index' should match successor input type #0 'f32'}}
  %r = scf.if %p -> f32 {
    scf.yield %x : f32
  } else {
    // expected-note@+1 {{region branch point}}
    scf.yield %n : index
  }
  return
}

// -----

func.func @empty_region(%p: i1, %n: index, %x: f32) {
  // expected-error@+1 {{region needs to have at least one block}}
  scf.execute_region {}
  return
}

// -----

func.func @loop_without_test(%p: i1, %n: index, %x: f32) {
  // expected-error@+1 {{expects the 'before' region to terminate with 'scf.condition'}}
  scf.while : () -> () {
    // expected-note@+1 {{terminator here}}
    scf.yield
  } do {
    scf.yield
  }
  return
}

// -----

func.func @untyped_loop_input(%p: i1, %n: index, %x: f32) {
  // expected-error@+1 {{expected as many input types as operands (expected 1 got 0)}}
  scf.while (%a = %x) : () -> () {} do {}
  return
}

// -----

func.func @repeated_case(%p: i1, %n: index, %x: f32) {
  // expected-error@+1 {{has duplicate case value: 7}}
  scf.index_switch %n case 7 { scf.yield } case 7 { scf.yield } default {}
  return
}

// -----

func.func @case_yields_too_much(%p: i1, %n: index, %x: f32) {
  // expected-error@+1 {{expected each region to return 0 values, but case region #0 returns 1}}
  scf.index_switch %n case 7 {
    // expected-note@+1 {{see yield operation here}}
    scf.yield %x : f32
  } default {}
  return
}

// -----

func.func @zero_step(%p: i1, %n: index, %x: f32) {
  %zero = arith.constant 0 : index
  // expected-error@+1 {{constant step operand must be positive}}
  scf.parallel (%i) = (%n) to (%n) step (%zero) {}
  return
}

// -----

func.func @missing_bound(%p: i1, %n: index, %x: f32) {
  // expected-error@+1 {{expects the same number of lower bounds, upper bounds and steps}}
  "scf.parallel"(%n, %n) <{operandSegmentSizes = array<i32: 0, 1, 1, 0>}> ({
^body(%i: index):
    scf.reduce
  }) : (index, index) -> ()
  return
}

// -----

func.func @reduction_without_result(%p: i1, %n: index, %x: f32) {
  // expected-error@+1 {{expects number of results: 0 to be the same as number of reductions: 1}}
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    scf.reduce(%x : f32) {
    ^combine(%a: f32, %b: f32):
      scf.reduce.return %a : f32
    }
  }
  return
}

// -----

func.func @reduction_gives_another_type(%p: i1, %n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^combine(%a: f32, %b: f32):
      // expected-error@+1 {{must have type 'f32' (the type of the reduction inputs)}}
      scf.reduce.return %i : index
    }
  }
  return
}

// -----

func.func @more_bounds_than_variables(%p: i1, %n: index, %x: f32) {
  // expected-error@+1 {{expected 1 upper bound values, got 2}}
  scf.forall (%i) in (2, 3) {}
  return
}

// -----

func.func @mapping_of_another_rank(%p: i1, %n: index, %x: f32) {
  // expected-error@+1 {{mapping attribute size must match op rank}}
  scf.forall (%i) in (2) {} {mapping = [#gpu.thread<x>, #gpu.thread<y>]}
  return
}

// -----

func.func @write_to_no_output(%p: i1, %n: index, %x: f32) {
  scf.forall (%i) in (2) {
    // expected-error@+1 {{expected only ParallelCombiningOpInterface ops}}
    scf.forall.in_parallel {
      "other.write"(%i) : (index) -> ()
    }
  }
  return
}
