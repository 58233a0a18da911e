// RUN: pyasyncopt %s -run | FileCheck %s --match-full-lines

func.func @main() {
  %c3 = arith.constant 3 : index
  %c7 = arith.constant 7 : index
  %zero = arith.constant 0 : i32
  %grid = memref.alloc() : memref<3x4xi32>
  affine.for %i = 0 to 12 {
    %value = arith.index_cast %i : index to i32
    affine.store %value, %grid[%i floordiv 4, %i mod 4] : memref<3x4xi32>
  }
  %sum = affine.for %i = max affine_map<()[s] -> (0, s - 2)>()[%c3] to min affine_map<()[s] -> (s, 4)>()[%c7] step 2 iter_args(%total = %zero) -> i32 {
    %value = affine.load %grid[2, %i] : memref<3x4xi32>
    %next = affine.if affine_set<(d) : (d - 2 >= 0)>(%i) -> i32 {
      %added = arith.addi %total, %value : i32
      affine.yield %added : i32
    } else {
      %taken = arith.subi %total, %value : i32
      affine.yield %taken : i32
    }
    affine.yield %next : i32
  }
  // CHECK: 2
  vector.print %sum : i32

  %total, %product = affine.parallel (%i, %j) = (1, 0) to (3, min(4, symbol(%c3))) step (1, 2) reduce ("addi", "muli") -> (i32, i32) {
    %value = affine.load %grid[%i, %j] : memref<3x4xi32>
    affine.yield %value, %value : i32, i32
  }
  // CHECK-NEXT: 28
  vector.print %total : i32
  // CHECK-NEXT: 1920
  vector.print %product : i32

  %rounded = affine.apply affine_map<(d)[s] -> ((s - d * 2) ceildiv 4 + (-d) mod 5 + 10)>(%c7)[%c3]
  // CHECK-NEXT: 11
  vector.print %rounded : index
  %most = affine.max affine_map<(d) -> (d, 20 - d)>(%c7)
  // CHECK-NEXT: 13
  vector.print %most : index

  %digits:3 = affine.delinearize_index %most into (2, %c3) : index, index, index
  // CHECK-NEXT: 2
  vector.print %digits#0 : index
  // CHECK-NEXT: 1
  vector.print %digits#2 : index
  %again = affine.linearize_index [%digits#2, %digits#1, %digits#0] by (9, %c7, 5) : index
  // CHECK-NEXT: 37
  vector.print %again : index

  %pair = affine.vector_load %grid[1, 1] : memref<3x4xi32>, vector<2xi32>
  affine.vector_store %pair, %grid[0, 2] : memref<3x4xi32>, vector<2xi32>
  %row = affine.vector_load %grid[0, 0] : memref<3x4xi32>, vector<4xi32>
  // CHECK-NEXT: ( 0, 1, 5, 6 )
  vector.print %row : vector<4xi32>
  return
}
