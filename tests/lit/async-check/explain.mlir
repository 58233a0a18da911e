// RUN: pyasyncopt %s -allow-unregistered-dialect -async-check=explain=true -verify-diagnostics

func.func private @elsewhere(memref<4xindex>)

func.func @f(%m: memref<4xindex>, %table: memref<memref<4xindex>>, %n: index) {
  %c0 = arith.constant 0 : index
  %i = memref.load %m[%c0] : memref<4xindex>
  // expected-remark @below {{which element it touches depends on data}}
  memref.store %i, %m[%i] : memref<4xindex>
  // expected-remark @below {{it is not known which buffer this is}}
  %other = memref.load %table[] : memref<memref<4xindex>>
  // expected-remark @below {{@elsewhere has no body}}
  call @elsewhere(%m) : (memref<4xindex>) -> ()
  // expected-remark @below {{it is not known what 'other.op' touches or waits for}}
  "other.op"() : () -> ()
  // expected-remark @below {{its bounds are tried with small numbers only, from 2 up}}
  affine.for %j = 0 to %n {
  }
  return
}

gpu.module @kernels {
  // expected-remark @below {{its sizes are tried with a few numbers only}}
  gpu.func @unlaunched(%m: memref<?xindex>) kernel {
    %id = gpu.thread_id x
    memref.store %id, %m[%id] : memref<?xindex>
    gpu.return
  }
}
