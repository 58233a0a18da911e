// RUN: pyasyncopt %s -canonicalize | FileCheck %s

func.func private @effect(i1) -> i32

// CHECK-LABEL: @constant_condition
// CHECK-NOT:   scf.if
// CHECK:       call @effect(%arg1)
// CHECK-NEXT:  return
func.func @constant_condition(%p: i1, %q: i1) -> i32 {
  %false = arith.constant false
  %r = scf.if %false -> i32 {
    %a = func.call @effect(%p) : (i1) -> i32
    scf.yield %a : i32
  } else {
    %b = func.call @effect(%q) : (i1) -> i32
    scf.yield %b : i32
  }
  return %r : i32
}

// CHECK-LABEL: @opposite_conditions
// CHECK-NEXT:  scf.if %arg0 {
// CHECK-NEXT:    call @effect(%arg1)
// CHECK-NEXT:  } else {
// CHECK-NEXT:    call @effect(%arg2)
// CHECK-NEXT:  }
// CHECK-NEXT:  return
func.func @opposite_conditions(%p: i1, %q: i1, %r: i1) {
  %true = arith.constant true
  %not_p = arith.xori %p, %true : i1
  scf.if %p {
    %a = func.call @effect(%q) : (i1) -> i32
  } else {
  }
  scf.if %not_p {
    %b = func.call @effect(%r) : (i1) -> i32
  }
  return
}

// CHECK-LABEL: @nested
// CHECK:       %[[BOTH:.*]] = arith.andi %arg0, %arg1
// CHECK-NEXT:  scf.if %[[BOTH]] {
// CHECK-NEXT:    call @effect(%true)
func.func @nested(%p: i1, %q: i1) {
  scf.if %p {
    scf.if %q {
      %true = arith.constant true
      %a = func.call @effect(%true) : (i1) -> i32
    }
  }
  return
}

// CHECK-LABEL: @condition_is_known_inside
// CHECK:       call @effect(%true)
// CHECK:       call @effect(%false)
func.func @condition_is_known_inside(%p: i1) {
  scf.if %p {
    %a = func.call @effect(%p) : (i1) -> i32
  } else {
    %b = func.call @effect(%p) : (i1) -> i32
  }
  return
}

// CHECK-LABEL: @values_from_outside
// CHECK-NEXT:  %[[CHOSEN:.*]] = arith.select %arg0, %arg2, %arg3
// CHECK-NEXT:  %[[COMPUTED:.*]] = scf.if %arg0 -> (i32) {
// CHECK:       return %[[CHOSEN]], %[[COMPUTED]], %[[COMPUTED]], %arg2
func.func @values_from_outside(%p: i1, %q: i1, %x: i32, %y: i32) -> (i32, i32, i32, i32) {
  %r:5 = scf.if %p -> (i32, i32, i32, i32, i32) {
    %a = func.call @effect(%q) : (i1) -> i32
    scf.yield %x, %a, %a, %x, %a : i32, i32, i32, i32, i32
  } else {
    scf.yield %y, %y, %y, %x, %x : i32, i32, i32, i32, i32
  }
  return %r#0, %r#1, %r#2, %r#3 : i32, i32, i32, i32
}

// CHECK-LABEL: @known_case
// CHECK-NEXT:  return %arg1, %arg0
func.func @known_case(%x: i32, %y: i32) -> (i32, i32) {
  %two = arith.constant 2 : index
  %a = scf.index_switch %two -> i32 case 2 { scf.yield %y : i32 } default { scf.yield %x : i32 }
  %b = scf.index_switch %two -> i32 case 3 { scf.yield %y : i32 } default { scf.yield %x : i32 }
  return %a, %b : i32, i32
}

// CHECK-LABEL: @regions
// CHECK:       scf.execute_region no_inline {
// CHECK:       cf.cond_br %arg0, ^bb1, ^bb2(%arg1 : i32)
// CHECK:       ^bb2(%[[RESULT:.*]]: i32):
// CHECK-NEXT:  return %[[RESULT]]
func.func @regions(%p: i1, %x: i32) -> i32 {
  %same = scf.execute_region -> i32 no_inline {
    %a = func.call @effect(%p) : (i1) -> i32
    scf.yield %x : i32
  }
  %r = scf.execute_region -> i32 {
    cf.cond_br %p, ^work, ^skip
  ^work:
    %b = func.call @effect(%p) : (i1) -> i32
    scf.yield %b : i32
  ^skip:
    scf.yield %same : i32
  }
  return %r : i32
}
