// RUN: pyasyncopt %s -inline -split-input-file | FileCheck %s

// The stack of a callee ends with each iteration, as it did with each call.
// CHECK-LABEL: func.func @looping
// CHECK:      scf.for
// CHECK-NEXT:   %[[READ:.*]] = memref.alloca_scope -> (i32) {
// CHECK-NEXT:     memref.alloca()
// CHECK:          memref.alloca_scope.return
// CHECK:        vector.print %[[READ]]
// CHECK-LABEL: func.func @straight
// CHECK-NEXT:   memref.alloca()
// CHECK-LABEL: func.func @branching_back
// CHECK:        memref.alloca_scope
func.func private @scratch(%x: i32) -> i32 {
  %cell = memref.alloca() : memref<i32>
  memref.store %x, %cell[] : memref<i32>
  %y = memref.load %cell[] : memref<i32>
  return %y : i32
}
func.func @looping(%from: index, %to: index, %step: index, %x: i32) {
  scf.for %i = %from to %to step %step {
    %y = func.call @scratch(%x) : (i32) -> i32
    vector.print %y : i32
  }
  return
}
func.func @straight(%x: i32) -> i32 {
  %y = call @scratch(%x) : (i32) -> i32
  return %y : i32
}
func.func @branching_back(%x: i32, %again: i1) {
  cf.br ^loop
^loop:
  %y = call @scratch(%x) : (i32) -> i32
  vector.print %y : i32
  cf.cond_br %again, ^loop, ^end
^end:
  return
}
