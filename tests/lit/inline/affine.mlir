// RUN: pyasyncopt %s -inline=default-pipeline= | FileCheck %s

func.func @read(%m: memref<8xindex>, %i: index) -> index {
  %r = affine.load %m[%i] : memref<8xindex>
  return %r : index
}
func.func @opaque_read(%m: memref<8xindex>, %i: index) -> index {
  %r = memref.load %m[%i] : memref<8xindex>
  return %r : index
}

// mlir-opt inlines the second call too, and then fails its own verifier.
// CHECK-LABEL: func.func @indices_must_stay_affine
// CHECK-NEXT: affine.for
// CHECK-NEXT: affine.load
// CHECK-NEXT: func.call @read
// CHECK-NEXT: func.call @opaque_read
// CHECK: scf.for
// CHECK-NEXT: func.call @read
func.func @indices_must_stay_affine(%m: memref<8xindex>, %n: index) {
  affine.for %i = 0 to 8 {
    %loaded = func.call @read(%m, %i) : (memref<8xindex>, index) -> index
    %a = func.call @read(%m, %loaded) : (memref<8xindex>, index) -> index
    %b = func.call @opaque_read(%m, %i) : (memref<8xindex>, index) -> index
  }
  scf.for %i = %n to %n step %n {
    %c = func.call @read(%m, %i) : (memref<8xindex>, index) -> index
  }
  return
}
