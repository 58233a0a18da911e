// RUN: pyasyncopt %s -convert-scf-to-cf -split-input-file -verify-diagnostics

func.func @over_tensors(%t: tensor<2xf32>) {
  // expected-error@+1 {{failed to legalize operation 'scf.forall' that was explicitly marked illegal}}
  %r = scf.forall (%i) in (2) shared_outs(%out = %t) -> tensor<2xf32> {}
  return
}

// -----

func.func @in_a_region_of_one_block(%p: i1) {
  // expected-error@+1 {{expects region #0 to have 0 or 1 blocks}}
  %token = async.execute {
    scf.if %p {}
    async.yield
  }
  return
}
