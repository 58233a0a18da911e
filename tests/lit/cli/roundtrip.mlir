// RUN: pyasyncopt %s -verify-roundtrip | FileCheck %s

// The custom form leaves out the terminator, whose location is thereby lost. That is no failure.
// CHECK: scf.if
func.func @f(%condition: i1) {
  scf.if %condition {
    scf.yield loc("elsewhere")
  }
  return
}
