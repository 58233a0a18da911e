// RUN: pyasyncopt %s -split-input-file -gpu-to-llvm -verify-diagnostics

func.func @wide_fill(%m: memref<4xf64>, %x: f64) {
  // expected-error@+2 {{'gpu.memset' op cannot be lowered to LLVM's GPU runtime}}
  // expected-note@+1 {{16-bit or 32-bit numbers}}
  %token = gpu.memset async %m, %x : memref<4xf64>, f64
  return
}

// -----

func.func @strided_copy(%m: memref<4xf32, strided<[2]>>, %n: memref<4xf32>) {
  // expected-error@+2 {{'gpu.memcpy' op cannot be lowered to LLVM's GPU runtime}}
  // expected-note@+1 {{only contiguous memrefs}}
  %token = gpu.memcpy async %m, %n : memref<4xf32, strided<[2]>>, memref<4xf32>
  return
}

// -----

func.func @not_outlined(%n: index) {
  // expected-error@+2 {{'gpu.launch' op cannot be lowered to LLVM's GPU runtime}}
  // expected-note@+1 {{run -gpu-kernel-outlining first}}
  %token = gpu.launch async blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n)
                            threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) {
    gpu.terminator
  }
  gpu.wait [%token]
  return
}

// -----

module attributes {gpu.container_module} {
  gpu.module @kernels {
    // expected-note@+1 {{lower this kernel with mlir-opt}}
    gpu.func @kernel(%m: memref<4xf32>) kernel {
      gpu.return
    }
  }
  func.func @main(%m: memref<4xf32>, %n: index) {
    // expected-error@+1 {{its kernel must be lowered first}}
    gpu.launch_func @kernels::@kernel blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%m : memref<4xf32>)
    return
  }
}
