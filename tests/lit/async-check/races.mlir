// RUN: pyasyncopt %s -split-input-file -async-check -verify-diagnostics

func.func @tasks_with_a_common_dependency(%m: memref<?xf32>, %i: index, %x: f32, %start: !async.token) {
  %a = async.execute [%start] {
    // expected-note @+1 {{task %a writes %m here; adding %a to the dependencies of %b would order the two}}
    memref.store %x, %m[%i] : memref<?xf32>
    async.yield
  }
  %b = async.execute [%start] {
    // expected-error @+1 {{data race on %m: task %b reads it and task %a writes it}}
    %y = memref.load %m[%i] : memref<?xf32>
    async.yield
  }
  return
}

// -----

func.func @through_views(%m: memref<4x4xf32>, %x: f32) {
  %c2 = arith.constant 2 : index
  %c9 = arith.constant 9 : index
  %turned = memref.transpose %m (i, j) -> (j, i) : memref<4x4xf32> to memref<4x4xf32, strided<[1, 4]>>
  %column = memref.subview %turned[1, 0] [1, 4] [1, 1]
      : memref<4x4xf32, strided<[1, 4]>> to memref<4xf32, strided<[4], offset: 1>>
  %flat = memref.collapse_shape %m [[0, 1]] : memref<4x4xf32> into memref<16xf32>
  %t = async.execute {
    // expected-note @+1 {{task %t writes %m[2, 1] here}}
    linalg.fill ins(%x : f32) outs(%column : memref<4xf32, strided<[4], offset: 1>>)
    async.yield
  }
  %apart = memref.load %flat[%c2] : memref<16xf32>
  // expected-error @+1 {{data race on %m[2, 1]}}
  %shared = memref.load %flat[%c9] : memref<16xf32>
  return
}

// -----

func.func @views_of_bytes(%bytes: memref<16xi8>, %x: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c10 = arith.constant 10 : index
  %words = memref.view %bytes[%c4][] : memref<16xi8> to memref<2xi32>
  %t = async.execute {
    // expected-note @+1 {{task %t writes %bytes[10] here}}
    memref.store %x, %words[%c1] : memref<2xi32>
    async.yield
  }
  %apart = memref.load %bytes[%c4] : memref<16xi8>
  // expected-error @+1 {{data race on %bytes[10]}}
  %shared = memref.load %bytes[%c10] : memref<16xi8>
  return
}

// -----

memref.global "private" @counter : memref<i32> = uninitialized

func.func private @set(%x: i32) {
  %counter = memref.get_global @counter : memref<i32>
  // expected-error @+2 {{data race on @counter: the host writes it and task %t writes it}}
  // expected-note @+1 {{awaiting %t on the host first}}
  memref.store %x, %counter[] : memref<i32>
  return
}

func.func @in_callees(%x: i32) {
  %t = async.execute {
    func.call @set(%x) : (i32) -> ()
    async.yield
  }
  call @set(%x) : (i32) -> ()
  return
}

// -----

async.func private @later(%m: memref<i32>, %early: memref<i32>, %t: !async.token, %x: i32) -> !async.token {
  memref.store %x, %early[] : memref<i32>
  async.await %t : !async.token
  // expected-note @+1 {{task %done writes %m here}}
  memref.store %x, %m[] : memref<i32>
  return
}

func.func @async_function_after_its_first_await(%m: memref<i32>, %early: memref<i32>, %x: i32) {
  %t = async.execute { async.yield }
  %done = async.call @later(%m, %early, %t, %x) : (memref<i32>, memref<i32>, !async.token, i32) -> !async.token
  %fine = memref.load %early[] : memref<i32>
  // expected-error @+1 {{data race on %m}}
  %y = memref.load %m[] : memref<i32>
  return
}

// -----

func.func @loops_too_long_to_unroll(%m: memref<2000000xi32>, %x: i32) {
  %low = async.execute {
    affine.for %i = 0 to 1000001 {
      // expected-note @+1 {{task %low writes %m[1000000] here}}
      affine.store %x, %m[%i] : memref<2000000xi32>
    }
    async.yield
  }
  %high = async.execute {
    affine.for %i = 0 to 1000000 {
      // expected-error @+1 {{data race on %m[1000000]}}
      affine.store %x, %m[1999999 - %i] : memref<2000000xi32>
    }
    async.yield
  }
  return
}

// -----

func.func @wait_in_the_other_branch(%m: memref<?xf32>, %x: f32, %p: i1, %i: index, %stream: !gpu.async.token) {
  // expected-note @+1 {{gpu.memset %t writes %m here}}
  %t = gpu.memset async [%stream] %m, %x : memref<?xf32>, f32
  cf.cond_br %p, ^wait, ^read
^wait:
  gpu.wait [%t]
  return
^read:
  // expected-error @+1 {{data race on %m}}
  %y = memref.load %m[%i] : memref<?xf32>
  return
}

// -----

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @shift(%m: memref<1048577xi32>) kernel {
      %c1 = arith.constant 1 : index
      %i = gpu.global_id x
      %next = arith.addi %i, %c1 : index
      // expected-note @+1 {{thread 0 of block 0 reads %m[1] here}}
      %x = memref.load %m[%next] : memref<1048577xi32>
      // expected-error @+1 {{data race on %m[1]: thread 1 of block 0}}
      memref.store %x, %m[%i] : memref<1048577xi32>
      gpu.return
    }
  }
  func.func @threads_of_a_large_grid(%m: memref<1048577xi32>) {
    %c1 = arith.constant 1 : index
    %n = arith.constant 1024 : index
    gpu.launch_func @kernels::@shift blocks in (%n, %c1, %c1) threads in (%n, %c1, %c1) args(%m : memref<1048577xi32>)
    return
  }
}

// -----

func.func @read_before_the_join(%m: memref<?xf32>, %n: index, %x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %some = arith.cmpi sgt, %n, %c0 : index
  cf.assert %some, "nothing to do"
  %all = async.create_group %n : !async.group
  scf.for %i = %c0 to %n step %c1 {
    %t = async.execute {
      // expected-note @+1 {{task %t writes %m here}}
      memref.store %x, %m[%i] : memref<?xf32>
      async.yield
    }
    async.add_to_group %t, %all : !async.token
  }
  // expected-error @+1 {{data race on %m}}
  %first = memref.load %m[%c0] : memref<?xf32>
  async.await_all %all
  return %first : f32
}

// -----

func.func @a_loop_that_waits_for_other_work(%m: memref<f32>, %other: memref<f32>, %n: index, %x: f32) -> f32 {
  // expected-note @+1 {{gpu.memset %t writes %m here}}
  %t = gpu.memset async %m, %x : memref<f32>, f32
  affine.for %i = 0 to %n {
    %u = gpu.memset async %other, %x : memref<f32>, f32
    gpu.wait [%u]
  }
  // expected-error @+1 {{data race on %m}}
  %y = memref.load %m[] : memref<f32>
  return %y : f32
}
