// RUN: pyasyncopt %s -run | FileCheck %s

func.func private @printMemrefI32(tensor<*xi32>)
func.func private @printMemrefF32(tensor<*xf32>)

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %nine = arith.constant 9 : i32
  %t = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %zero = arith.constant 0 : i32
  %square = tensor.empty() : tensor<2x2xi32>
  %zeros = linalg.fill ins(%zero : i32) outs(%square : tensor<2x2xi32>) -> tensor<2x2xi32>
  %tall = tensor.empty() : tensor<3x2xi32>
  %turned = linalg.transpose ins(%t : tensor<2x3xi32>) outs(%tall : tensor<3x2xi32>) permutation = [1, 0]
  %gram = linalg.matmul ins(%t, %turned : tensor<2x3xi32>, tensor<3x2xi32>) outs(%zeros : tensor<2x2xi32>) -> tensor<2x2xi32>
  %gram_any = tensor.cast %gram : tensor<2x2xi32> to tensor<*xi32>
  call @printMemrefI32(%gram_any) : (tensor<*xi32>) -> ()
  %start = arith.constant dense<0> : tensor<3xi32>
  %best, %where = linalg.reduce ins(%t, %t : tensor<2x3xi32>, tensor<2x3xi32>) outs(%start, %start : tensor<3xi32>, tensor<3xi32>) dimensions = [0]
    (%x: i32, %y: i32, %most: i32, %count: i32) {
      %more = arith.maxsi %x, %most : i32
      %row = linalg.index 0 : index
      %number = arith.index_cast %row : index to i32
      vector.print %x : i32
      linalg.yield %more, %number : i32, i32
    }
  %both = linalg.map { arith.subi } ins(%best, %where : tensor<3xi32>, tensor<3xi32>) outs(%start : tensor<3xi32>)
  %wide = linalg.broadcast ins(%both : tensor<3xi32>) outs(%t : tensor<2x3xi32>) dimensions = [0]
  %wide_any = tensor.cast %wide : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%wide_any) : (tensor<*xi32>) -> ()
  %least = arith.constant -1.0 : f64
  %most = arith.constant 1.0 : f64
  %floats = tensor.empty() : tensor<2x3xf32>
  %random = linalg.fill_rng_2d ins(%least, %most, %nine : f64, f64, i32) outs(%floats : tensor<2x3xf32>) -> tensor<2x3xf32>
  %random_any = tensor.cast %random : tensor<2x3xf32> to tensor<*xf32>
  call @printMemrefF32(%random_any) : (tensor<*xf32>) -> ()
  return
}

// CHECK: sizes = [2, 2]
// CHECK-NEXT{LITERAL}: [[14, 32],
// CHECK-NEXT: [32, 77]]
// CHECK-NEXT: 1
// CHECK-NEXT: 2
// CHECK-NEXT: 3
// CHECK-NEXT: 4
// CHECK-NEXT: 5
// CHECK-NEXT: 6
// CHECK: sizes = [2, 3]
// CHECK-NEXT{LITERAL}: [[3, 4, 5],
// CHECK-NEXT: [3, 4, 5]]
// CHECK: sizes = [2, 3]
// CHECK-NEXT{LITERAL}: [[-0.659561, -0.145696, 0.368168],
// CHECK-NEXT: [0.861027, -0.625109, -0.111245]]
