// RUN: pyasyncopt %s -lower-to-llvm -split-input-file -verify-diagnostics -allow-unregistered-dialect

func.func @tensor_payload(%value: !async.value<tensor<2xf32>>) {
  // expected-error@+2 {{its payload 'tensor<2xf32>' has no LLVM type}}
  // expected-note@+1 {{bufferize it with mlir-opt first}}
  %0 = async.await %value : !async.value<tensor<2xf32>>
  return
}

// -----

func.func @device() {
  // expected-error@+2 {{'gpu.wait' op cannot be lowered to the llvm dialect}}
  // expected-note@+1 {{is for CPU code}}
  gpu.wait
  return
}

// -----

func.func @foreign(%i: index) {
  // expected-error@+1 {{'other.use' op cannot be lowered to the llvm dialect}}
  "other.use"(%i) : (index) -> ()
  return
}

// -----

func.func @tiny_floats(%x: f8E5M2) -> f8E5M2 {
  // expected-error@+2 {{'arith.addf' op cannot be lowered}}
  // expected-note@+1 {{LLVM can hold an 'f8E5M2', but cannot compute with it}}
  %0 = arith.addf %x, %x : f8E5M2
  return %0 : f8E5M2
}

// -----

// expected-error@+1 {{redefinition of function 'free' of different type}}
func.func private @free(f32)

func.func @clash(%m: memref<f32>) {
  // expected-note@+1 {{this op is lowered to a call of the library's function}}
  memref.dealloc %m : memref<f32>
  return
}

// -----

// expected-error@+1 {{it would return 'i64', but an 'llvm.return' does not}}
func.func @returns_another_type(%x: i32) -> index {
  // expected-note@+1 {{see the return}}
  llvm.return %x : i32
}

// -----

func.func @waits_for_another_task(%from: memref<4xf32>, %to: memref<4xf32>, %i: index) {
  %tag = memref.alloc() : memref<i32>
  %started = async.execute {
    memref.dma_start %from[%i], %to[%i], %i, %tag[] : memref<4xf32>, memref<4xf32>, memref<i32>
    async.yield
  }
  // expected-error@+2 {{cannot be lowered}}
  // expected-note@+1 {{its tag may be shared with another task}}
  memref.dma_wait %tag[], %i : memref<i32>
  return
}
