// RUN: pyasyncopt %s -canonicalize -cse | FileCheck %s

// CHECK-LABEL: @group_without_members
// CHECK-NEXT: return
func.func @group_without_members(%n: index) {
  %unused = async.create_group %n : !async.group
  %awaited = async.create_group %n : !async.group
  async.await_all %awaited
  async.await_all %awaited
  return
}

// CHECK-LABEL: @groups_of_one_size_stay_apart
// CHECK-NEXT: %0 = async.create_group
// CHECK-NEXT: %1 = async.create_group
// CHECK-NEXT: async.add_to_group %arg1, %0
// CHECK-NEXT: async.await_all %0
// CHECK-NEXT: return %1
func.func @groups_of_one_size_stay_apart(%n: index, %t: !async.token) -> !async.group {
  %filled = async.create_group %n : !async.group
  %returned = async.create_group %n : !async.group
  %rank = async.add_to_group %t, %filled : !async.token
  async.await_all %filled
  return %returned : !async.group
}

// CHECK-LABEL: @unused_tasks
// CHECK-NEXT: async.execute {
// CHECK-NEXT: memref.store
// CHECK-NOT: async.execute
func.func @unused_tasks(%cell: memref<i8>, %x: i8) {
  %writes = async.execute {
    memref.store %x, %cell[] : memref<i8>
    async.yield
  }
  %idle, %copy = async.execute -> !async.value<i8> { async.yield %x : i8 }
  return
}
