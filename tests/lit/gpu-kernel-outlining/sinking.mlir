// RUN: pyasyncopt %s -gpu-launch-sink-index-computations -gpu-kernel-outlining | FileCheck %s

// The size needs only the buffer, which is captured anyway. The choice would need one more value, so it stays outside.
// CHECK: args(%arg0 : memref<?xindex>, %[[CHOICE:[0-9]+]] : index)
// CHECK: %c0 = arith.constant 0 : index
// CHECK-NEXT: %dim = memref.dim %arg0, %c0
// CHECK-NEXT: memref.store %arg1, %arg0[%dim]
func.func @cheap_ops_move_in(%buffer: memref<?xindex>, %n: index, %which: i1) {
  %c0 = arith.constant 0 : index
  %size = memref.dim %buffer, %c0 : memref<?xindex>
  %choice = arith.select %which, %size, %c0 : index
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) {
    memref.store %choice, %buffer[%size] : memref<?xindex>
    gpu.terminator
  }
  return
}
