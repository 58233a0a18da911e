// RUN: pyasyncopt %s | pyasyncopt | FileCheck %s
// RUN: pyasyncopt %s -mlir-print-op-generic | pyasyncopt | FileCheck %s

// CHECK-LABEL: @counted
func.func @counted(%n: index, %m: i16, %x: f32) -> f32 {
  // CHECK-NEXT: scf.for %arg3 = %arg0 to %arg0 step %arg0 {
  // CHECK-NEXT: } {unrolled}
  scf.for %i = %n to %n step %n {
    scf.yield
  } {unrolled}
  // CHECK-NEXT: %0 = scf.for unsigned %arg3 = %arg1 to %arg1 step %arg1 iter_args(%arg4 = %arg2) -> (f32) : i16 {
  // CHECK-NEXT:   scf.yield %arg4 : f32
  %r = scf.for unsigned %i = %m to %m step %m iter_args(%sum = %x) -> f32 : i16 {
    scf.yield %sum : f32
  }
  return %r : f32
}

// CHECK-LABEL: @choices
func.func @choices(%p: i1, %n: index, %x: f32) {
  // CHECK-NEXT: scf.if %arg0 {
  // CHECK-NEXT: }
  scf.if %p {}
  // CHECK-NEXT: %0:2 = scf.if %arg0 -> (f32, index) {
  // CHECK-NEXT:   scf.yield %arg2, %arg1 : f32, index
  // CHECK-NEXT: } else {
  %a, %b = scf.if %p -> (f32, index) {
    scf.yield %x, %n : f32, index
  } else {
    scf.yield %x, %n : f32, index
  }
  // CHECK:      scf.index_switch %arg1 {likely}
  // CHECK-NEXT: case -3 {
  // CHECK-NEXT:   scf.yield
  // CHECK-NEXT: }
  // CHECK-NEXT: default {
  // CHECK-NEXT: }
  scf.index_switch %n {likely} case -3 { scf.yield } default {}
  // CHECK-NEXT: %1 = scf.execute_region -> f32 no_inline {
  // CHECK-NEXT:   cf.br ^bb1
  %c = scf.execute_region -> f32 no_inline {
    cf.br ^next
  ^next:
    scf.yield %x : f32
  }
  return
}

// CHECK-LABEL: @conditional_loop
func.func @conditional_loop(%p: i1, %x: f32) {
  // CHECK-NEXT: %0 = scf.while (%arg2 = %arg1) : (f32) -> i1 {
  // CHECK-NEXT:   scf.condition(%arg0) %arg0 : i1
  // CHECK-NEXT: } do {
  // CHECK-NEXT: ^bb0(%arg2: i1):
  // CHECK-NEXT:   scf.yield %arg1 : f32
  // CHECK-NEXT: } attributes {spins}
  %r = scf.while (%y = %x) : (f32) -> i1 {
    scf.condition(%p) %p : i1
  } do {
  ^body(%q: i1):
    scf.yield %x : f32
  } attributes {spins}
  return
}

// CHECK-LABEL: @in_parallel
func.func @in_parallel(%n: index, %x: f32, %t: tensor<8xf32>) {
  // CHECK-NEXT: scf.parallel (%arg3, %arg4) = (%arg0, %arg0) to (%arg0, %arg0) step (%arg0, %arg0) {
  // CHECK-NEXT:   scf.reduce
  scf.parallel (%i, %j) = (%n, %n) to (%n, %n) step (%n, %n) {}
  // CHECK:      %0 = scf.parallel (%arg3) = (%arg0) to (%arg0) step (%arg0) init (%arg1) -> f32 {
  // CHECK-NEXT:   scf.reduce(%arg1 : f32) {
  // CHECK-NEXT:   ^bb0(%arg4: f32, %arg5: f32):
  // CHECK-NEXT:     scf.reduce.return %arg5 : f32
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^combine(%a: f32, %b: f32):
      scf.reduce.return %b : f32
    }
  }
  // CHECK:      scf.forall (%arg3, %arg4) in (%arg0, 8) {
  // CHECK-NEXT: } {mapping = [#gpu.block<y>, #gpu.block<x>]}
  scf.forall (%i, %j) = (0, 0) to (%n, 8) step (1, 1) {} {mapping = [#gpu.block<y>, #gpu.block<x>]}
  // CHECK-NEXT: %1 = scf.forall (%arg3) = (2) to (8) step (%arg0) shared_outs(%arg4 = %arg2) -> (tensor<8xf32>) {
  // CHECK-NEXT:   scf.forall.in_parallel {
  %s = scf.forall (%i) = (2) to (8) step (%n) shared_outs(%out = %t) -> tensor<8xf32> {}
  return
}
