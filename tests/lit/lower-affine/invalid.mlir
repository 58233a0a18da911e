// RUN: pyasyncopt %s -lower-affine -verify-diagnostics

func.func @by_zero(%i: index) -> index {
  // expected-error@+1 {{division by non-positive value is not supported}}
  %0 = affine.apply affine_map<(d0) -> (d0 floordiv 0)>(%i)
  return %0 : index
}
