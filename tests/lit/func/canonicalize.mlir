// RUN: pyasyncopt %s -canonicalize | FileCheck %s

func.func private @twice(i32) -> i32

// CHECK-LABEL: func.func @known_callee
// CHECK-NEXT:    %0 = call @twice(%arg0) : (i32) -> i32
// CHECK-NEXT:    %1 = call_indirect %arg1(%0) : (i32) -> i32
// CHECK-NEXT:    return %1
func.func @known_callee(%x: i32, %unknown: (i32) -> i32) -> i32 {
  %known = constant @twice : (i32) -> i32
  %y = call_indirect %known(%x) : (i32) -> i32
  %z = call_indirect %unknown(%y) : (i32) -> i32
  return %z : i32
}
