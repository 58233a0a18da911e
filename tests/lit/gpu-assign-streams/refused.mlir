// RUN: pyasyncopt %s -split-input-file -gpu-assign-streams -verify-diagnostics

func.func @carried(%n: index) {
  // expected-note@+1 {{or lower with pyasyncopt's -gpu-to-llvm}}
  %first = gpu.wait async
  // expected-error@+1 {{'scf.for' op carries a GPU token out of its block}}
  %last = scf.for %i = %n to %n step %n iter_args(%token = %first) -> !gpu.async.token {
    scf.yield %token : !gpu.async.token
  }
  gpu.wait [%last]
  return
}

// -----

func.func @used_on_one_path(%c: i1) {
  // expected-note@+1 {{wait for this token in its own block}}
  %token = gpu.wait async
  scf.if %c {
    // expected-error@+1 {{'gpu.wait' op depends on a GPU token of another block}}
    gpu.wait [%token]
  }
  return
}
