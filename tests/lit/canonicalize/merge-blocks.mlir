// RUN: pyasyncopt %s -canonicalize=region-simplify=aggressive -allow-unregistered-dialect | FileCheck %s
// RUN: pyasyncopt %s -canonicalize -allow-unregistered-dialect | FileCheck %s --check-prefix=NORMAL

// CHECK-LABEL: func.func @identical
// CHECK-NEXT: "some.work"
// CHECK-NEXT: return
// NORMAL-LABEL: func.func @identical
// NORMAL-NEXT: cf.cond_br
func.func @identical(%flag: i1) {
  cf.cond_br %flag, ^left, ^right
^left:
  "some.work"() : () -> ()
  return
^right:
  "some.work"() : () -> ()
  return
}

// CHECK-LABEL: func.func @one_argument_for_each_difference
// CHECK-NEXT: %0 = arith.select %arg0, %arg1, %arg2
// CHECK-NEXT: "some.work"(%0, %arg1, %0)
func.func @one_argument_for_each_difference(%flag: i1, %x: i32, %y: i32) {
  cf.cond_br %flag, ^left, ^right
^left:
  "some.work"(%x, %x, %x) : (i32, i32, i32) -> ()
  return
^right:
  "some.work"(%y, %x, %y) : (i32, i32, i32) -> ()
  return
}

// CHECK-LABEL: func.func @different_wiring
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2
func.func @different_wiring(%flag: i1) -> i32 {
  cf.cond_br %flag, ^left, ^right
^left:
  %a:2 = "some.pair"() : () -> (i32, i32)
  return %a#0 : i32
^right:
  %b:2 = "some.pair"() : () -> (i32, i32)
  return %b#1 : i32
}

// CHECK-LABEL: func.func @foreign_branch_takes_no_new_operands
// CHECK-NEXT: "some.branch"()[^bb1, ^bb2]
func.func @foreign_branch_takes_no_new_operands(%x: i32, %y: i32) -> i32 {
  "some.branch"()[^left, ^right] : () -> ()
^left:
  return %x : i32
^right:
  return %y : i32
}

// CHECK-LABEL: func.func @argument_that_never_varies
// CHECK: "some.use"(%arg1)
// NORMAL-LABEL: func.func @argument_that_never_varies
// NORMAL: "some.use"(%0)
func.func @argument_that_never_varies(%flag: i1, %x: i32) {
  cf.cond_br %flag, ^detour, ^join(%x : i32)
^detour:
  "some.work"() : () -> ()
  cf.br ^join(%x : i32)
^join(%same: i32):
  "some.use"(%same) : (i32) -> ()
  return
}
