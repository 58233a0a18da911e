// RUN: pyasyncopt %s -allow-unregistered-dialect | FileCheck %s
// RUN: pyasyncopt %s -allow-unregistered-dialect -mlir-print-op-generic | pyasyncopt -allow-unregistered-dialect | FileCheck %s

// CHECK: gpu.module @portable<#gpu.select_object<1 : i64>> [#nvvm.target<chip = "sm_90">, #rocdl.target] attributes {owner = "me"} {
gpu.module @portable <#gpu.select_object<1>> [#nvvm.target<chip = "sm_90">, #rocdl.target] attributes {owner = "me"} {
}
// CHECK: gpu.binary @plain [#gpu.object<#nvvm.target, "\00\01">]
gpu.binary @plain [#gpu.object<#nvvm.target, fatbin = "\00\01">]
// CHECK: gpu.binary @chosen <#gpu.select_object<#rocdl.target>> [#gpu.object<#rocdl.target, properties = {O = 2 : i64}, assembly = "s_endpgm">]
gpu.binary @chosen <#gpu.select_object<#rocdl.target>> [#gpu.object<#rocdl.target, properties = {O = 2}, assembly = "s_endpgm">]
// CHECK: gpu.binary @listed [#gpu.object<#nvvm.target, kernels = <[#gpu.kernel_metadata<"first", () -> ()>, #gpu.kernel_metadata<"second", (i32) -> (), arg_attrs = [{}], metadata = {registers = 8 : i64}>]>, bin = "">]
gpu.binary @listed [#gpu.object<#nvvm.target, kernels = #gpu.kernel_table<[#gpu.kernel_metadata<"second", (i32) -> (), metadata = {registers = 8}, arg_attrs = [{}]>, #gpu.kernel_metadata<"first", () -> ()>]>, bin = "">]
// CHECK: "user.mapped"() {to = [#gpu.block<x>, #gpu.warpgroup<y>, #gpu.warp<z>, #gpu.thread<linear_dim_0>, #gpu.lane<linear_dim_9>]} : () -> ()
"user.mapped"() {to = [#gpu.block<x>, #gpu.warpgroup<y>, #gpu.warp<z>, #gpu.thread<linear_dim_0>, #gpu.lane<linear_dim_9>]} : () -> ()
// CHECK: "user.masked"() {mask = #gpu.mask<240>, space = #gpu.memory_space<private>} : () -> ()
"user.masked"() {mask = #gpu.mask<0xF0>, space = #gpu.memory_space<private>} : () -> ()
// CHECK: "user.loop"() {to = #gpu.loop_dim_map<processor = thread_y, map = (d0) -> (d0), bound = (d0) -> (d0 + 1)>} : () -> ()
"user.loop"() {to = #gpu.loop_dim_map<bound = (i) -> (i + 1), map = (i) -> (i), processor = thread_y>} : () -> ()
