// RUN: pyasyncopt %s -inline -canonicalize | FileCheck %s
// Wherever the call stood in its loop, canonicalization leaves the scope that frees the callee's stack.

func.func private @use(memref<4xi32>)

func.func private @scratch() {
  %buffer = memref.alloca() : memref<4xi32>
  call @use(%buffer) : (memref<4xi32>) -> ()
  return
}

func.func private @scratch_in_loop(%n: index) {
  affine.for %i = 0 to %n {
    %buffer = memref.alloca() : memref<4xi32>
    func.call @use(%buffer) : (memref<4xi32>) -> ()
  }
  return
}

// CHECK-LABEL: @last_in_loop(
// CHECK: scf.for
// CHECK-NEXT: memref.alloca_scope
// CHECK-NEXT: memref.alloca()
// CHECK: scf.for
// CHECK-NEXT: scf.if
// CHECK-NEXT: memref.alloca_scope
// CHECK-NEXT: memref.alloca()
func.func @last_in_loop(%from: index, %to: index, %step: index, %when: i1) {
  scf.for %i = %from to %to step %step {
    func.call @scratch() : () -> ()
  }
  scf.for %i = %from to %to step %step {
    scf.if %when {
      func.call @scratch() : () -> ()
    }
  }
  return
}

// CHECK-LABEL: @in_a_cycle(
// CHECK: memref.alloca_scope
// CHECK-NEXT: affine.for
func.func @in_a_cycle(%n: index) {
  cf.br ^again
^again:
  call @scratch_in_loop(%n) : (index) -> ()
  cf.br ^again
}

// CHECK-LABEL: @for_each_element(
// CHECK: tensor.generate
// CHECK: memref.alloca_scope
func.func @for_each_element() -> tensor<8xindex> {
  %0 = tensor.generate {
  ^bb0(%i: index):
    func.call @scratch() : () -> ()
    tensor.yield %i : index
  } : tensor<8xindex>
  return %0 : tensor<8xindex>
}
