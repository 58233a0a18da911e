// RUN: pyasyncopt %s -async-parallel-for | FileCheck %s --check-prefixes=CHECK,HALVING
// RUN: pyasyncopt %s -async-parallel-for='async-dispatch=false num-workers=-1' | FileCheck %s --check-prefixes=CHECK,LOOP

// CHECK-LABEL: @fill(
// LOOP: async.runtime.num_worker_threads
// CHECK: async.create_group
// HALVING-NEXT: call @async_dispatch_fn(
// LOOP-NEXT: scf.for
// LOOP-NEXT: async.execute
// LOOP: async.add_to_group
// CHECK: async.await_all
func.func @fill(%buffer: memref<?xi8>, %from: index, %to: index, %step: index) {
  %seven = arith.constant 7 : i8
  scf.parallel (%i) = (%from) to (%to) step (%step) {
    memref.store %seven, %buffer[%i] : memref<?xi8>
  }
  return
}

// CHECK-LABEL: @reductions_stay(
// CHECK-NEXT: scf.parallel
func.func @reductions_stay(%n: index) -> index {
  %any = scf.parallel (%i) = (%n) to (%n) step (%n) init (%n) -> index {
    scf.reduce(%i : index) {
    ^combine(%a: index, %b: index):
      scf.reduce.return %a : index
    }
  }
  return %any : index
}

// CHECK-LABEL: func.func private @parallel_compute_fn(
// CHECK-SAME: %arg6: memref<?xi8>) {
// CHECK: arith.constant 7 : i8
// CHECK: scf.for
// CHECK: memref.store
// HALVING: func.func private @async_dispatch_fn(
// HALVING: scf.while
// HALVING: async.execute
// HALVING-NEXT: call @async_dispatch_fn(
// HALVING: call @parallel_compute_fn(
