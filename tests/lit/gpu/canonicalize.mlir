// RUN: pyasyncopt %s -canonicalize -allow-unregistered-dialect | FileCheck %s

// CHECK-LABEL: @waits_for_nothing(
// CHECK-NEXT: return
func.func @waits_for_nothing(%in: !gpu.async.token) {
  %ready = gpu.wait async
  %unused = gpu.wait async [%in, %in]
  gpu.wait [%ready]
  gpu.wait
  return
}

// CHECK-LABEL: @renamed_token(
// CHECK-NEXT: gpu.wait [%arg0]
// CHECK-NEXT: return
func.func @renamed_token(%in: !gpu.async.token) {
  %ready = gpu.wait async
  %first = gpu.wait async [%in]
  %second = gpu.wait async [%ready, %first]
  gpu.wait [%second]
  return
}

// CHECK-LABEL: @join_stays(
// CHECK-NEXT: %0 = gpu.wait async [%arg0, %arg1]
// CHECK-NEXT: return %0
func.func @join_stays(%a: !gpu.async.token, %b: !gpu.async.token) -> !gpu.async.token {
  %both = gpu.wait async [%a, %b]
  return %both : !gpu.async.token
}

// CHECK-LABEL: @copy_never_read(
// CHECK-NOT: gpu.memcpy
// CHECK: gpu.dealloc [%arg1]
func.func @copy_never_read(%from: memref<4xf32>, %in: !gpu.async.token) {
  %to = gpu.alloc () : memref<4xf32>
  %copied = gpu.memcpy async [%in] %to, %from : memref<4xf32>, memref<4xf32>
  gpu.dealloc [%copied] %to : memref<4xf32>
  return
}

// CHECK-LABEL: @copy_that_blocks_on_a_token(
// CHECK: gpu.memcpy [%arg1]
func.func @copy_that_blocks_on_a_token(%from: memref<4xf32>, %in: !gpu.async.token) {
  %to = gpu.alloc () : memref<4xf32>
  gpu.memcpy [%in] %to, %from : memref<4xf32>, memref<4xf32>
  return
}

// CHECK-LABEL: @casts(
// CHECK-NEXT: gpu.memset %arg0, %arg2 : memref<4xf32>, f32
// CHECK-NEXT: gpu.memcpy %arg1, %arg0 : memref<?xf32>, memref<4xf32>
func.func @casts(%four: memref<4xf32>, %to: memref<?xf32>, %x: f32) {
  %some = memref.cast %four : memref<4xf32> to memref<?xf32>
  gpu.memset %some, %x : memref<?xf32>, f32
  gpu.memcpy %to, %some : memref<?xf32>, memref<?xf32>
  return
}

// CHECK-LABEL: @size_of_allocation(
// CHECK-NEXT: return %arg1
func.func @size_of_allocation(%rows: index, %columns: index) -> index {
  %c2 = arith.constant 2 : index
  %buffer = gpu.alloc (%rows, %columns) : memref<?x3x?xf32>
  %size = memref.dim %buffer, %c2 : memref<?x3x?xf32>
  return %size : index
}

// CHECK-LABEL: @in_a_launch(
// CHECK: threads(%[[TX:arg[0-9]+]],
// CHECK-NEXT: gpu.barrier
// CHECK-NEXT: %[[SUM:.*]] = gpu.all_reduce add %arg1 uniform
// CHECK: %[[ONE:.*]] = gpu.subgroup_broadcast %[[SUM]], first_active_lane
// CHECK-NEXT: "user.use"(%c0, %[[TX]], %c0, %[[ONE]])
func.func @in_a_launch(%n: index, %x: f32) {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %n, %gz = %n) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %c1) {
    gpu.barrier
    gpu.barrier
    %sum = gpu.all_reduce add %x {} : (f32) -> f32
    %own = gpu.subgroup_reduce mul %sum cluster(size = 1) : (f32) -> f32
    %one = gpu.subgroup_broadcast %own, first_active_lane : f32
    %same = gpu.subgroup_broadcast %one, first_active_lane : f32
    "user.use"(%bx, %tx, %tz, %same) : (index, index, index, f32) -> ()
    gpu.terminator
  }
  return
}

// CHECK-LABEL: @idle_launch(
// CHECK-NEXT: return
func.func @idle_launch(%n: index) {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    %sum = arith.addi %bx, %tx : index
    gpu.terminator
  }
  return
}
