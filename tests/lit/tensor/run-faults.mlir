// RUN: pyasyncopt %s -split-input-file -run -verify-diagnostics

func.func @main() {
  %c3 = arith.constant 3 : index
  %t = tensor.empty(%c3) : tensor<?xf32>
  // expected-error@below {{out-of-bounds access: %t[3] is out of bounds for the size 3}}
  %0 = tensor.extract %t[%c3] : tensor<?xf32>
  return
}

// -----

func.func @main() {
  %c3 = arith.constant 3 : index
  %t = tensor.empty(%c3) : tensor<?xf32>
  // expected-error@below {{a tensor of size 3 is not of type 'tensor<4xf32>'}}
  %0 = tensor.cast %t : tensor<?xf32> to tensor<4xf32>
  return
}

// -----

func.func @main() {
  %c3 = arith.constant 3 : index
  %t = tensor.empty(%c3) : tensor<?xf32>
  // expected-error@below {{the slice runs from 1 to 3 along dimension 0, whose size is 3}}
  %0 = tensor.extract_slice %t[1] [2] [2] : tensor<?xf32> to tensor<2xf32>
  return
}

// -----

func.func @main() {
  %c3 = arith.constant 3 : index
  %t = tensor.empty(%c3) : tensor<?xf32>
  // expected-error@below {{cannot reshape a tensor of size 3 to size 3x2}}
  %0 = tensor.expand_shape %t [[0, 1]] output_shape [%c3, 2] : tensor<?xf32> into tensor<?x2xf32>
  return
}

// -----

func.func @main() {
  %c3 = arith.constant 3 : index
  %short = tensor.empty(%c3) : tensor<?xf32>
  %long = tensor.empty() : tensor<4xf32>
  // expected-error@below {{%short[3] is out of bounds for the size 3}}
  %0 = linalg.add ins(%long, %short : tensor<4xf32>, tensor<?xf32>) outs(%long : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @main() {
  %huge = arith.constant 1000000000000 : index
  // expected-error@below {{past the limit}}
  %t = tensor.empty(%huge) : tensor<?xf32>
  return
}
