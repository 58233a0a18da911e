// RUN: pyasyncopt %s -split-input-file -run | filecheck %s --match-full-lines

// Each row of A is 0, 1, ... 15. A times its transpose has 1240 everywhere, and to that come 1 and the doubling.
// CHECK: 2482
// CHECK-NEXT: 31
!factor = memref<16x16xf16>
!a = !gpu.mma_matrix<16x16xf16, "AOp">
!b = !gpu.mma_matrix<16x16xf16, "BOp">
!c = !gpu.mma_matrix<16x16xf32, "COp">
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %c32 = arith.constant 32 : index
  %one = arith.constant 1.0 : f32
  %factor = memref.alloc() : !factor
  %product = memref.alloc() : memref<16x16xf32>
  affine.parallel (%i, %j) = (0, 0) to (16, 16) {
    %whole = arith.index_cast %j : index to i32
    %half = arith.sitofp %whole : i32 to f16
    affine.store %half, %factor[%i, %j] : !factor
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    %a = gpu.subgroup_mma_load_matrix %factor[%c0, %c0] {leadDimension = 16 : index} : !factor -> !a
    %b = gpu.subgroup_mma_load_matrix %factor[%c0, %c0] {leadDimension = 16 : index, transpose} : !factor -> !b
    %c = gpu.subgroup_mma_constant_matrix %one : !c
    %sum = gpu.subgroup_mma_compute %a, %b, %c : !a, !b -> !c
    %twice = gpu.subgroup_mma_elementwise addf %sum, %sum : (!c, !c) -> !c
    %whole = arith.index_cast %tx : index to i32
    %mine = arith.sitofp %whole : i32 to f32
    %marked = gpu.subgroup_mma_insert_thread_local %mine, %twice[%c7] : f32, !c -> !c
    gpu.subgroup_mma_store_matrix %marked, %product[%c0, %c0] {leadDimension = 16 : index} : !c, memref<16x16xf32>
    gpu.terminator
  }
  %inner = affine.load %product[3, 5] : memref<16x16xf32>
  %last = affine.load %product[15, 15] : memref<16x16xf32>
  vector.print %inner : f32
  vector.print %last : f32
  return
}

// -----

// Lane 0 gets the lanes' parts as one vector, and hands parts of another back.
// CHECK: lane 0: 3, 6
// CHECK-NEXT: lane 1: 2, 6
// CHECK-NEXT: lane 2: 1, 6
// CHECK-NEXT: lane 3: 0, 6
func.func @main() {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %mine = vector.broadcast %tx : index to vector<1xindex>
    %part, %total = gpu.warp_execute_on_lane_0(%tx)[4] args(%mine : vector<1xindex>) -> (vector<1xindex>, index) {
    ^bb0(%all: vector<4xindex>):
      %reversed = vector.shuffle %all, %all [3, 2, 1, 0] : vector<4xindex>, vector<4xindex>
      %sum = vector.reduction <add>, %all : vector<4xindex> into index
      gpu.yield %reversed, %sum : vector<4xindex>, index
    }
    %got = vector.extract %part[0] : index from vector<1xindex>
    gpu.printf "lane %lld: %lld, %lld\n", %tx, %got, %total : index, index, index
    gpu.terminator
  }
  return
}

// -----

// At and past its width a shuffle is not valid, even where the other lane is.
// CHECK: 0: 1 1
// CHECK-NEXT: 1: 1 1
// CHECK-NEXT: 2: 2 0
func.func @main() {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %source = arith.constant 1 : i32
  %width = arith.constant 2 : i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c3, %sy = %c1, %sz = %c1) {
    %mine = arith.index_cast %tx : index to i32
    %got, %valid = gpu.shuffle idx %mine, %source, %width : i32
    gpu.printf "%d: %d %d\n", %mine, %got, %valid : i32, i32, i1
    gpu.terminator
  }
  return
}
