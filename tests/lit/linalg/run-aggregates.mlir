// RUN: pyasyncopt %s -run | FileCheck %s

func.func private @printMemrefI32(tensor<*xi32>)
func.func private @printMemrefF32(tensor<*xf32>)

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %nine = arith.constant 9 : i32
  %t = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %room = tensor.empty(%c2) : tensor<2x2x?xi32>
  %tiles = linalg.pack %t padding_value(%nine : i32) outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [%c2] into %room : tensor<2x3xi32> -> tensor<2x2x?xi32>
  %tiles_any = tensor.cast %tiles : tensor<2x2x?xi32> to tensor<*xi32>
  call @printMemrefI32(%tiles_any) : (tensor<*xi32>) -> ()
  %plain = tensor.empty() : tensor<2x3xi32>
  %back = linalg.unpack %tiles outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [%c2] into %plain : tensor<2x2x?xi32> -> tensor<2x3xi32>
  %back_any = tensor.cast %back : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%back_any) : (tensor<*xi32>) -> ()
  %scores = arith.constant dense<[[1000.0, 1000.0], [0.0, 1.0986123]]> : tensor<2x2xf32>
  %shares = linalg.softmax dimension(1) ins(%scores : tensor<2x2xf32>) outs(%scores : tensor<2x2xf32>) -> tensor<2x2xf32>
  %shares_any = tensor.cast %shares : tensor<2x2xf32> to tensor<*xf32>
  call @printMemrefF32(%shares_any) : (tensor<*xf32>) -> ()
  return
}

// CHECK: sizes = [2, 2, 2]
// CHECK-NEXT{LITERAL}: [[[1, 2],
// CHECK-NEXT: [4, 5]],
// CHECK-NEXT{LITERAL}: [[3, 9],
// CHECK-NEXT: [6, 9]]]
// CHECK: sizes = [2, 3]
// CHECK-NEXT{LITERAL}: [[1, 2, 3],
// CHECK-NEXT: [4, 5, 6]]
// CHECK: sizes = [2, 2]
// CHECK-NEXT{LITERAL}: [[0.5, 0.5],
// CHECK-NEXT: [0.25, 0.75]]
