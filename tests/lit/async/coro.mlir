// RUN: pyasyncopt %s | pyasyncopt | FileCheck %s
// RUN: pyasyncopt %s -mlir-print-op-generic | pyasyncopt | FileCheck %s

// CHECK-LABEL: @frame
// CHECK-NEXT: %0 = async.coro.id
// CHECK-NEXT: %1 = async.coro.begin %0
// CHECK-NEXT: %2 = async.coro.save %1
// CHECK-NEXT: async.coro.suspend %2, ^bb3, ^bb1, ^bb2
// CHECK: async.coro.free %0, %1
// CHECK: async.coro.end %1
func.func @frame() {
  %id = async.coro.id
  %handle = async.coro.begin %id
  %state = async.coro.save %handle
  async.coro.suspend %state, ^leave, ^resume, ^free
^resume:
  cf.br ^free
^free:
  async.coro.free %id, %handle
  cf.br ^leave
^leave:
  async.coro.end %handle
  return
}

// CHECK: @types(!async.coro.id, !async.coro.handle, !async.coro.state)
func.func private @types(!async.coro.id, !async.coro.handle, !async.coro.state)
