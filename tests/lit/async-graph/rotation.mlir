// RUN: pyasyncopt %s -async-graph=%t.dot -o %t.mlir
// RUN: FileCheck %s < %t.dot

// A token from before the loop is no dependency on the previous iteration, though it is passed along.

// CHECK: [[START:n[0-9]+]] [label="%start = gpu.wait
// CHECK: [[SET:n[0-9]+]] [label="%set = gpu.memset
// CHECK: [[START]] -> [[SET]]
// CHECK-NEXT: [[SET]] -> [[SET]] [{{.*}}2 iterations later
// CHECK-NEXT: }
func.func @two_in_flight(%m: memref<f32>, %x: f32, %n: index) {
  %start = gpu.wait async
  affine.for %i = 0 to %n iter_args(%older = %start, %newer = %start) -> (!gpu.async.token, !gpu.async.token) {
    %set = gpu.memset async [%older] %m, %x : memref<f32>, f32
    affine.yield %newer, %set : !gpu.async.token, !gpu.async.token
  }
  return
}
