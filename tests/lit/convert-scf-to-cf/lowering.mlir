// RUN: pyasyncopt %s -convert-scf-to-cf -allow-unregistered-dialect | FileCheck %s

// CHECK-LABEL: @counted
// CHECK-NEXT:    cf.br ^bb1(%arg0, %arg3 : i8, f32)
// CHECK-NEXT:  ^bb1(%0: i8, %1: f32):
// CHECK-NEXT:    %2 = arith.cmpi ult, %0, %arg1
// CHECK-NEXT:    cf.cond_br %2, ^bb2, ^bb3
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    %3 = arith.negf %1
// CHECK-NEXT:    %4 = arith.addi %0, %arg2
// CHECK-NEXT:    cf.br ^bb1(%4, %3 : i8, f32) {loop_annotation = #loop_annotation}
// CHECK-NEXT:  ^bb3:
// CHECK-NEXT:    return %1
func.func @counted(%start: i8, %end: i8, %step: i8, %x: f32) -> f32 {
  %r = scf.for unsigned %i = %start to %end step %step iter_args(%a = %x) -> f32 : i8 {
    %b = arith.negf %a : f32
    scf.yield %b : f32
  } {loop_annotation = #llvm.loop_annotation<mustProgress = true>, dropped}
  return %r : f32
}

// CHECK-LABEL: @nested_choice
// CHECK:         cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    cf.br ^bb5(%arg3 : f32)
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    cf.cond_br %arg1, ^bb3, ^bb4
// CHECK:       ^bb4:
// CHECK-NEXT:    cf.br ^bb5(%arg2 : f32)
// CHECK-NEXT:  ^bb5(%[[R:.*]]: f32):
// CHECK-NEXT:    cf.br ^bb6
// CHECK:         return %[[R]]
func.func @nested_choice(%p: i1, %q: i1, %x: f32, %y: f32) -> f32 {
  %true = arith.constant true
  %not_p = arith.xori %p, %true : i1
  %r = scf.if %not_p -> f32 {
    scf.if %q {
      "other.work"() : () -> ()
    }
    scf.yield %x : f32
  } else {
    scf.yield %y : f32
  }
  return %r : f32
}

// CHECK-LABEL: @conditional_loops
// CHECK:       ^bb1(%0: i32):
// CHECK-NEXT:    cf.cond_br %arg0, ^bb2(%0 : i32), ^bb3
// CHECK:         cf.br ^bb1(%arg1 : i32)
// CHECK-NEXT:  ^bb3:
// CHECK-NEXT:    cf.br ^bb4(%0 : i32)
// CHECK:         %[[NEXT:.*]] = "other.next"
// CHECK-NEXT:    cf.cond_br %arg0, ^bb4(%[[NEXT]] : i32), ^bb5
// CHECK:         return %[[NEXT]]
func.func @conditional_loops(%p: i1, %x: i32) -> i32 {
  %r = scf.while (%a = %x) : (i32) -> i32 {
    scf.condition(%p) %a : i32
  } do {
  ^body(%b: i32):
    scf.yield %x : i32
  }
  %s = scf.while (%a = %r) : (i32) -> i32 {
    %next = "other.next"(%a) : (i32) -> i32
    scf.condition(%p) %next : i32
  } do {
  ^body(%b: i32):
    scf.yield %b : i32
  }
  return %s : i32
}

// CHECK-LABEL: @cases
// CHECK-NEXT:    %0 = arith.index_cast %arg0 : index to i64
// CHECK-NEXT:    cf.switch %0 : i64, [
// CHECK-NEXT:      default: ^bb2,
// CHECK-NEXT:      5: ^bb1
// CHECK:       ^bb1:
// CHECK-NEXT:    cf.br ^bb5(%arg1 : f32)
// CHECK:       ^bb3:
// CHECK-NEXT:    cf.br ^bb4(%arg2 : f32)
// CHECK:       ^bb5(%[[R:.*]]: f32):
// CHECK-NEXT:    return %[[R]]
func.func @cases(%n: index, %x: f32, %y: f32) -> f32 {
  %r = scf.index_switch %n -> f32
  case 5 {
    scf.yield %x : f32
  }
  default {
    %z = scf.execute_region -> f32 {
      scf.yield %y : f32
    }
    scf.yield %z : f32
  }
  return %r : f32
}

// CHECK-LABEL: @reduction
// CHECK:       ^bb1(%[[I:.*]]: index, %[[TOTAL:.*]]: f32):
// CHECK:       ^bb3(%[[J:.*]]: index, %[[SUM:.*]]: f32):
// CHECK:         %[[TERM:.*]] = "other.term"(%[[I]], %[[J]])
// CHECK-NEXT:    %[[NEXT:.*]] = arith.addf %[[SUM]], %[[TERM]]
// CHECK:         cf.br ^bb3(%{{.*}}, %[[NEXT]] : index, f32)
// CHECK:         cf.br ^bb1(%{{.*}}, %[[SUM]] : index, f32)
// CHECK:         return %[[TOTAL]]
func.func @reduction(%start: index, %end: index, %step: index, %x: f32) -> f32 {
  %r = scf.parallel (%i, %j) = (%start, %start) to (%end, %end) step (%step, %step) init (%x) -> f32 {
    %term = "other.term"(%i, %j) : (index, index) -> f32
    scf.reduce(%term : f32) {
    ^combine(%a: f32, %b: f32):
      %sum = arith.addf %a, %b : f32
      scf.reduce.return %sum : f32
    }
  }
  return %r : f32
}

// CHECK-LABEL: @static_bounds
// CHECK-NEXT:    %c0 = arith.constant 0
// CHECK-NEXT:    %c9 = arith.constant 9
// CHECK-NEXT:    %c1 = arith.constant 1
// CHECK-NEXT:    cf.br ^bb1(%c0 : index)
// CHECK:         "other.use"(%0)
// CHECK:       ^bb3:
// CHECK-NEXT:    "other.once"
func.func @static_bounds() {
  scf.forall (%i) in (9) {
    "other.use"(%i) : (index) -> ()
  }
  scf.forall () in () {
    "other.once"() : () -> ()
  }
  return
}
