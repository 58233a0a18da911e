// RUN: pyasyncopt %s -split-input-file -async-insert-deps -verify-diagnostics

func.func @iterations(%total: memref<index>) {
  scf.forall (%i) in (4) {
    // expected-error @below {{data race on %total}}
    // expected-note @below {{nothing orders the iterations}}
    // expected-note @below {{no token can help}}
    memref.store %i, %total[] : memref<index>
  }
  return
}

// -----

func.func @freed_as_written(%m: memref<f32>, %x: f32) {
  // expected-note @below {{frees it here}}
  %freed = gpu.dealloc async %m : memref<f32>
  // expected-error @below {{use after free of %m}}
  // expected-note @below {{no token can help}}
  %set = gpu.memset async %m, %x : memref<f32>, f32
  return
}

// -----

// expected-error @below {{has branches that -async-insert-deps cannot follow}}
func.func @two_ways_into_a_loop(%m: memref<f32>, %x: f32, %p: i1) {
  cf.cond_br %p, ^one, ^other
^one:
  %set = gpu.memset async %m, %x : memref<f32>, f32
  cf.br ^other
^other:
  cf.cond_br %p, ^one, ^done
^done:
  return
}
