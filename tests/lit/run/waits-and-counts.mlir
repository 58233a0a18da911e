// RUN: pyasyncopt %s -split-input-file -run -verify-diagnostics

func.func @main() {
  %c4 = arith.constant 4 : index
  %group = async.create_group %c4 : !async.group
  %member = async.execute { async.yield }
  %rank = async.add_to_group %member, %group : !async.token
  %waiter = async.execute {
    // expected-note @below {{task %waiter waits for %group, but the group has 1 of 4 members}}
    async.await_all %group
    async.yield
  }
  // expected-error @below {{deadlock: the host waits for %waiter, but task %waiter never finishes}}
  async.await %waiter : !async.token
  return
}

// -----

func.func @main() {
  %size = arith.constant -1 : index
  %group = async.create_group %size : !async.group
  // expected-error @below {{deadlock: the host waits for %group, but the group has the negative size -1}}
  async.await_all %group
  return
}

// -----

func.func @main() {
  %c1 = arith.constant 1 : index
  %group = async.create_group %c1 : !async.group
  %member = async.execute { async.yield }
  %first = async.add_to_group %member, %group : !async.token
  %second = async.add_to_group %member, %group : !async.token
  // expected-error @below {{the group has 2 members, more than its size of 1}}
  async.await_all %group
  return
}

// -----

// A task that is left waiting counts, though @main returns.
func.func @main() {
  %gate = async.runtime.create : !async.token
  // expected-error @below {{deadlock: task %stuck waits for %gate, but nothing sets %gate available}}
  %stuck = async.execute [%gate] { async.yield }
  return
}

// -----

func.func @main() {
  %false = arith.constant false
  %failed = async.execute {
    cf.assert %false, "too cold"
    async.yield
  }
  // expected-error-re @below {{%failed is awaited in the error state, from the cf.assert on line {{[0-9]+}}: too cold}}
  async.await %failed : !async.token
  return
}

// -----

func.func @main() {
  // expected-error @below {{reference count of %token ends at 2: it is leaked}}
  %token = async.runtime.create : !async.token
  async.runtime.add_ref %token {count = 1 : i64} : !async.token
  async.runtime.set_available %token : !async.token
  return
}

// -----

func.func @main() {
  // expected-error @below {{never set available, so the runtime holds it}}
  %token = async.runtime.create : !async.token
  async.runtime.drop_ref %token {count = 1 : i64} : !async.token
  return
}

// -----

func.func @main() {
  %c0 = arith.constant 0 : index
  %group = async.runtime.create_group %c0 : !async.group
  // expected-error @below {{reference count of %group falls below zero: over-release of 2, with 1 held}}
  async.runtime.drop_ref %group {count = 2 : i64} : !async.group
  return
}

// -----

func.func @main() {
  %token = async.runtime.create : !async.token
  async.runtime.drop_ref %token {count = 1 : i64} : !async.token
  // expected-note @below {{the last reference is dropped here}}
  async.runtime.set_available %token : !async.token
  // expected-error @below {{reference count of %token is zero at this async.runtime.await: use after release}}
  async.runtime.await %token : !async.token
  return
}

// -----

// In this schedule the task comes first, but it holds no reference of its own.
func.func @main() {
  %token = async.runtime.create : !async.token
  async.runtime.set_available %token : !async.token
  %user = async.execute {
    // expected-error @below {{reference count of %token may be zero at this async.runtime.is_error}}
    %is_error = async.runtime.is_error %token : !async.token
    async.yield
  }
  // expected-note @below {{no drop is ordered after the use}}
  async.runtime.drop_ref %token {count = 1 : i64} : !async.token
  async.runtime.drop_ref %user {count = 1 : i64} : !async.token
  return
}
