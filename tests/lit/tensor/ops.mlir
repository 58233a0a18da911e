// RUN: pyasyncopt %s -split-input-file | FileCheck %s
// RUN: pyasyncopt %s -split-input-file -mlir-print-op-generic | pyasyncopt -split-input-file | FileCheck %s

// CHECK: @elements(
// CHECK-NEXT: %0 = tensor.empty(%arg0) : tensor<?x2xf32>
// CHECK-NEXT: %splat = tensor.splat %arg1[%arg0] : tensor<?xf32>
// CHECK-NEXT: %from_elements = tensor.from_elements %arg1, %arg1 {tag} : tensor<1x2xf32>
// CHECK-NEXT: %from_elements_0 = tensor.from_elements  : tensor<0xf32>
// CHECK-NEXT: %inserted = tensor.insert %arg1 into %splat[%arg0] : tensor<?xf32>
// CHECK-NEXT: %extracted = tensor.extract %0[%arg0, %arg0] : tensor<?x2xf32>
// CHECK-NEXT: %dim = tensor.dim {tag} %arg2, %arg0 : tensor<*xf32>
// CHECK-NEXT: %rank = tensor.rank %arg2 : tensor<*xf32>
// CHECK-NEXT: %generated = tensor.generate %arg0 {
// CHECK-NEXT: ^bb0(%arg3: index):
// CHECK-NEXT: tensor.yield %arg1 : f32
// CHECK-NEXT: } : tensor<?xf32>
// CHECK-NEXT: return
func.func @elements(%n: index, %x: f32, %u: tensor<*xf32>) {
  %0 = tensor.empty(%n) : tensor<?x2xf32>
  %1 = tensor.splat %x[%n] : tensor<?xf32>
  %2 = tensor.from_elements %x, %x {tag} : tensor<1x2xf32>
  %3 = tensor.from_elements : tensor<0xf32>
  %4 = tensor.insert %x into %1[%n] : tensor<?xf32>
  %5 = tensor.extract %0[%n, %n] : tensor<?x2xf32>
  %6 = tensor.dim {tag} %u, %n : tensor<*xf32>
  %7 = tensor.rank %u : tensor<*xf32>
  %8 = tensor.generate %n { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<?xf32>
  return
}

// -----

// CHECK: @shapes(
// CHECK-NEXT: %cast = tensor.cast %arg0 : tensor<?x6xf32> to tensor<*xf32>
// CHECK-NEXT: %0 = tensor.bitcast %arg0 : tensor<?x6xf32> to tensor<?x6xui32>
// CHECK-NEXT: %reshape = tensor.reshape %arg0(%arg1) : (tensor<?x6xf32>, tensor<?xindex>) -> tensor<*xf32>
// CHECK-NEXT{LITERAL}: %expanded = tensor.expand_shape %arg0 [[0], [1, 2]] output_shape [%arg2, 2, 3] : tensor<?x6xf32> into tensor<?x2x3xf32>
// CHECK-NEXT: %collapsed = tensor.collapse_shape %arg3 [] : tensor<1x1xf32> into tensor<f32>
// CHECK-NEXT: return
func.func @shapes(%t: tensor<?x6xf32>, %shape: tensor<?xindex>, %n: index, %one: tensor<1x1xf32>) {
  %0 = tensor.cast %t : tensor<?x6xf32> to tensor<*xf32>
  %1 = tensor.bitcast %t : tensor<?x6xf32> to tensor<?x6xui32>
  %2 = tensor.reshape %t(%shape) : (tensor<?x6xf32>, tensor<?xindex>) -> tensor<*xf32>
  %3 = tensor.expand_shape %t [[0], [1, 2]] output_shape [%n, 2, 3] : tensor<?x6xf32> into tensor<?x2x3xf32>
  %4 = tensor.collapse_shape %one [] : tensor<1x1xf32> into tensor<f32>
  return
}

// -----

// CHECK: @parts(
// CHECK-NEXT: %extracted_slice = tensor.extract_slice %arg0[%arg1, 0] [1, 4] [1, 2] : tensor<8x8xf32> to tensor<4xf32>
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %extracted_slice into %arg0[0, %arg1] [4, 1] [1, 1] : tensor<4xf32> into tensor<8x8xf32>
// CHECK-NEXT: %concat = tensor.concat dim(1) %arg0, %inserted_slice : (tensor<8x8xf32>, tensor<8x8xf32>) -> tensor<8x?xf32>
// CHECK-NEXT: %padded = tensor.pad %extracted_slice nofold low[%arg1] high[2] {
// CHECK-NEXT: ^bb0(%arg4: index):
// CHECK-NEXT: tensor.yield %arg2 : f32
// CHECK-NEXT: } {tag} : tensor<4xf32> to tensor<?xf32>
// CHECK-NEXT: %gather = tensor.gather %arg0[%arg3] gather_dims([1]) unique : (tensor<8x8xf32>, tensor<3x1xi32>) -> tensor<3x8xf32>
// CHECK-NEXT: %scatter = tensor.scatter %gather into %arg0[%arg3] scatter_dims([1]) unique : (tensor<3x8xf32>, tensor<8x8xf32>, tensor<3x1xi32>) -> tensor<8x8xf32>
// CHECK-NEXT: return
func.func @parts(%t: tensor<8x8xf32>, %n: index, %x: f32, %at: tensor<3x1xi32>) {
  %0 = tensor.extract_slice %t[%n, 0][1, 4][1, 2] : tensor<8x8xf32> to tensor<4xf32>
  %1 = tensor.insert_slice %0 into %t[0, %n][4, 1][1, 1] : tensor<4xf32> into tensor<8x8xf32>
  %2 = tensor.concat dim(1) %t, %1 : (tensor<8x8xf32>, tensor<8x8xf32>) -> tensor<8x?xf32>
  %3 = tensor.pad %0 nofold low[%n] high[2] { ^bb0(%i: index): tensor.yield %x : f32 } {tag} : tensor<4xf32> to tensor<?xf32>
  %4 = tensor.gather %t[%at] gather_dims([1]) unique : (tensor<8x8xf32>, tensor<3x1xi32>) -> tensor<3x8xf32>
  %5 = tensor.scatter %4 into %t[%at] scatter_dims([1]) unique : (tensor<3x8xf32>, tensor<8x8xf32>, tensor<3x1xi32>) -> tensor<8x8xf32>
  return
}
