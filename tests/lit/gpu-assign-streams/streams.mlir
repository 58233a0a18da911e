// RUN: pyasyncopt %s -gpu-assign-streams | FileCheck %s

// One branch goes on along the stream, the other forks, and the wait ends all three.
// CHECK-LABEL: @diamond
// CHECK-NEXT:  %[[FIRST:.*]] = gpu.wait async
// CHECK-NEXT:  %[[A:.*]] = gpu.memset async [%[[FIRST]]]
// CHECK-NEXT:  %[[B:.*]] = gpu.memset async [%[[A]]]
// CHECK-NEXT:  %[[FORK:.*]] = gpu.wait async [%[[A]]]
// CHECK-NEXT:  %[[C:.*]] = gpu.memset async [%[[FORK]]]
// CHECK-NEXT:  %[[JOIN:.*]] = gpu.wait async [%[[B]], %[[C]]]
// CHECK-NEXT:  %[[D:.*]] = gpu.memset async [%[[JOIN]]]
// CHECK-NEXT:  gpu.wait [%[[D]], %[[C]], %[[B]]]
// CHECK-NEXT:  return
func.func @diamond(%m: memref<4xi32>, %k: i32) {
  %a = gpu.memset async %m, %k : memref<4xi32>, i32
  %b = gpu.memset async [%a] %m, %k : memref<4xi32>, i32
  %c = gpu.memset async [%a] %m, %k : memref<4xi32>, i32
  %d = gpu.memset async [%b, %c] %m, %k : memref<4xi32>, i32
  gpu.wait [%d]
  return
}

// The host must not wait for %b with %a, and what it has waited for orders nothing more.
// CHECK-LABEL: @early_wait
// CHECK:       %[[A:.*]] = gpu.memset
// CHECK-NEXT:  %[[B:.*]] = gpu.memset async [%[[A]]]
// CHECK-NEXT:  %[[ONLY_A:.*]] = gpu.wait async [%[[A]]]
// CHECK-NEXT:  gpu.wait [%[[ONLY_A]]]
// CHECK-NEXT:  %[[C:.*]] = gpu.memset async [%[[B]]]
// CHECK-NEXT:  gpu.wait [%[[C]]]
// CHECK-NEXT:  return
func.func @early_wait(%m: memref<4xi32>, %k: i32) {
  %a = gpu.memset async %m, %k : memref<4xi32>, i32
  %b = gpu.memset async [%a] %m, %k : memref<4xi32>, i32
  gpu.wait [%a]
  %c = gpu.memset async [%a, %b] %m, %k : memref<4xi32>, i32
  gpu.wait [%c]
  gpu.wait [%b]
  return
}

// CHECK-LABEL: @blocking_and_shared
// CHECK-NEXT:  %[[STREAM:.*]] = gpu.wait async
// CHECK-NEXT:  %[[DONE:.*]] = gpu.memset async [%[[STREAM]]]
// CHECK-NEXT:  gpu.wait [%[[DONE]]]
// CHECK-NEXT:  gpu.alloc host_shared ()
// CHECK-NEXT:  %[[UNUSED:.*]] = gpu.wait async
// CHECK-NEXT:  gpu.wait [%[[UNUSED]]]
// CHECK-NEXT:  return
func.func @blocking_and_shared(%m: memref<4xi32>, %k: i32) {
  gpu.memset %m, %k : memref<4xi32>, i32
  %shared, %token = gpu.alloc async host_shared () : memref<4xi32>
  return
}

// Each yielded token ends a stream of its own, and an event is waited for once.
// CHECK-LABEL: @tasks
// CHECK:         %[[A:.*]] = gpu.memset
// CHECK-NEXT:    %[[AGAIN:.*]] = gpu.wait async [%[[A]]]
// CHECK-NEXT:    async.yield %[[A]], %[[AGAIN]] :
// CHECK:       %[[EVENT:.*]] = async.await
// CHECK-NEXT:  %[[STREAM:.*]] = gpu.wait async [%[[EVENT]]]
// CHECK-NEXT:  %[[B:.*]] = gpu.memset async [%[[STREAM]]]
// CHECK-NEXT:  async.execute {
// CHECK-NEXT:    %[[INSIDE:.*]] = gpu.wait async [%[[STREAM]]]
// CHECK-NEXT:    gpu.wait [%[[INSIDE]]]
// CHECK:       gpu.wait [%[[B]]]
func.func @tasks(%m: memref<4xi32>, %k: i32) {
  %done, %first, %second = async.execute -> (!async.value<!gpu.async.token>, !async.value<!gpu.async.token>) {
    %a = gpu.memset async %m, %k : memref<4xi32>, i32
    async.yield %a, %a : !gpu.async.token, !gpu.async.token
  }
  %event = async.await %first : !async.value<!gpu.async.token>
  %b = gpu.memset async [%event] %m, %k : memref<4xi32>, i32
  %reader = async.execute {
    gpu.wait [%event]
    async.yield
  }
  gpu.wait [%b]
  return
}

// CHECK-LABEL: @awaited_before_the_loop
// CHECK:       scf.for
// CHECK-NEXT:    %[[OWN:.*]] = gpu.wait async{{$}}
// CHECK-NEXT:    gpu.memset async [%[[OWN]]]
func.func @awaited_before_the_loop(%m: memref<4xi32>, %k: i32, %n: index) {
  %a = gpu.memset async %m, %k : memref<4xi32>, i32
  gpu.wait [%a]
  scf.for %i = %n to %n step %n {
    %b = gpu.memset async [%a] %m, %k : memref<4xi32>, i32
    gpu.wait [%b]
  }
  return
}
