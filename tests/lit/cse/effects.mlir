// RUN: pyasyncopt %s -cse -allow-unregistered-dialect | FileCheck %s

// CHECK-LABEL: func.func @reads_up_to_a_write
// CHECK: return %0, %0, %1, %1
func.func @reads_up_to_a_write(%m: memref<i32>, %x: i32) -> (i32, i32, i32, i32) {
  %a = memref.load %m[] : memref<i32>
  %b = memref.load %m[] : memref<i32>
  memref.store %x, %m[] : memref<i32>
  %c = memref.load %m[] : memref<i32>
  %d = memref.load %m[] : memref<i32>
  return %a, %b, %c, %d : i32, i32, i32, i32
}

// CHECK-LABEL: func.func @nested_and_unknown_writes
// CHECK: return %0, %1, %2
func.func @nested_and_unknown_writes(%m: memref<i32>, %x: i32, %flag: i1) -> (i32, i32, i32) {
  %a = memref.load %m[] : memref<i32>
  scf.if %flag {
    memref.store %x, %m[] : memref<i32>
  }
  %b = memref.load %m[] : memref<i32>
  "some.unknown"() : () -> ()
  %c = memref.load %m[] : memref<i32>
  return %a, %b, %c : i32, i32, i32
}

// Another task may have written by the time that the wait is over.
// CHECK-LABEL: func.func @read_after_an_await
// CHECK: return %0, %1
func.func @read_after_an_await(%m: memref<i32>, %t: !async.token) -> (i32, i32) {
  %a = memref.load %m[] : memref<i32>
  async.await %t : !async.token
  %b = memref.load %m[] : memref<i32>
  return %a, %b : i32, i32
}

// CHECK-LABEL: func.func @allocations_differ
// CHECK: return %alloc, %alloc_0
func.func @allocations_differ() -> (memref<i32>, memref<i32>) {
  %a = memref.alloc() : memref<i32>
  %b = memref.alloc() : memref<i32>
  return %a, %b : memref<i32>, memref<i32>
}

// mlir-opt merges these two, and with them the tasks that each waits for.
// CHECK-LABEL: func.func @groups_differ
// CHECK-NEXT: async.create_group
// CHECK-NEXT: async.create_group
// CHECK-NEXT: return %0, %1
func.func @groups_differ(%n: index) -> (!async.group, !async.group) {
  %unused = async.create_group %n : !async.group
  %a = async.create_group %n : !async.group
  %b = async.create_group %n : !async.group
  return %a, %b : !async.group, !async.group
}
