// RUN: pyasyncopt %s -split-input-file -async-insert-deps | FileCheck %s --check-prefixes=CHECK,ANY
// RUN: pyasyncopt %s -split-input-file -async-insert-deps=distinct-arguments=true | FileCheck %s --check-prefixes=CHECK,APART

// CHECK-LABEL: @unseen_callers
// CHECK: %[[A:.*]] = gpu.memset async %
// ANY-NEXT: gpu.memset async [%[[A]]] %
// APART-NEXT: gpu.memset async %
func.func @unseen_callers(%a: memref<f32>, %b: memref<f32>, %x: f32) {
  %0 = gpu.memset async %a, %x : memref<f32>, f32
  %1 = gpu.memset async %b, %x : memref<f32>, f32
  return
}

// -----

// Its callers pass distinct buffers, and get no token, so it has to finish.

// CHECK-LABEL: func.func private @both
// CHECK: %[[A:.*]] = gpu.memset async %
// CHECK-NEXT: %[[B:.*]] = gpu.memset async %
// CHECK-NEXT: gpu.wait [%[[A]], %[[B]]]
func.func private @both(%a: memref<f32>, %b: memref<f32>, %x: f32) {
  %0 = gpu.memset async %a, %x : memref<f32>, f32
  %1 = gpu.memset async %b, %x : memref<f32>, f32
  return
}
func.func @swaps(%x: f32) {
  %a = memref.alloc() : memref<f32>
  %b = memref.alloc() : memref<f32>
  call @both(%a, %b, %x) : (memref<f32>, memref<f32>, f32) -> ()
  call @both(%b, %a, %x) : (memref<f32>, memref<f32>, f32) -> ()
  return
}

// -----

// A call that takes and gives a token is ordered by them.

// CHECK-LABEL: func.func private @fill
// CHECK-NEXT: gpu.memset
// CHECK-NEXT: return
// CHECK-LABEL: func.func @chains
// CHECK: %[[FIRST:.*]] = call @fill
// CHECK-NEXT: %[[BOTH:.*]] = gpu.wait async [%{{.*}}, %[[FIRST]]]
// CHECK-NEXT: %[[SECOND:.*]] = call @fill(%[[BOTH]],
// CHECK-NEXT: gpu.dealloc async [%[[SECOND]]]
!token = !gpu.async.token
func.func private @fill(%after: !token, %m: memref<f32>, %x: f32) -> !token {
  %set = gpu.memset async [%after] %m, %x : memref<f32>, f32
  return %set : !token
}
func.func @chains(%m: memref<f32>, %x: f32) {
  %start = gpu.wait async
  %0 = call @fill(%start, %m, %x) : (!token, memref<f32>, f32) -> !token
  %1 = call @fill(%start, %m, %x) : (!token, memref<f32>, f32) -> !token
  %freed = gpu.dealloc async %m : memref<f32>
  return
}
