// RUN: pyasyncopt %s -run | FileCheck %s

func.func private @printMemrefI32(tensor<*xi32>)

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %nine = arith.constant 9 : i32
  %t = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %changed = tensor.insert %nine into %t[%c1, %c2] : tensor<2x3xi32>
  %joined = tensor.concat dim(1) %changed, %t : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x?xi32>
  %joined_any = tensor.cast %joined : tensor<2x?xi32> to tensor<*xi32>
  call @printMemrefI32(%joined_any) : (tensor<*xi32>) -> ()
  %backwards = tensor.extract_slice %joined[1, 4] [1, %c2] [1, -2] : tensor<2x?xi32> to tensor<?xi32>
  %column = tensor.insert_slice %backwards into %t[0, 1] [%c2, 1] [1, 1] : tensor<?xi32> into tensor<2x3xi32>
  %column_any = tensor.cast %column : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%column_any) : (tensor<*xi32>) -> ()
  %padded = tensor.pad %t low[%c1, 0] high[0, 1] {
  ^bb0(%i: index, %j: index):
    %sum = arith.addi %i, %j : index
    %value = arith.index_cast %sum : index to i32
    tensor.yield %value : i32
  } : tensor<2x3xi32> to tensor<?x4xi32>
  %flat = tensor.collapse_shape %padded [[0, 1]] : tensor<?x4xi32> into tensor<?xi32>
  %rows = tensor.expand_shape %flat [[0, 1]] output_shape [%c2, 6] : tensor<?xi32> into tensor<?x6xi32>
  %rows_any = tensor.cast %rows : tensor<?x6xi32> to tensor<*xi32>
  call @printMemrefI32(%rows_any) : (tensor<*xi32>) -> ()
  %size = tensor.dim %padded, %c0 : tensor<?x4xi32>
  %turned = tensor.generate %size {
  ^bb0(%i: index, %j: index):
    %value = tensor.extract %t[%j, %i] : tensor<2x3xi32>
    tensor.yield %value : i32
  } : tensor<?x2xi32>
  %shape = tensor.from_elements %c2, %size : tensor<2xindex>
  %reshaped = tensor.reshape %turned(%shape) : (tensor<?x2xi32>, tensor<2xindex>) -> tensor<?x?xi32>
  %reshaped_any = tensor.cast %reshaped : tensor<?x?xi32> to tensor<*xi32>
  call @printMemrefI32(%reshaped_any) : (tensor<*xi32>) -> ()
  %nines = tensor.splat %nine[%size] : tensor<?x3xi32>
  %tiled = scf.forall (%i) in (2) shared_outs(%out = %nines) -> tensor<?x3xi32> {
    %row = tensor.extract_slice %t[%i, 0] [1, 2] [1, 2] : tensor<2x3xi32> to tensor<2xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %row into %out[%i, %i] [1, 2] [1, 1] : tensor<2xi32> into tensor<?x3xi32>
    }
  }
  %tiled_any = tensor.cast %tiled : tensor<?x3xi32> to tensor<*xi32>
  call @printMemrefI32(%tiled_any) : (tensor<*xi32>) -> ()
  return
}

// CHECK: sizes = [2, 6]
// CHECK-NEXT{LITERAL}: [[1, 2, 3, 1, 2, 3],
// CHECK-NEXT: [4, 5, 9, 4, 5, 6]]
// CHECK: sizes = [2, 3]
// CHECK-NEXT{LITERAL}: [[1, 5, 3],
// CHECK-NEXT: [4, 9, 6]]
// CHECK: sizes = [2, 6]
// CHECK-NEXT{LITERAL}: [[0, 1, 2, 3, 1, 2],
// CHECK-NEXT: [3, 4, 4, 5, 6, 5]]
// CHECK: sizes = [2, 3]
// CHECK-NEXT{LITERAL}: [[1, 4, 2],
// CHECK-NEXT: [5, 3, 6]]
// CHECK: sizes = [3, 3]
// CHECK-NEXT{LITERAL}: [[1, 3, 9],
// CHECK-NEXT: [9, 4, 6],
// CHECK-NEXT: [9, 9, 9]]
