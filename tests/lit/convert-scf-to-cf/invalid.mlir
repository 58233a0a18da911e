// RUN: pyasyncopt %s -convert-scf-to-cf -verify-diagnostics

func.func @over_tensors(%t: tensor<2xf32>) {
  // expected-error@+1 {{failed to legalize operation 'scf.forall' that was explicitly marked illegal}}
  %r = scf.forall (%i) in (2) shared_outs(%out = %t) -> tensor<2xf32> {}
  return
}
