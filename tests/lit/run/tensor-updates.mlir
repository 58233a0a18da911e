// RUN: pyasyncopt %s -run | filecheck %s --match-full-lines

// A loop updates its tensor in place only where no one can see the old elements.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : index
  %start = arith.constant dense<9> : tensor<3xindex>

  %filled, %seen = scf.for %i = %c0 to %c3 step %c1 iter_args(%t = %start, %last = %zero) -> (tensor<3xindex>, index) {
    %before = vector.transfer_read %t[%c0], %zero : tensor<3xindex>, vector<3xindex>
    %part = vector.broadcast %i : index to vector<1xindex>
    %next = vector.transfer_write %part, %t[%i] : vector<1xindex>, tensor<3xindex>
    %old = vector.extract %before[2] : index from vector<3xindex>
    scf.yield %next, %old : tensor<3xindex>, index
  }
  %all = vector.transfer_read %filled[%c0], %zero : tensor<3xindex>, vector<3xindex>
  // CHECK: ( 0, 1, 2 )
  vector.print %all : vector<3xindex>
  // CHECK-NEXT: 9
  vector.print %seen : index

  %new, %previous = scf.for %i = %c0 to %c3 step %c1 iter_args(%t = %start, %u = %start)
      -> (tensor<3xindex>, tensor<3xindex>) {
    %part = vector.broadcast %i : index to vector<1xindex>
    %next = vector.transfer_write %part, %t[%i] : vector<1xindex>, tensor<3xindex>
    scf.yield %next, %t : tensor<3xindex>, tensor<3xindex>
  }
  %kept = vector.transfer_read %previous[%c0], %zero : tensor<3xindex>, vector<3xindex>
  // CHECK-NEXT: ( 0, 1, 9 )
  vector.print %kept : vector<3xindex>
  return
}
