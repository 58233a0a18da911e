// RUN: pyasyncopt %s -async-to-async-runtime | FileCheck %s
// RUN: pyasyncopt %s -async-func-to-async-runtime | FileCheck %s

// CHECK-LABEL: @folds_once(
// CHECK: %[[TWO:.*]] = arith.constant 2 : i32
// CHECK-NEXT: %[[FOUR:.*]] = arith.muli %[[TWO]], %[[TWO]]
// CHECK-NEXT: return %[[FOUR]], %arg0
func.func @folds_once(%x: i32) -> (i32, i32) {
  %one = arith.constant 1 : i32
  %two = arith.addi %one, %one : i32
  %four = arith.muli %two, %two : i32
  %same = arith.muli %x, %one : i32
  %still = arith.muli %one, %same : i32
  return %four, %still : i32, i32
}

// CHECK-LABEL: @left_alone(
// CHECK: arith.xori
// CHECK: index.add
func.func @left_alone(%x: i32) -> (i32, index) {
  %zero = arith.xori %x, %x : i32
  %one = index.constant 1
  %two = index.add %one, %one
  return %zero, %two : i32, index
}
