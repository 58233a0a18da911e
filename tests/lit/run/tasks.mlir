// RUN: pyasyncopt %s -split-input-file -run -schedules=8 | FileCheck %s --match-full-lines

// Values, dependencies and groups order the work.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %squares = memref.alloc() : memref<3xindex>
  %group = async.create_group %c3 : !async.group
  scf.for %i = %c0 to %c3 step %c1 {
    %done = async.execute {
      %square = arith.muli %i, %i : index
      memref.store %square, %squares[%i] : memref<3xindex>
      async.yield
    }
    %rank = async.add_to_group %done, %group : !async.token
    // CHECK: 0
    // CHECK-NEXT: 1
    // CHECK-NEXT: 2
    vector.print %rank : index
  }
  %found, %last = async.execute -> !async.value<index> {
    async.await_all %group
    %c2 = arith.constant 2 : index
    %square = memref.load %squares[%c2] : memref<3xindex>
    async.yield %square : index
  }
  // This is still running when @main returns.
  %shown = async.execute [%found] (%last as %square: !async.value<index>) {
    // CHECK-NEXT: 4
    vector.print %square : index
    memref.dealloc %squares : memref<3xindex>
    async.yield
  }
  return
}

// -----

// An async function runs on its caller until it first awaits.
async.func @later(%gate: !async.token, %cell: memref<i32>) -> (!async.token, !async.value<i32>) {
  %ten = arith.constant 10 : i32
  memref.store %ten, %cell[] : memref<i32>
  async.await %gate : !async.token
  %now = memref.load %cell[] : memref<i32>
  return %now : i32
}

func.func @main() {
  %cell = memref.alloca() : memref<i32>
  %gate = async.runtime.create : !async.token
  %done, %value = async.call @later(%gate, %cell) : (!async.token, memref<i32>) -> (!async.token, !async.value<i32>)
  %early = memref.load %cell[] : memref<i32>
  %twice = arith.addi %early, %early : i32
  memref.store %twice, %cell[] : memref<i32>
  async.runtime.set_available %gate : !async.token
  %late = async.await %value : !async.value<i32>
  // CHECK: 20
  vector.print %late : i32
  return
}

// -----

// An error reaches dependents and groups, and what follows it does not run.
func.func @main() {
  %c1 = arith.constant 1 : index
  %true = arith.constant true
  %false = arith.constant false
  %failed = async.execute {
    scf.if %true {
      cf.assert %false, "no"
    }
    async.yield
  }
  %skipped = async.execute [%failed] {
    vector.print str "never\n"
    async.yield
  }
  %group = async.create_group %c1 : !async.group
  %rank = async.add_to_group %skipped, %group : !async.token
  async.runtime.await %group : !async.group
  %is_error = async.runtime.is_error %group : !async.group
  // CHECK-NOT: never
  // CHECK: 1
  vector.print %is_error : i1
  return
}

// -----

// A task that spins does not starve the host.
func.func @main() {
  %zero = arith.constant 0 : i32
  %five = arith.constant 5 : i32
  %flag = memref.alloc() : memref<i32>
  memref.store %zero, %flag[] : memref<i32>
  %spinner = async.execute {
    %seen = scf.while : () -> i32 {
      %now = memref.atomic_rmw ori %zero, %flag[] : (i32, memref<i32>) -> i32
      %is_clear = arith.cmpi eq, %now, %zero : i32
      scf.condition(%is_clear) %now : i32
    } do {
    ^bb0(%now: i32):
      scf.yield
    }
    // CHECK: 5
    vector.print %seen : i32
    async.yield
  }
  %old = memref.atomic_rmw assign %five, %flag[] : (i32, memref<i32>) -> i32
  return
}

// -----

// A coroutine returns to its caller where it first suspends. Here the caller resumes it.
func.func @coroutine() -> (!async.coro.handle, !async.value<i32>) {
  %result = async.runtime.create : !async.value<i32>
  %id = async.coro.id
  %handle = async.coro.begin %id
  %state = async.coro.save %handle
  async.coro.suspend %state, ^suspend, ^resume, ^cleanup
^resume:
  // CHECK: caller
  // CHECK-NEXT: resumed
  vector.print str "resumed\n"
  %answer = arith.constant 42 : i32
  async.runtime.store %answer, %result : !async.value<i32>
  async.runtime.set_available %result : !async.value<i32>
  cf.br ^cleanup
^cleanup:
  async.coro.free %id, %handle
  cf.br ^suspend
^suspend:
  async.coro.end %handle
  return %handle, %result : !async.coro.handle, !async.value<i32>
}

func.func @main() {
  %handle, %result = call @coroutine() : () -> (!async.coro.handle, !async.value<i32>)
  vector.print str "caller\n"
  async.runtime.resume %handle
  async.runtime.await %result : !async.value<i32>
  %answer = async.runtime.load %result : !async.value<i32>
  async.runtime.drop_ref %result {count = 1 : i64} : !async.value<i32>
  // CHECK-NEXT: 42
  vector.print %answer : i32
  return
}
