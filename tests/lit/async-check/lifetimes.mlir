// RUN: pyasyncopt %s -split-input-file -async-check -verify-diagnostics

func.func @after_the_free(%m: memref<4xf32>, %i: index, %p: i1) {
  %view = memref.cast %m : memref<4xf32> to memref<?xf32>
  // expected-note @+1 {{the host frees it here}}
  memref.dealloc %m : memref<4xf32>
  scf.if %p {
    // expected-error @+1 {{use after free of %m: the host reads it after the host has freed it}}
    %x = memref.load %view[%i] : memref<?xf32>
  }
  return
}

// -----

func.func @twice(%m: memref<4xf32>) {
  // expected-note @+1 {{frees it here}}
  %t = gpu.dealloc async %m : memref<4xf32>
  // expected-error @+1 {{frees it again}}
  gpu.dealloc %m : memref<4xf32>
  return
}

// -----

func.func @task_outlives_the_stack(%x: f32) -> !async.token {
  %m = memref.alloca() : memref<f32>
  %t = async.execute {
    // expected-note @+1 {{task %t writes %m here}}
    memref.store %x, %m[] : memref<f32>
    async.yield
  }
  // expected-error @+1 {{use after free of %m: the host frees it here, at the end of its scope}}
  return %t : !async.token
}

// -----

func.func @group_filled_by_a_loop() {
  %c4 = arith.constant 4 : index
  %g = async.create_group %c4 : !async.group
  affine.for %i = 1 to 4 {
    %t = async.execute { async.yield }
    %rank = async.add_to_group %t, %g : !async.token
  }
  // expected-error @+1 {{deadlock: the host waits for %g, but the group has 3 of 4 members}}
  async.await_all %g
  return
}

// -----

func.func @cycle() {
  %go = async.runtime.create : !async.token
  // expected-note @+1 {{task %t waits for %go, but nothing sets %go available before that}}
  %t = async.execute [%go] { async.yield }
  // expected-error @+1 {{deadlock: the host waits for %t, but task %t never finishes}}
  async.await %t : !async.token
  async.runtime.set_available %go : !async.token
  return
}

// -----

func.func @leak_on_one_path(%p: i1) {
  // expected-error @+1 {{reference count of %t ends at 1: it is leaked}}
  %t = async.runtime.create : !async.token
  async.runtime.set_available %t : !async.token
  scf.if %p {
    async.runtime.drop_ref %t {count = 1 : i64} : !async.token
  }
  return
}

// -----

func.func private @consume(%t: !async.token) {
  // expected-note @+1 {{the last reference is dropped here}}
  async.runtime.drop_ref %t {count = 1 : i64} : !async.token
  return
}

func.func @use_after_release() {
  %t = async.runtime.create : !async.token
  async.runtime.set_available %t : !async.token
  call @consume(%t) : (!async.token) -> ()
  // expected-error @+1 {{reference count of %t is zero at this async.runtime.await: use after release}}
  async.runtime.await %t : !async.token
  return
}

// -----

func.func @member_that_is_never_set(%p: i1) {
  %c1 = arith.constant 1 : index
  %t = async.runtime.create : !async.token
  %g = async.create_group %c1 : !async.group
  %rank = async.add_to_group %t, %g : !async.token
  scf.if %p {
    // expected-error @+1 {{deadlock: the host waits for %g, but the group has a member that}}
    async.await_all %g
  }
  return
}
