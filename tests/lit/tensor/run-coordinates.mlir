// RUN: pyasyncopt %s -run | FileCheck %s

func.func private @printMemrefI32(tensor<*xi32>)

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %nine = arith.constant 9 : i32
  %t = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %at = arith.constant dense<[[2], [0]]> : tensor<2x1xindex>
  %columns = tensor.gather %t[%at] gather_dims([1]) : (tensor<2x3xi32>, tensor<2x1xindex>) -> tensor<2x2x1xi32>
  %columns_any = tensor.cast %columns : tensor<2x2x1xi32> to tensor<*xi32>
  call @printMemrefI32(%columns_any) : (tensor<*xi32>) -> ()
  %nines = tensor.splat %nine : tensor<2x3xi32>
  %back = tensor.scatter %columns into %nines[%at] scatter_dims([1]) unique : (tensor<2x2x1xi32>, tensor<2x3xi32>, tensor<2x1xindex>) -> tensor<2x3xi32>
  %back_any = tensor.cast %back : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%back_any) : (tensor<*xi32>) -> ()
  %one = arith.constant dense<1.0> : tensor<f32>
  %bits = tensor.bitcast %one : tensor<f32> to tensor<i32>
  %bits_any = tensor.cast %bits : tensor<i32> to tensor<*xi32>
  call @printMemrefI32(%bits_any) : (tensor<*xi32>) -> ()
  %lanes = arith.constant dense<[7, 8]> : vector<2xi32>
  %vectors = tensor.from_elements %lanes, %lanes, %lanes : tensor<3xvector<2xi32>>
  %last = tensor.extract %vectors[%c2] : tensor<3xvector<2xi32>>
  vector.print %last : vector<2xi32>
  %rank = tensor.rank %vectors : tensor<3xvector<2xi32>>
  vector.print %rank : index
  return
}

// CHECK: sizes = [2, 2, 1]
// CHECK-NEXT{LITERAL}: [[[3],
// CHECK-NEXT: [6]],
// CHECK-NEXT{LITERAL}: [[1],
// CHECK-NEXT: [4]]]
// CHECK: sizes = [2, 3]
// CHECK-NEXT{LITERAL}: [[1, 9, 3],
// CHECK-NEXT: [4, 9, 6]]
// CHECK: sizes = []
// CHECK-NEXT: [1065353216]
// CHECK-NEXT: ( 7, 8 )
// CHECK-NEXT: 1
