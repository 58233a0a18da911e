// DEFINE: %{opt} = pyasyncopt -load-plugin=%S/Inputs/faulty.py %s
// RUN: %{opt} -verify-execution -cse -canonicalize -inline -async-to-async-runtime | FileCheck %s --check-prefix=SOUND
// SOUND: async.runtime.await

// RUN: not %{opt} -verify-execution -cse -skip-awaits -canonicalize 2>&1 | FileCheck %s --check-prefix=RACE
// RACE: error: pass 'skip-awaits' makes the program fail
// RACE: error: data race on %cell

// RUN: not %{opt} -verify-execution -entry=fill -p 'builtin.module(func.func(cse,skip-stores))' 2>&1 | FileCheck %s --check-prefix=DATA
// DATA: error: pass 'skip-stores' on @fill changes what the program does: %grid[1, 2] was 0.25, and is now
// RUN: %{opt} -verify-execution -entry=fill -p 'builtin.module(func.func(skip-stores))' -atol=2 -o /dev/null

// RUN: %{opt} -verify-execution -entry=fill -lower-to-llvm 2>&1 | FileCheck %s --check-prefix=LOWERED
// LOWERED: warning: the program cannot be run after pass 'lower-to-llvm', which is therefore not verified

// RUN: %{opt} -skip-awaits -o %t.racy && not pyasyncopt %t.racy -verify-execution -cse 2>&1 | FileCheck %s --check-prefix=INPUT
// INPUT: error: no pass can be verified, because the input itself does not run
// INPUT: error: data race

// RUN: %{opt} -canonicalize -o %t.same && %{opt} -run -compare-with=%t.same | FileCheck %s --check-prefix=SAME
// SAME: 1.5
// RUN: sed 's/constant 1[.]5 /constant 1.5001 /' %s > %t.near
// RUN: not %{opt} -run -compare-with=%t.near 2>&1 | FileCheck %s --check-prefix=PRINTED
// PRINTED: error: the programs differ: line 1 of the output is 1.5 here, but 1.5001 in '{{.*}}.near'
// RUN: %{opt} -run -compare-with=%t.near -rtol=1e-3
// RUN: sed 's/constant 0[.]0 /constant -0.0 /' %s > %t.signed
// RUN: not %{opt} -run -entry=fill -compare-with=%t.signed 2>&1 | FileCheck %s --check-prefix=SIGN
// SIGN: result 0 is 0.0 here, but -0.0 in

// A program that prints its timings may get faster.
// RUN: %{opt} -verify-execution -entry=timed -canonicalize -o %t.faster
// RUN: %{opt} -run -entry=timed -compare-with=%t.faster

// RUN: not %{opt} -rtol=1 2>&1 | FileCheck %s --check-prefix=ALONE
// ALONE: has no effect without --verify-execution or --compare-with

func.func @fill(%grid: memref<2x3xf32>) -> f32 {
  %zero = arith.constant 0.0 : f32
  %quarter = arith.constant 0.25 : f32
  affine.store %quarter, %grid[1, 2] : memref<2x3xf32>
  return %zero : f32
}

func.func @main() {
  %value = arith.constant 1.5 : f32
  %cell = memref.alloc() : memref<f32>
  %stored = async.execute {
    memref.store %value, %cell[] : memref<f32>
    async.yield
  }
  async.await %stored : !async.token
  %seen = memref.load %cell[] : memref<f32>
  vector.print %seen : f32
  return
}

func.func private @rtclock() -> f64

func.func @timed() {
  %start = call @rtclock() : () -> f64
  affine.for %i = 0 to 100 {
  }
  %end = call @rtclock() : () -> f64
  %seconds = arith.subf %end, %start : f64
  vector.print %seconds : f64
  return
}
