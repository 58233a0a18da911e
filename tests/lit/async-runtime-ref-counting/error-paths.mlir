// RUN: pyasyncopt %s -async-to-async-runtime -async-runtime-ref-counting | FileCheck %s

// Each edge to the error block drops what is still held there, and never the task's own token.
// CHECK-LABEL: func.func private @async_execute_fn(
// CHECK: async.runtime.set_available %0
// CHECK-NEXT: cf.br ^bb
// CHECK-NEXT: ^bb
// CHECK-NEXT: async.runtime.drop_ref %arg1
// CHECK-NEXT: cf.br ^[[ERROR:bb[0-9]+]]
// CHECK-NEXT: ^[[ERROR]]:
// CHECK-NEXT: async.runtime.set_error %0
// CHECK-NOT: async.runtime.drop_ref
func.func @join(%a: !async.token, %b: !async.token) -> !async.token {
  %both = async.execute [%a, %b] { async.yield }
  return %both : !async.token
}
