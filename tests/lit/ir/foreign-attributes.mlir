// The attributes that describe a GPU target are printed as mlir-opt prints them, with no flag.
// RUN: pyasyncopt %s | FileCheck %s
// RUN: pyasyncopt %s -emit-bytecode | pyasyncopt | FileCheck %s

#limits = #spirv.resource_limits<subgroup_size=64, max_compute_workgroup_invocations = 128>
#entry = #dlti.dl_entry<"tile", affine_map<(i) -> (i)>>

// CHECK: #map = affine_map<(d0) -> (d0)>
// CHECK: #sparse = #sparse_tensor.encoding<{ map = (d0, d1) -> (d1 : compressed(nonunique, nonordered), d0 : singleton), posWidth = 32 }>
// CHECK: dlti.dl_spec = #dlti.dl_spec<index = 32 : i64>, dlti.map = #dlti.map<"tile" = #map>
// CHECK-SAME: #spirv.target_env<#spirv.vce<v1.4, [Kernel, Int64], []>, api=OpenCL, Intel:DiscreteGPU, #spirv.resource_limits<subgroup_size = 64>>
module attributes {
  dlti.dl_spec = #dlti.dl_spec<#dlti.dl_entry<index, 32>>,
  dlti.map = #dlti.map<#entry>,
  spirv.target_env = #spirv.target_env<#spirv.vce<v1.4,[Kernel,Int64],[]>, api = OpenCL, Intel : DiscreteGPU, #limits>
} {
  // CHECK: [#rocdl.target<chip = "gfx90a">, #rocdl.target, #xevm.target<O = 3>]
  gpu.module @device [#rocdl.target<chip="gfx90a", O=2>, #rocdl.target<chip = "gfx900">, #xevm.target<chip="bmg", O=3>] {
    // CHECK: #spirv.entry_point_abi<workgroup_size = [8, 1, 1], subgroup_size = 16>
    gpu.func @idle() kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<subgroup_size=16, workgroup_size=[8,1,1]>} {
      gpu.return
    }
  }

  // Two spellings are one type.
  // CHECK: return %{{.*}} : tensor<4x4xf32, #sparse>
  func.func @same(%t: tensor<4x4xf32, #sparse_tensor.encoding<{map = (i, j) -> (j: compressed(nonordered, nonunique), i: singleton), posWidth=32}>>)
      -> tensor<4x4xf32, #sparse_tensor.encoding<{map = (a, b) -> (b : compressed(nonunique, nonordered), a : singleton), crdWidth = 0, posWidth = 32}>> {
    return %t : tensor<4x4xf32, #sparse_tensor.encoding<{map = (x, y) -> (y : compressed(nonunique, nonordered), x : singleton), posWidth = 32}>>
  }

  // What does not fit today's syntax stays as it is.
  // CHECK: old = #spirv.entry_point_abi<local_size = dense<1> : vector<3xi32>>
  func.func private @kept() attributes {old = #spirv.entry_point_abi<local_size = dense<1> : vector<3xi32>>}
}
