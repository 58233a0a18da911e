// RUN: pyasyncopt %s -canonicalize | FileCheck %s
// A cast stays where its user would not verify without it. mlir-opt makes invalid IR of each of these.

// CHECK-LABEL: @sizes_that_disagree(
// CHECK: linalg.matmul ins(%cast, %cast_0 :
// CHECK: gpu.memcpy %cast, %cast_0
func.func @sizes_that_disagree(%a: memref<2x3xf32>, %b: memref<4x5xf32>, %c: memref<2x5xf32>) {
  %x = memref.cast %a : memref<2x3xf32> to memref<?x?xf32>
  %y = memref.cast %b : memref<4x5xf32> to memref<?x?xf32>
  linalg.matmul ins(%x, %y : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<2x5xf32>)
  gpu.memcpy %x, %y : memref<?x?xf32>, memref<?x?xf32>
  return
}

// CHECK-LABEL: @promised_stride(
// CHECK: vector.store %arg1, %cast[%arg2]
func.func @promised_stride(%a: memref<4xf32, strided<[?]>>, %v: vector<4xf32>, %i: index) {
  %dense = memref.cast %a : memref<4xf32, strided<[?]>> to memref<4xf32>
  vector.store %v, %dense[%i] : memref<4xf32>, vector<4xf32>
  return
}

// CHECK-LABEL: @output_too_large(
// CHECK: linalg.conv_1d {{.*}} -> tensor<?xf32>
func.func @output_too_large(%in: tensor<8xf32>, %taps: tensor<3xf32>, %out: tensor<?xf32>) -> tensor<8xf32> {
  %0 = linalg.conv_1d ins(%in, %taps : tensor<8xf32>, tensor<3xf32>) outs(%out : tensor<?xf32>) -> tensor<?xf32>
  %1 = tensor.cast %0 : tensor<?xf32> to tensor<8xf32>
  return %1 : tensor<8xf32>
}

// CHECK-LABEL: @masked_write(
// CHECK: vector.mask %arg2 { vector.transfer_write %arg1, %cast[%arg3]
func.func @masked_write(%t: tensor<8xf32>, %v: vector<4xf32>, %lanes: vector<4xi1>, %i: index) -> tensor<?xf32> {
  %any = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %0 = vector.mask %lanes { vector.transfer_write %v, %any[%i] : vector<4xf32>, tensor<?xf32> } : vector<4xi1> -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// Here the cast goes, and the size that it hid reaches the other operand.
// CHECK-LABEL: @sizes_that_agree(
// CHECK: linalg.transpose ins(%arg0 : tensor<2x3xf32>) outs(%cast : tensor<3x2xf32>)
func.func @sizes_that_agree(%a: tensor<2x3xf32>, %b: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %x = tensor.cast %a : tensor<2x3xf32> to tensor<?x?xf32>
  %0 = linalg.transpose ins(%x : tensor<?x?xf32>) outs(%b : tensor<?x?xf32>) permutation = [1, 0]
  return %0 : tensor<?x?xf32>
}
