// RUN: pyasyncopt %s -canonicalize | FileCheck %s

// CHECK-LABEL: @constants(
// CHECK-NEXT: %cst = arith.constant dense<{{\[}}[7, 2], [7, 7]]> : vector<2x2xi32>
// CHECK-NEXT: return %cst
func.func @constants() -> vector<2x2xi32> {
  %seven = arith.constant 7 : i32
  %steps = arith.constant dense<[0, 1, 2]> : vector<3xi32>
  %all = vector.broadcast %seven : i32 to vector<4xi32>
  %two = vector.extract %steps[2] : i32 from vector<3xi32>
  %0 = vector.insert %two, %all[1] : i32 into vector<4xi32>
  %1 = vector.shape_cast %0 : vector<4xi32> to vector<2x2xi32>
  return %1 : vector<2x2xi32>
}

// CHECK-LABEL: @through_insertions(
// CHECK-NEXT: %0 = vector.extract %arg0[0, 2] : f32 from vector<2x3xf32>
// CHECK-NEXT: return %arg1, %0
func.func @through_insertions(%grid: vector<2x3xf32>, %x: f32) -> (f32, f32) {
  %0 = vector.insert %x, %grid[1, 2] : f32 into vector<2x3xf32>
  %1 = vector.transpose %0, [1, 0] : vector<2x3xf32> to vector<3x2xf32>
  %inserted = vector.extract %1[2, 1] : f32 from vector<3x2xf32>
  %other = vector.extract %1[2, 0] : f32 from vector<3x2xf32>
  return %inserted, %other : f32, f32
}

// CHECK-LABEL: @all_inserted(
// CHECK-NEXT: vector.from_elements %arg2, %arg1 : vector<2xf32>
func.func @all_inserted(%v: vector<2xf32>, %x: f32, %y: f32) -> vector<2xf32> {
  %0 = vector.insert %x, %v[1] : f32 into vector<2xf32>
  %1 = vector.insert %y, %0[0] : f32 into vector<2xf32>
  return %1 : vector<2xf32>
}

// CHECK-LABEL: @zipped(
// CHECK-NEXT: vector.interleave %arg0, %arg1 : vector<2xi8>
// CHECK-NEXT: vector.interleave %arg2, %arg2 : vector<i8>
func.func @zipped(%a: vector<2xi8>, %b: vector<2xi8>, %one: vector<i8>) -> (vector<4xi8>, vector<2xi8>) {
  %0 = vector.shuffle %a, %b [0, 2, 1, 3] : vector<2xi8>, vector<2xi8>
  %1 = vector.shuffle %one, %one [0, 1] : vector<i8>, vector<i8>
  return %0, %1 : vector<4xi8>, vector<2xi8>
}

// CHECK-LABEL: @known_masks(
// CHECK-NEXT: %0 = vector.constant_mask [3] : vector<4xi1>
// CHECK-NEXT: %1 = vector.load %arg0[%arg1]
// CHECK-NEXT: vector.maskedstore %arg0[%arg1], %0, %1
// CHECK-NEXT: return %arg2
func.func @known_masks(%row: memref<?xf32>, %i: index, %else: vector<4xf32>) -> vector<4xf32> {
  %c3 = arith.constant 3 : index
  %some = vector.create_mask %c3 : vector<4xi1>
  %all = vector.constant_mask [4] : vector<4xi1>
  %none = vector.constant_mask [0] : vector<4xi1>
  %next = arith.constant dense<[0, 1, 2, 3]> : vector<4xi32>
  %0 = vector.gather %row[%i][%next], %all, %else : memref<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.scatter %row[%i][%next], %some, %0 : memref<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  vector.maskedstore %row[%i], %none, %0 : memref<?xf32>, vector<4xi1>, vector<4xf32>
  %1 = vector.expandload %row[%i], %none, %else : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  return %1 : vector<4xf32>
}

// The first row is read back past a write to the second.
// CHECK-LABEL: @read_back(
// CHECK-NEXT: return %arg1
func.func @read_back(%t: tensor<2x4xf32>, %a: vector<4xf32>, %b: vector<4xf32>, %pad: f32) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = vector.transfer_write %a, %t[%c0, %c0] : vector<4xf32>, tensor<2x4xf32>
  %1 = vector.transfer_write %b, %0[%c1, %c0] : vector<4xf32>, tensor<2x4xf32>
  %2 = vector.transfer_read %1[%c0, %c0], %pad : tensor<2x4xf32>, vector<4xf32>
  return %2 : vector<4xf32>
}
