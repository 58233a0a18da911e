// RUN: pyasyncopt %s -split-input-file -allow-unregistered-dialect -async-check -verify-diagnostics

func.func @indices_that_may_differ(%m: memref<?xf32>, %i: index, %j: index, %x: f32) {
  %c1 = arith.constant 1 : index
  %next = arith.addi %i, %c1 : index
  %t = async.execute {
    memref.store %x, %m[%i] : memref<?xf32>
    async.yield
  }
  memref.store %x, %m[%j] : memref<?xf32>
  memref.store %x, %m[%next] : memref<?xf32>
  return
}

func.func @conditions_that_may_exclude_each_other(%m: memref<f32>, %flags: memref<2xi1>, %x: f32) {
  %p = affine.load %flags[0] : memref<2xi1>
  %q = affine.load %flags[1] : memref<2xi1>
  %t = async.execute {
    scf.if %p {
      memref.store %x, %m[] : memref<f32>
    }
    async.yield
  }
  scf.if %q {
    memref.store %x, %m[] : memref<f32>
  }
  return
}

func.func @a_wait_that_may_happen(%m: memref<f32>, %flag: memref<i1>, %x: f32) {
  %p = memref.load %flag[] : memref<i1>
  %t = gpu.memset async %m, %x : memref<f32>, f32
  scf.if %p {
    gpu.wait [%t]
  }
  memref.dealloc %m : memref<f32>
  return
}

func.func @a_loop_that_may_run_once(%m: memref<f32>, %count: memref<index>, %x: f32) {
  %n = memref.load %count[] : memref<index>
  affine.for %i = 0 to %n {
    %t = gpu.memset async %m, %x : memref<f32>, f32
  }
  return
}

func.func @a_group_of_unknown_trips(%n: index) {
  %c4 = arith.constant 4 : index
  %g = async.create_group %c4 : !async.group
  affine.for %i = 0 to %n {
    %t = async.execute { async.yield }
    %rank = async.add_to_group %t, %g : !async.token
  }
  async.await_all %g
  return
}

// -----

func.func private @lock()
func.func private @unlock()
func.func private @fulfil(!async.token)

func.func @a_lock_from_outside(%m: memref<f32>, %x: f32) {
  %t = async.execute {
    func.call @lock() : () -> ()
    memref.store %x, %m[] : memref<f32>
    func.call @unlock() : () -> ()
    async.yield
  }
  call @lock() : () -> ()
  memref.store %x, %m[] : memref<f32>
  call @unlock() : () -> ()
  return
}

func.func @a_token_that_is_handed_out() {
  %t = async.runtime.create : !async.token
  call @fulfil(%t) : (!async.token) -> ()
  async.await %t : !async.token
  return
}

func.func @a_foreign_wait(%m: memref<f32>, %x: f32) {
  %t = gpu.memset async %m, %x : memref<f32>, f32
  "driver.sync"(%t) : (!gpu.async.token) -> ()
  memref.dealloc %m : memref<f32>
  return
}

func.func @a_foreign_wait_for_everything(%m: memref<f32>, %x: f32) {
  %t = gpu.memset async %m, %x : memref<f32>, f32
  "driver.sync_device"() : () -> ()
  memref.dealloc %m : memref<f32>
  return
}

func.func @a_token_that_goes_through_memory(%m: memref<f32>, %x: f32) {
  %t = async.execute {
    memref.store %x, %m[] : memref<f32>
    async.yield
  }
  %same = builtin.unrealized_conversion_cast %t : !async.token to !async.token
  async.await %same : !async.token
  memref.dealloc %m : memref<f32>
  return
}

// -----

func.func @counts_under_related_conditions(%p: i1) {
  %true = arith.constant true
  %not = arith.xori %p, %true : i1
  %t = async.runtime.create : !async.token
  async.runtime.set_available %t : !async.token
  scf.if %p {
    async.runtime.drop_ref %t {count = 1 : i64} : !async.token
  }
  scf.if %not {
    async.runtime.drop_ref %t {count = 1 : i64} : !async.token
  }
  return
}

// -----

func.func @recursion_without_end() {
  call @recursion_without_end() : () -> ()
  call @recursion_without_end() : () -> ()
  return
}

func.func @loop_without_end() {
  cf.br ^again
^again:
  cf.br ^again
}

// -----

func.func @a_reference_that_a_value_holds() {
  %t = async.runtime.create : !async.token
  %v = async.runtime.create : !async.value<!async.token>
  async.runtime.set_available %t : !async.token
  async.runtime.store %t, %v : !async.value<!async.token>
  async.runtime.set_available %v : !async.value<!async.token>
  async.runtime.drop_ref %v {count = 1 : i64} : !async.value<!async.token>
  return
}

// -----

func.func @cleanup_before_an_assertion(%m: memref<f32>, %ok: i1) -> f32 {
  scf.if %ok {
  } else {
    memref.dealloc %m : memref<f32>
  }
  cf.assert %ok, "bad input"
  %x = memref.load %m[] : memref<f32>
  return %x : f32
}

func.func private @abort()

func.func @cleanup_before_a_call_that_may_not_return(%m: memref<f32>, %bad: i1) -> f32 {
  scf.if %bad {
    memref.dealloc %m : memref<f32>
    func.call @abort() : () -> ()
  }
  %x = memref.load %m[] : memref<f32>
  return %x : f32
}

// -----

func.func @waits_in_later_iterations(%m: memref<f32>, %x: f32, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %set = gpu.memset async %m, %x : memref<f32>, f32
  %start = async.execute { async.yield }
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%previous = %start) -> !async.token {
    %is_second = arith.cmpi eq, %i, %c1 : index
    %next = async.execute [%previous] {
      scf.if %is_second {
        gpu.wait [%set]
      }
      async.yield
    }
    scf.yield %next : !async.token
  }
  async.await %last : !async.token
  memref.dealloc %m : memref<f32>
  return
}

// -----

// Outlining leaves a kernel asking for ids that it does not use. They do not make its blocks two-dimensional.
gpu.module @outlined {
  gpu.func @double(%m: memref<?xf32>) kernel {
    %block = gpu.block_id x
    %x = gpu.thread_id x
    %y = gpu.thread_id y
    %old = memref.load %m[%x] : memref<?xf32>
    %new = arith.addf %old, %old : f32
    memref.store %new, %m[%x] : memref<?xf32>
    gpu.return
  }
}
