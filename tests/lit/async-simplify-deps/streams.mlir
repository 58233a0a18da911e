// RUN: pyasyncopt %s -async-simplify-deps | FileCheck %s

// Lowered, a blocking wait destroys the streams of its operands. Each stream keeps one, though it orders nothing.

// CHECK-LABEL: @two_streams
// CHECK: %[[X:.*]] = gpu.memset
// CHECK: %[[Y:.*]] = gpu.memset
// CHECK-NEXT: gpu.wait [%[[Y]]]
// CHECK-NEXT: gpu.wait [%[[X]]]
// CHECK-NEXT: return
func.func @two_streams(%m: memref<f32>, %v: f32) {
  %first = gpu.wait async
  %x = gpu.memset async [%first] %m, %v : memref<f32>, f32
  %second = gpu.wait async [%x]
  %y = gpu.memset async [%second] %m, %v : memref<f32>, f32
  gpu.wait [%second, %y]
  gpu.wait [%x]
  gpu.wait [%x, %y]
  return
}
