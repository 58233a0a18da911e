// RUN: pyasyncopt %s -async-simplify-deps | FileCheck %s

// CHECK-LABEL: @repeated_and_implied
// CHECK: %[[A:[0-9]+]] = gpu.wait async [%arg0]
// CHECK-NEXT: %[[B:[0-9]+]] = gpu.memset async [%[[A]]]
// CHECK-NEXT: gpu.wait [%[[B]]]
// CHECK-NEXT: return
func.func @repeated_and_implied(%t: !gpu.async.token, %m: memref<f32>, %x: f32) {
  %a = gpu.wait async [%t, %t]
  %b = gpu.memset async [%t, %a] %m, %x : memref<f32>, f32
  gpu.wait [%a, %b, %t]
  gpu.wait [%a]
  return
}

// CHECK-LABEL: @value_implies_its_token
// CHECK: async.execute (%bodyResults as
// CHECK-NEXT: vector.print %arg1
// CHECK: %[[X:[0-9]+]] = async.await %bodyResults
// CHECK-NEXT: return %[[X]], %[[X]]
func.func @value_implies_its_token(%x: f32) -> (f32, f32) {
  %t, %v = async.execute -> !async.value<f32> { async.yield %x : f32 }
  %u = async.execute [%t] (%v as %y: !async.value<f32>) {
    %again = async.await %v : !async.value<f32>
    vector.print %again : f32
    async.yield
  }
  %first = async.await %v : !async.value<f32>
  %second = async.await %v : !async.value<f32>
  async.await %t : !async.token
  return %first, %second : f32, f32
}

// CHECK-LABEL: @groups
// CHECK: async.add_to_group
// CHECK-NEXT: async.await_all
// CHECK-NEXT: return
func.func @groups(%t: !async.token, %n: index) {
  %g = async.create_group %n : !async.group
  %rank = async.add_to_group %t, %g : !async.token
  async.await_all %g
  async.await %t : !async.token
  async.await_all %g
  return
}

// CHECK-LABEL: @regions_and_blocks
// CHECK-NEXT: gpu.wait [%arg0]
// CHECK-NEXT: scf.if
// CHECK-NEXT: gpu.wait [%arg1]
// CHECK-NEXT: }
// CHECK-NEXT: cf.cond_br
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: gpu.wait [%arg1]
// CHECK-NEXT: cf.br
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: gpu.wait [%arg1]
func.func @regions_and_blocks(%a: !gpu.async.token, %b: !gpu.async.token, %p: i1) {
  gpu.wait [%a]
  scf.if %p {
    gpu.wait [%a, %b]
  }
  cf.cond_br %p, ^side, ^join
^side:
  gpu.wait [%b, %a]
  cf.br ^join
^join:
  gpu.wait [%b]
  return
}

// A runtime await does not look at the error state, so the error has to reach the task by the dependency.
// CHECK-LABEL: @error_is_kept
// CHECK-NEXT: async.runtime.await %arg0
// CHECK-NEXT: async.execute [%arg0]
func.func @error_is_kept(%t: !async.token) {
  async.runtime.await %t : !async.token
  async.runtime.await %t : !async.token
  %u = async.execute [%t] { async.yield }
  return
}

// A task that fails ends before the awaits that follow.
// CHECK-LABEL: @await_after_an_assertion
// CHECK: async.execute [%arg1, %token]
func.func @await_after_an_assertion(%early: !async.token, %late: !async.token, %p: i1) {
  %t = async.execute {
    async.await %early : !async.token
    cf.assert %p, "may fail"
    async.await %late : !async.token
    async.yield
  }
  %u = async.execute [%early, %late, %t] { async.yield }
  return
}
