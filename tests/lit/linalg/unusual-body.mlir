// RUN: pyasyncopt %s -split-input-file | FileCheck %s

// CHECK: @another_body(
// CHECK-NEXT: "linalg.exp"(%arg0, %arg0) <{operandSegmentSizes = array<i32: 1, 1>}> ({
// CHECK-NEXT: ^bb0(%arg1: f32, %arg2: f32):
// CHECK-NEXT: %0 = math.log %arg1 : f32
// CHECK-NEXT: linalg.yield %0 : f32
// CHECK-NEXT: }) : (memref<4xf32>, memref<4xf32>) -> ()
// CHECK-NEXT: return
// The custom form has no room for another body, so the op stays generic.
func.func @another_body(%m: memref<4xf32>) {
  "linalg.exp"(%m, %m) <{operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%x: f32, %y: f32):
    %0 = math.log %x : f32
    linalg.yield %0 : f32
  }) : (memref<4xf32>, memref<4xf32>) -> ()
  return
}
