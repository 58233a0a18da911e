// RUN: pyasyncopt %s -run | FileCheck %s

// Insertions may work in place only where no other value can tell.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zeros = arith.constant dense<0> : tensor<3xindex>

  // The second result is one iteration behind the first.
  %now, %before = scf.for %i = %c0 to %c3 step %c1 iter_args(%t = %zeros, %old = %zeros) -> (tensor<3xindex>, tensor<3xindex>) {
    %next = tensor.insert %i into %t[%c0] : tensor<3xindex>
    scf.yield %next, %t : tensor<3xindex>, tensor<3xindex>
  }
  %0 = tensor.extract %before[%c0] : tensor<3xindex>
  // CHECK: 1
  vector.print %0 : index

  // A slice keeps the elements that it was taken with.
  %last, %slice = scf.for %i = %c0 to %c3 step %c1 iter_args(%t = %zeros, %old = %zeros) -> (tensor<3xindex>, tensor<3xindex>) {
    %taken = tensor.extract_slice %t[0] [3] [1] : tensor<3xindex> to tensor<3xindex>
    %next = tensor.insert %i into %t[%c0] : tensor<3xindex>
    scf.yield %next, %taken : tensor<3xindex>, tensor<3xindex>
  }
  %1 = tensor.extract %slice[%c0] : tensor<3xindex>
  // CHECK-NEXT: 1
  vector.print %1 : index

  // The outer loop reads its tensor after the inner one has filled a copy.
  %outer = scf.for %i = %c0 to %c3 step %c1 iter_args(%t = %zeros) -> tensor<3xindex> {
    %inner = scf.for %j = %c0 to %c3 step %c1 iter_args(%u = %t) -> tensor<3xindex> {
      %next = tensor.insert %i into %u[%j] : tensor<3xindex>
      scf.yield %next : tensor<3xindex>
    }
    %old = tensor.extract %t[%c0] : tensor<3xindex>
    // CHECK-NEXT: 0
    // CHECK-NEXT: 0
    // CHECK-NEXT: 1
    vector.print %old : index
    scf.yield %inner : tensor<3xindex>
  }

  %2 = tensor.extract %zeros[%c0] : tensor<3xindex>
  // CHECK-NEXT: 0
  vector.print %2 : index
  return
}
