// RUN: pyasyncopt %s -convert-scf-to-cf | FileCheck %s
// RUN: pyasyncopt %s -lower-affine -async-to-async-runtime -convert-scf-to-cf | FileCheck %s --check-prefix=LATER

// LATER-NOT: scf.

// An op stays where its region may not branch, and so do those inside it.
// CHECK-LABEL: func @in_a_task
// CHECK: cf.cond_br
// CHECK: async.execute
// CHECK-NEXT: scf.if
// CHECK-NEXT: scf.if
func.func @in_a_task(%p: i1) {
  scf.if %p {
    %token = async.execute {
      scf.if %p {
        scf.if %p {}
      }
      async.yield
    }
  }
  return
}

// CHECK-LABEL: func @in_an_affine_loop
// CHECK: affine.for
// CHECK-NEXT: scf.execute_region
// CHECK-NEXT: cf.cond_br
func.func @in_an_affine_loop(%p: i1) {
  affine.for %i = 0 to 4 {
    scf.execute_region {
      scf.if %p {}
      scf.yield
    }
  }
  return
}
