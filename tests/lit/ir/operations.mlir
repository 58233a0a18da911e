// RUN: pyasyncopt %s -allow-unregistered-dialect | FileCheck %s
// RUN: pyasyncopt %s -allow-unregistered-dialect -mlir-print-op-generic | pyasyncopt -allow-unregistered-dialect | FileCheck %s

// CHECK-LABEL: func.func @result_groups
// CHECK-NEXT:    %0:4 = "a.four"() : () -> (i1, i8, i16, i32)
// CHECK-NEXT:    "a.use"(%0#0, %0#2, %0#1, %0#3) : (i1, i16, i8, i32) -> ()
func.func @result_groups() {
  %a, %b:2, %c = "a.four"() : () -> (i1, i8, i16, i32)
  "a.use"(%a, %b#1, %b, %c#0) : (i1, i16, i8, i32) -> ()
  return
}

// CHECK-LABEL: func.func @properties
// CHECK-NEXT:    "a.dictionary"() <{a = 1 : i64, b}> {c = "x"} : () -> ()
// CHECK-NEXT:    "a.scalar"() <7 : i8> : () -> ()
// CHECK-NEXT:    %c1_i32 = arith.constant 1 : i32
// CHECK-NEXT:    %c2_i32 = arith.constant {note} 2 : i32
func.func @properties() {
  "a.dictionary"() <{b, a = 1}> {c = "x"} : () -> ()
  "a.scalar"() <7 : i8> : () -> ()
  %0 = "arith.constant"() <{value = 1 : i32}> : () -> i32
  %1 = "arith.constant"() {note, value = 2 : i32} : () -> i32
  return
}

// CHECK-LABEL: func.func @regions
// CHECK-NEXT:    "a.three"() ({
// CHECK-NEXT:    }, {
// CHECK-NEXT:    ^bb0:
// CHECK-NEXT:    }, {
// CHECK-NEXT:    ^bb0(%arg0: i32):
// CHECK-NEXT:      %0 = arith.addi %arg0, %arg0 : i32
// CHECK-NEXT:    }) : () -> ()
func.func @regions() {
  "a.three"() ({}, { ^empty: }, { ^entry(%x: i32): %y = arith.addi %x, %x : i32 }) : () -> ()
  return
}

// CHECK-LABEL: func.func @blocks
// CHECK-NEXT:    "a.branch"()[^bb2, ^bb1, ^bb2] : () -> ()
// CHECK-NEXT:  ^bb1: // pred: ^bb0
// CHECK-NEXT:    cf.br ^bb2
// CHECK-NEXT:  ^bb2: // 3 preds: ^bb0, ^bb0, ^bb1
// CHECK-NEXT:    "a.exit"() : () -> ()
// CHECK-NEXT:  ^bb3(%0: f32): // no predecessors
func.func @blocks() {
^start:
  "a.branch"()[^$last, ^7, ^$last] : () -> ()
^7():
  cf.br ^$last
^$last:
  "a.exit"() : () -> ()
^dead(%x: f32):
  return
}
