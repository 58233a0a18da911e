// RUN: pyasyncopt %s -canonicalize | FileCheck %s

// CHECK-LABEL: func.func @there_and_back
// CHECK-NEXT:    return %arg0, %arg1, %arg0
func.func @there_and_back(%x: i32, %y: f32) -> (i32, f32, i32) {
  %packed = builtin.unrealized_conversion_cast %x, %y : i32, f32 to i64
  %back:2 = builtin.unrealized_conversion_cast %packed : i64 to i32, f32
  %same = builtin.unrealized_conversion_cast %x : i32 to i32
  return %back#0, %back#1, %same : i32, f32, i32
}

// CHECK-LABEL: func.func @swapped
// CHECK-NEXT:    %0:2 = builtin.unrealized_conversion_cast %arg0
// CHECK-NEXT:    %1 = builtin.unrealized_conversion_cast %0#1, %0#0
func.func @swapped(%x: i64) -> i64 {
  %halves:2 = builtin.unrealized_conversion_cast %x : i64 to i32, i32
  %y = builtin.unrealized_conversion_cast %halves#1, %halves#0 : i32, i32 to i64
  return %y : i64
}
