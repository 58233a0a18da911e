// RUN: pyasyncopt %s -canonicalize | FileCheck %s
// DEFINE: %{same} = pyasyncopt %s -canonicalize -verify-execution -o /dev/null
// RUN: %{same} -entry=rows_then_columns -arg=20x20 -arg=4 -arg=5 -arg=2 -arg=2
// RUN: %{same} -entry=partial_vector -arg=4 -arg=10 -arg=7 -arg=3
// RUN: %{same} -entry=last_tile
// What tiling, padding and vectorizing leave behind.

// CHECK-LABEL: @rows_then_columns(
// CHECK: %extracted_slice = tensor.extract_slice %arg0[3, 5] [%arg1, %arg2] [1, 1]
// CHECK-NEXT: tensor.pad %extracted_slice low[0, 0] high[%arg3, %arg4]
// CHECK-NOT: tensor.pad
func.func @rows_then_columns(%a: tensor<20x20xi8>, %h: index, %w: index, %below: index, %right: index) -> tensor<6x7xi8> {
  %zero = arith.constant 0 : i8
  %0 = tensor.extract_slice %a[3, 0] [%h, 20] [1, 1] : tensor<20x20xi8> to tensor<?x20xi8>
  %1 = tensor.pad %0 low[0, 0] high[%below, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : i8
  } : tensor<?x20xi8> to tensor<6x20xi8>
  %2 = tensor.extract_slice %1[0, 5] [6, %w] [1, 1] : tensor<6x20xi8> to tensor<6x?xi8>
  %3 = tensor.pad %2 low[0, 0] high[0, %right] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : i8
  } : tensor<6x?xi8> to tensor<6x7xi8>
  return %3 : tensor<6x7xi8>
}

// CHECK-LABEL: @partial_vector(
// CHECK: %extracted_slice = tensor.extract_slice %arg1[%arg2] [%arg3] [1]
// CHECK-NEXT: %0 = vector.transfer_write %arg0, %extracted_slice[%c0] : vector<4xi8>, tensor<?xi8>
// CHECK-NEXT: tensor.insert_slice %0 into %arg1[%arg2] [%arg3] [1]
func.func @partial_vector(%v: vector<4xi8>, %row: tensor<10xi8>, %at: index, %n: index) -> tensor<10xi8> {
  %c0 = arith.constant 0 : index
  %tile = tensor.empty() : tensor<4xi8>
  %0 = vector.transfer_write %v, %tile[%c0] : vector<4xi8>, tensor<4xi8>
  %1 = tensor.extract_slice %0[0] [%n] [1] : tensor<4xi8> to tensor<?xi8>
  %2 = tensor.insert_slice %1 into %row[%at] [%n] [1] : tensor<?xi8> into tensor<10xi8>
  return %2 : tensor<10xi8>
}

// The second slice cuts off a whole tile.
// CHECK-LABEL: @last_tile(
// CHECK: linalg.unpack {{.*}} -> tensor<9xi8>
// CHECK-NEXT: linalg.unpack {{.*}} -> tensor<12xi8>
func.func @last_tile(%tiles: tensor<3x4xi8>, %row: tensor<12xi8>) -> (tensor<9xi8>, tensor<8xi8>) {
  %0 = linalg.unpack %tiles inner_dims_pos = [0] inner_tiles = [4] into %row : tensor<3x4xi8> -> tensor<12xi8>
  %1 = tensor.extract_slice %0[0] [9] [1] : tensor<12xi8> to tensor<9xi8>
  %2 = linalg.unpack %tiles inner_dims_pos = [0] inner_tiles = [4] into %row : tensor<3x4xi8> -> tensor<12xi8>
  %3 = tensor.extract_slice %2[0] [8] [1] : tensor<12xi8> to tensor<8xi8>
  return %1, %3 : tensor<9xi8>, tensor<8xi8>
}

// CHECK-LABEL: @unused_output(
// CHECK-NEXT: scf.forall (%arg3) in (4) shared_outs(%arg4 = %arg1) -> (tensor<4xi8>)
func.func @unused_output(%a: tensor<4xi8>, %b: tensor<4xi8>, %one: tensor<1xi8>) -> tensor<4xi8> {
  %0:2 = scf.forall (%i) in (4) shared_outs(%x = %a, %y = %b) -> (tensor<4xi8>, tensor<4xi8>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %one into %x[%i] [1] [1] : tensor<1xi8> into tensor<4xi8>
      tensor.parallel_insert_slice %one into %y[%i] [1] [1] : tensor<1xi8> into tensor<4xi8>
    }
  }
  return %0#1 : tensor<4xi8>
}

// CHECK-LABEL: @complex_element(
// CHECK-NEXT: complex.constant [3.000000e+00 : f32, 4.000000e+00 : f32]
func.func @complex_element() -> complex<f32> {
  %c1 = arith.constant 1 : index
  %pair = arith.constant dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f32>>
  %0 = tensor.extract %pair[%c1] : tensor<2xcomplex<f32>>
  return %0 : complex<f32>
}
