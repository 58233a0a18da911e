// RUN: pyasyncopt %s -split-input-file -async-to-async-runtime -verify-diagnostics

func.func @await_in_affine(%t: !async.token) {
  %done = async.execute {
    // expected-note @+1 {{lower this op to `scf` or `cf` first}}
    affine.for %i = 0 to 4 {
      // expected-error @+1 {{cannot be lowered inside 'affine.for'}}
      async.await %t : !async.token
    }
    async.yield
  }
  return
}

// -----

func.func @assert_in_a_scope(%ok: i1) {
  %done = async.execute {
    // expected-note @+1 {{lower this op}}
    memref.alloca_scope {
      scf.if %ok {
        // expected-error @+1 {{cannot be lowered inside 'memref.alloca_scope'}}
        cf.assert %ok, "never"
      }
    }
    async.yield
  }
  return
}
