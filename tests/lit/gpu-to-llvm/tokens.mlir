// RUN: pyasyncopt %s -gpu-to-llvm | FileCheck %s

// Each iteration's stream waits for the carried event, and hands on a new one.
// CHECK-LABEL: llvm.func @loop
// CHECK:       %[[FIRST:.*]] = llvm.call @mgpuEventCreate()
// CHECK:       %[[LAST:.*]] = scf.for {{.*}} iter_args(%[[CARRIED:.*]] = %[[FIRST]]) -> (!llvm.ptr)
// CHECK-NEXT:    %[[STREAM:.*]] = llvm.call @mgpuStreamCreate()
// CHECK-NEXT:    llvm.call @mgpuStreamWaitEvent(%[[STREAM]], %[[CARRIED]])
// CHECK-NEXT:    llvm.call @mgpuEventDestroy(%[[CARRIED]])
// CHECK:         llvm.call @mgpuMemset32({{.*}}, %[[STREAM]])
// CHECK-NEXT:    %[[NEXT:.*]] = llvm.call @mgpuEventCreate()
// CHECK-NEXT:    llvm.call @mgpuEventRecord(%[[NEXT]], %[[STREAM]])
// CHECK-NEXT:    llvm.call @mgpuStreamDestroy(%[[STREAM]])
// CHECK-NEXT:    scf.yield %[[NEXT]]
// CHECK:       llvm.call @mgpuEventSynchronize(%[[LAST]])
// CHECK-NEXT:  llvm.call @mgpuEventDestroy(%[[LAST]])
func.func @loop(%m: memref<4xi32>, %k: i32, %n: index) {
  %first = gpu.wait async
  %last = scf.for %i = %n to %n step %n iter_args(%token = %first) -> !gpu.async.token {
    %next = gpu.memset async [%token] %m, %k : memref<4xi32>, i32
    scf.yield %next : !gpu.async.token
  }
  gpu.wait [%last]
  return
}

// CHECK-LABEL: llvm.func @dies_on_an_edge(%arg0: !llvm.ptr, %arg1: i1)
// CHECK:       ^bb1:
// CHECK-NEXT:    llvm.call @mgpuEventSynchronize(%arg0)
// CHECK-NEXT:    llvm.call @mgpuEventDestroy(%arg0)
// CHECK:       ^bb2:
// CHECK-NEXT:    llvm.call @mgpuEventDestroy(%arg0)
// CHECK-NEXT:    llvm.br ^bb3
func.func @dies_on_an_edge(%token: !gpu.async.token, %c: i1) {
  cf.cond_br %c, ^wait, ^done
^wait:
  gpu.wait [%token]
  cf.br ^done
^done:
  return
}

// Two readers share the value's event, so each works on a copy.
// CHECK-LABEL: func @shared_value
// CHECK:       %[[SHARED:.*]] = async.await
// CHECK-NOT:   llvm.call @mgpuEventDestroy(%[[SHARED]])
// CHECK:       return
func.func @shared_value(%value: !async.value<!gpu.async.token>) {
  %token = async.await %value : !async.value<!gpu.async.token>
  gpu.wait [%token]
  return
}
