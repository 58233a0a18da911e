// RUN: pyasyncopt %s -split-input-file -run -verify-diagnostics
// RUN: pyasyncopt %s -split-input-file -async-check -verify-diagnostics

// With a stride of 2 the convolution reads only the even elements, and pooling reads nothing of its window.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f32
  %image = memref.alloc() : memref<1x5x1xf32>
  %window = memref.alloc() : memref<1xf32>
  %sums = memref.alloc() : memref<1x3x1xf32>
  %done = async.execute {
    linalg.pooling_nwc_sum {strides = dense<2> : tensor<1xi64>}
      ins(%image, %window : memref<1x5x1xf32>, memref<1xf32>) outs(%sums : memref<1x3x1xf32>)
    async.yield
  }
  memref.store %one, %image[%c0, %c1, %c0] : memref<1x5x1xf32>
  memref.store %one, %window[%c0] : memref<1xf32>
  async.await %done : !async.token
  return
}
