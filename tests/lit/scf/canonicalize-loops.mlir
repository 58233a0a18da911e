// RUN: pyasyncopt %s -canonicalize -allow-unregistered-dialect | FileCheck %s

// CHECK-LABEL: @at_most_once
// CHECK-NEXT:  "other.use"(%arg0)
// CHECK-NEXT:  return
func.func @at_most_once(%n: index) {
  %four = arith.constant 4 : index
  %end = arith.addi %n, %four overflow<nsw> : index
  scf.for %i = %n to %n step %four {
    "other.never"() : () -> ()
  }
  scf.for %i = %n to %end step %four {
    "other.use"(%i) : (index) -> ()
  }
  return
}

// The end may wrap around to below the start.
// CHECK-LABEL: @once_or_never
// CHECK:       scf.for
func.func @once_or_never(%n: index) {
  %four = arith.constant 4 : index
  %end = arith.addi %n, %four : index
  scf.for %i = %n to %end step %four {
    "other.use"(%i) : (index) -> ()
  }
  return
}

// The distance between the bounds does not fit their type, yet the loop runs.
// CHECK-LABEL: @wide_range
// CHECK:       scf.for
func.func @wide_range() {
  %start = arith.constant -100 : i8
  %end = arith.constant 100 : i8
  %step = arith.constant 50 : i8
  scf.for %i = %start to %end step %step : i8 {
    "other.use"(%i) : (i8) -> ()
  }
  return
}

// CHECK-LABEL: @carried_values
// CHECK-NEXT:  %[[R:.*]] = scf.for {{.*}} iter_args(%[[A:.*]] = %arg2) -> (i32) {
// CHECK-NEXT:    "other.next"(%arg1, %[[A]], %[[A]])
// CHECK:       return %arg1, %[[R]], %[[R]]
func.func @carried_values(%n: index, %x: i32, %y: i32, %m: index) -> (i32, i32, i32) {
  %r:4 = scf.for %i = %n to %m step %n iter_args(%fixed = %x, %a = %y, %twin = %y, %unused = %x)
      -> (i32, i32, i32, i32) {
    %next = "other.next"(%fixed, %a, %twin) : (i32, i32, i32) -> i32
    scf.yield %fixed, %next, %next, %next : i32, i32, i32, i32
  }
  return %r#0, %r#1, %r#2 : i32, i32, i32
}

// CHECK-LABEL: @test_is_known_in_body
// CHECK:       "other.next"(%true, %true, %false)
func.func @test_is_known_in_body(%x: i32, %limit: i32) {
  %r:2 = scf.while (%a = %x) : (i32) -> (i1, i32) {
    %below = arith.cmpi slt, %a, %limit : i32
    scf.condition(%below) %below, %a : i1, i32
  } do {
  ^body(%held: i1, %b: i32):
    %again = arith.cmpi slt, %b, %limit : i32
    %inverse = arith.cmpi sge, %b, %limit : i32
    %next = "other.next"(%held, %again, %inverse) : (i1, i1, i1) -> i32
    scf.yield %next : i32
  }
  return
}

// CHECK-LABEL: @swapped_arguments
// CHECK-NEXT:  %[[R:.*]]:2 = scf.while (%[[A:.*]] = %arg0, %[[B:.*]] = %arg1) : (i32, f32) -> (i32, f32)
// CHECK:       scf.condition(%{{.*}}) %[[A]], %[[B]]
// CHECK:       return %[[R]]#1, %[[R]]#0
func.func @swapped_arguments(%x: i32, %y: f32) -> (f32, i32) {
  %r:2 = scf.while (%a = %x, %b = %y) : (i32, f32) -> (f32, i32) {
    %go = "other.test"() : () -> i1
    scf.condition(%go) %b, %a : f32, i32
  } do {
  ^body(%c: f32, %d: i32):
    %next:2 = "other.next"(%c, %d) : (f32, i32) -> (i32, f32)
    scf.yield %next#0, %next#1 : i32, f32
  }
  return %r#0, %r#1 : f32, i32
}

// CHECK-LABEL: @guarded_work
// CHECK:       %[[TEST:.*]]:2 = "other.test"
// CHECK-NEXT:  scf.condition(%[[TEST]]#0) %[[TEST]]#1 : i32
// CHECK:       ^bb0(%[[SEEN:.*]]: i32):
// CHECK-NEXT:  %[[WORK:.*]] = "other.work"(%[[SEEN]])
// CHECK-NEXT:  "other.use"(%[[WORK]])
// CHECK:       return %arg0
func.func @guarded_work(%x: i32) -> i32 {
  %r = scf.while : () -> i32 {
    %go, %seen = "other.test"() : () -> (i1, i32)
    %v = scf.if %go -> i32 {
      %w = "other.work"(%seen) : (i32) -> i32
      scf.yield %w : i32
    } else {
      scf.yield %x : i32
    }
    scf.condition(%go) %v : i32
  } do {
  ^body(%a: i32):
    "other.use"(%a) : (i32) -> ()
    scf.yield
  }
  return %r : i32
}

// CHECK-LABEL: @parallel_dimensions
// CHECK:       scf.parallel (%[[I:.*]], %[[K:.*]]) = (%c0, %c0) to (%arg0, %arg0)
// CHECK-NEXT:    "other.use"(%[[I]], %c0, %[[K]])
func.func @parallel_dimensions(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.parallel (%i, %j) = (%c0, %c0) to (%n, %c1) step (%c1, %c1) {
    scf.parallel (%k) = (%c0) to (%n) step (%c1) {
      "other.use"(%i, %j, %k) : (index, index, index) -> ()
    }
  }
  return
}

// CHECK-LABEL: @one_reduction
// CHECK-NEXT:  %[[R:.*]] = arith.subf %arg0, %arg1
// CHECK-NEXT:  return %[[R]]
func.func @one_reduction(%x: f32, %y: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.parallel (%i) = (%c0) to (%c1) step (%c1) init (%x) -> f32 {
    scf.reduce(%y : f32) {
    ^combine(%a: f32, %b: f32):
      %c = arith.subf %a, %b : f32
      scf.reduce.return %c : f32
    }
  }
  return %r : f32
}

// CHECK-LABEL: @forall_bounds
// CHECK:       scf.forall (%[[I:.*]]) in (6) {
// CHECK-NEXT:    "other.use"(%[[I]], %c3, %arg0)
// CHECK:       scf.forall (%{{.*}}) in (1) {
// CHECK-NEXT:    "other.use"(%c0)
// CHECK:       return %arg0
func.func @forall_bounds(%t: tensor<6xf32>) -> tensor<6xf32> {
  %six = arith.constant 6 : index
  %r = scf.forall (%i, %j) = (0, 3) to (%six, 5) step (1, 2) shared_outs(%out = %t) -> tensor<6xf32> {
    "other.use"(%i, %j, %out) : (index, index, tensor<6xf32>) -> ()
  }
  scf.forall (%i) in (1) {
    "other.use"(%i) : (index) -> ()
  } {mapping = [#gpu.thread<x>]}
  return %r : tensor<6xf32>
}
