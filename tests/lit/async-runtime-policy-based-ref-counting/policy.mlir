// RUN: pyasyncopt %s -async-runtime-policy-based-ref-counting | FileCheck %s

// CHECK-LABEL: @final_uses(
// CHECK-NEXT: async.runtime.drop_ref %arg3
// CHECK-NEXT: async.runtime.add_to_group %arg0
// CHECK-NEXT: async.runtime.drop_ref %arg0
// CHECK-NEXT: async.runtime.await %arg1
// CHECK-NEXT: async.runtime.is_error %arg1
// CHECK-NEXT: async.runtime.drop_ref %arg1
// CHECK-NEXT: async.runtime.is_error %arg2
// CHECK-NEXT: async.runtime.load %arg2
// CHECK-NEXT: async.runtime.drop_ref %arg2
// CHECK-NEXT: return
func.func @final_uses(%t: !async.token, %g: !async.group, %v: !async.value<i8>, %unused: !async.token) {
  %rank = async.runtime.add_to_group %t, %g : !async.token
  async.runtime.await %g : !async.group
  %group_failed = async.runtime.is_error %g : !async.group
  %value_failed = async.runtime.is_error %v : !async.value<i8>
  %byte = async.runtime.load %v : <i8>
  return
}
