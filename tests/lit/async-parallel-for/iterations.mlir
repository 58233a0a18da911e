// RUN: pyasyncopt %s -async-parallel-for=min-task-size=4 | pyasyncopt -run | FileCheck %s --match-full-lines
// RUN: pyasyncopt %s -async-parallel-for='min-task-size=4 async-dispatch=false' -canonicalize -cse | pyasyncopt -run | FileCheck %s --match-full-lines

func.func @count(%from: index, %rows: index, %planes: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %total = memref.alloca() : memref<i32>
  memref.store %zero, %total[] : memref<i32>
  scf.parallel (%i, %j, %k) = (%from, %from, %c0) to (%planes, %rows, %c3) step (%c1, %c1, %c1) {
    %old = memref.atomic_rmw addi %one, %total[] : (i32, memref<i32>) -> i32
  }
  %sum = memref.load %total[] : memref<i32>
  vector.print %sum : i32
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  // Blocks of 4 are aligned to 6, so there are four of them, not six.
  // CHECK: 24
  call @count(%c0, %c4, %c2) : (index, index, index) -> ()
  // CHECK-NEXT: 0
  call @count(%c2, %c2, %c4) : (index, index, index) -> ()
  // CHECK-NEXT: 0
  call @count(%c2, %c0, %c4) : (index, index, index) -> ()
  // Two negative trip counts have a positive product.
  // CHECK-NEXT: 0
  call @count(%c4, %c2, %c2) : (index, index, index) -> ()
  return
}
