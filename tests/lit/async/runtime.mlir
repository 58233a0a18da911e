// RUN: pyasyncopt %s | pyasyncopt | FileCheck %s
// RUN: pyasyncopt %s -mlir-print-op-generic | pyasyncopt | FileCheck %s

// CHECK-LABEL: @produce
// CHECK-NEXT: %0 = async.runtime.create : !async.token
// CHECK-NEXT: %1 = async.runtime.create : !async.value<i8>
// CHECK-NEXT: async.runtime.store %arg0, %1 : <i8>
// CHECK-NEXT: async.runtime.set_available %1 : !async.value<i8>
// CHECK-NEXT: async.runtime.set_error %0 : !async.token
// CHECK-NEXT: async.runtime.add_ref %0 {count = 3 : i64} : !async.token
// CHECK-NEXT: async.runtime.drop_ref %1 {count = 1 : i64} : !async.value<i8>
func.func @produce(%byte: i8) {
  %t = async.runtime.create : !async.token
  %v = async.runtime.create : !async.value<i8>
  async.runtime.store %byte, %v : !async.value<i8>
  async.runtime.set_available %v : !async.value<i8>
  async.runtime.set_error %t : !async.token
  async.runtime.add_ref %t {count = 3} : !async.token
  async.runtime.drop_ref %v {count = 1} : !async.value<i8>
  return
}

// CHECK-LABEL: @consume
// CHECK-NEXT: %0 = async.runtime.num_worker_threads : index
// CHECK-NEXT: %1 = async.runtime.create_group %0 : !async.group
// CHECK-NEXT: %2 = async.runtime.add_to_group %arg0, %1 : !async.value<i8>
// CHECK-NEXT: async.runtime.await %1 : !async.group
// CHECK-NEXT: %3 = async.runtime.is_error %1 : !async.group
// CHECK-NEXT: %4 = async.runtime.load %arg0 : <i8>
// CHECK-NEXT: async.runtime.resume %arg1
// CHECK-NEXT: async.runtime.await_and_resume %arg0, %arg1 : !async.value<i8>
func.func @consume(%v: !async.value<i8>, %handle: !async.coro.handle) {
  %workers = async.runtime.num_worker_threads : index
  %group = async.runtime.create_group %workers : !async.group
  %rank = async.runtime.add_to_group %v, %group : !async.value<i8>
  async.runtime.await %group : !async.group
  %failed = async.runtime.is_error %group : !async.group
  %byte = async.runtime.load %v : <i8>
  async.runtime.resume %handle
  async.runtime.await_and_resume %v, %handle : !async.value<i8>
  return
}
