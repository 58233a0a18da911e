// RUN: pyasyncopt %s -split-input-file -verify-diagnostics

func.func @f(%x: i32, %m: memref<2xf32>) {
  // expected-error@below {{'linalg.fill' op expected fill value type ('i32') to match output element type ('f32')}}
  linalg.fill ins(%x : i32) outs(%m : memref<2xf32>)
  return
}

// -----

func.func @f(%m: memref<f32>) {
  // expected-error@below {{expected op with scalar input}}
  linalg.fill ins(%m : memref<f32>) outs(%m : memref<f32>)
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@below {{expected op with 1 input and 1 output}}
  linalg.fill ins(%x, %x : f32, f32)
  return
}

// -----

func.func @f(%x: f32, %t: tensor<2xf32>) {
  // expected-error@below {{'linalg.fill' op expected the number of tensor results (0) to be equal to the number of output tensors (1)}}
  linalg.fill ins(%x : f32) outs(%t : tensor<2xf32>)
  return
}

// -----

func.func @f() {
  // expected-error@below {{'linalg.yield' op expected parent op with LinalgOp interface}}
  linalg.yield
}
