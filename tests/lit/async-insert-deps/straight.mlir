// RUN: pyasyncopt %s -split-input-file -async-insert-deps | FileCheck %s

// The fills are independent, and the last copy needs only the one before it. The host waits where it reads.

// CHECK-LABEL: @conflicts
// CHECK: %[[A:.*]] = gpu.memset async %
// CHECK: %[[B:.*]] = gpu.memset async %
// CHECK: %[[AB:.*]] = gpu.memcpy async [%[[A]], %[[B]]] %
// CHECK: %[[BA:.*]] = gpu.memcpy async [%[[AB]]] %
// CHECK-NEXT: gpu.wait [%[[AB]]]
// CHECK-NEXT: memref.load
// CHECK-NEXT: return
func.func @conflicts(%x: f32) -> f32 {
  %a = memref.alloc() : memref<f32>
  %b = memref.alloc() : memref<f32>
  %0 = gpu.memset async %a, %x : memref<f32>, f32
  %1 = gpu.memset async %b, %x : memref<f32>, f32
  %2 = gpu.memcpy async %b, %a : memref<f32>, memref<f32>
  %3 = gpu.memcpy async %a, %b : memref<f32>, memref<f32>
  %y = memref.load %b[] : memref<f32>
  return %y : f32
}

// -----

// CHECK-LABEL: @parts
// CHECK: %[[LOW:.*]] = gpu.memset async %
// CHECK: %[[HIGH:.*]] = gpu.memset async %
// CHECK: gpu.memset async [%[[LOW]], %[[HIGH]]] %
// CHECK: %[[EVEN:.*]] = gpu.memset async %
// CHECK: gpu.memset async %
// CHECK-NOT: gpu.wait
!part = memref<?xf32, strided<[?], offset: ?>>
func.func @parts(%half: index, %n: index, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %m = memref.alloc(%n) : memref<?xf32>
  %low = memref.subview %m[%c0] [%half] [%c1] : memref<?xf32> to !part
  %high = memref.subview %m[%half] [%half] [%c1] : memref<?xf32> to !part
  %0 = gpu.memset async %low, %x : !part, f32
  %1 = gpu.memset async %high, %x : !part, f32
  %2 = gpu.memset async %m, %x : memref<?xf32>, f32
  %other = memref.alloc(%n) : memref<?xf32>
  %even = memref.subview %other[%c0] [%half] [%c2] : memref<?xf32> to !part
  %odd = memref.subview %other[%c1] [%half] [%c2] : memref<?xf32> to !part
  %3 = gpu.memset async %even, %x : !part, f32
  %4 = gpu.memset async %odd, %x : !part, f32
  return
}

// -----

// A task waits for the device itself. Only the host can hold a GPU op back for a task.

// CHECK-LABEL: @mixed
// CHECK: %[[M:.*]], %[[MADE:.*]] = gpu.alloc async
// CHECK: %[[SET:.*]] = gpu.memset async [%[[MADE]]]
// CHECK-NEXT: %[[TASK:.*]] = async.execute {
// CHECK-NEXT: gpu.wait [%[[SET]]]
// CHECK: async.await %[[TASK]]
// CHECK-NEXT: gpu.dealloc async %[[M]]
func.func @mixed(%x: f32) {
  %m, %made = gpu.alloc async host_shared () : memref<f32>
  %set = gpu.memset async %m, %x : memref<f32>, f32
  %task = async.execute {
    %y = memref.load %m[] : memref<f32>
    async.yield
  }
  %freed = gpu.dealloc async %m : memref<f32>
  return
}

// -----

// Output keeps its order, and so does all that an unknown function may touch. Counting needs none.

// CHECK-LABEL: @effects
// CHECK: %[[FIRST:.*]] = async.execute {
// CHECK: async.execute [%[[FIRST]]] {
// CHECK: async.execute {
// CHECK-NEXT: atomic_rmw
// CHECK: async.execute {
// CHECK-NEXT: atomic_rmw
func.func private @log()
func.func @effects(%x: i32) {
  %count = memref.alloc() : memref<i32>
  %0 = async.execute {
    vector.print %x : i32
    async.yield
  }
  %1 = async.execute {
    func.call @log() : () -> ()
    async.yield
  }
  %2 = async.execute {
    %old = memref.atomic_rmw addi %x, %count[] : (i32, memref<i32>) -> i32
    async.yield
  }
  %3 = async.execute {
    %old = memref.atomic_rmw addi %x, %count[] : (i32, memref<i32>) -> i32
    async.yield
  }
  return
}

// -----

// CHECK-LABEL: @inner_work
// CHECK: %[[OUTER:.*]] = async.execute {
// CHECK-NEXT: %[[SET:.*]] = gpu.memset async
// CHECK-NEXT: gpu.wait [%[[SET]]]
// CHECK: async.await %[[OUTER]]
// CHECK-NEXT: return
func.func @inner_work(%x: f32) {
  %m = memref.alloca() : memref<f32>
  %outer = async.execute {
    %set = gpu.memset async %m, %x : memref<f32>, f32
    async.yield
  }
  return
}
