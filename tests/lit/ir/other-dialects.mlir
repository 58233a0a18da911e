// The types, attributes and generic ops of mlir-opt's other dialects need no flag. Those of an unknown dialect do.
// RUN: pyasyncopt %s -split-input-file -verify-diagnostics | FileCheck %s

#sparse = #sparse_tensor.encoding<{map = (d0) -> (d0 : compressed)}>

// CHECK: gpu.module @device [#rocdl.target<chip = "gfx90a">, #xevm.target]
gpu.module @device [#rocdl.target<chip = "gfx90a">, #xevm.target] {
  // CHECK: memref<4xf32, #spirv.storage_class<StorageBuffer>>
  // CHECK-SAME: tensor<4x!quant.uniform<i8:f32, 0.5>, #sparse>
  func.func @f(%m: memref<4xf32, #spirv.storage_class<StorageBuffer>>, %t: tensor<4x!quant.uniform<i8:f32, 0.5>, #sparse>) {
    // CHECK: "rocdl.barrier"() : () -> ()
    "rocdl.barrier"() : () -> ()
    return
  }
}

// -----

// White space and comments tell no two types apart.
// CHECK: func.func @spacing(%arg0: !spirv.ptr<f32, Function>) -> !spirv.ptr<f32, Function>
func.func @spacing(%p: !spirv.ptr<f32,Function>) -> !spirv.ptr<
    f32,  // the element
    Function > {
  return %p : !spirv.ptr<f32, Function>
}

// -----

// expected-error @+1 {{custom op 'rocdl.barrier' of the dialect 'rocdl' can be read only in generic form: make a plugin}}
rocdl.barrier

// -----

// expected-error @+1 {{type created with unregistered dialect}}
func.func private @f(!acme.handle)
