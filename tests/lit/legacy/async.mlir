// RUN: pyasyncopt %s -split-input-file | FileCheck %s
// RUN: pyasyncopt %s -split-input-file -allow-unregistered-dialect | FileCheck %s

// CHECK-LABEL: func.func @tasks
// CHECK-NEXT:    %token = async.execute {
// CHECK-NEXT:      async.yield
// CHECK-NEXT:    }
// CHECK-NEXT:    %token_0, %bodyResults = async.execute [%token] -> !async.value<f32> {
// CHECK:         %token_1 = async.execute [%token_0] (%bodyResults as %arg1: !async.value<f32>) {
func @tasks(%x: f32) {
  %first = async.region {
    async.yield
  } : () -> !async.token
  %token, %results = async.execute [%first] -> !async.value<f32> {
    async.yield %x : f32
  }
  %last = "async.execute"(%token, %results) ( {
  ^bb0(%y: f32):  // no predecessors
    "async.yield"() : () -> ()
  }) {operand_segment_sizes = dense<1> : vector<2xi32>} : (!async.token, !async.value<f32>) -> !async.token
  return
}

// -----

// CHECK-LABEL: func.func @runtime
// CHECK-NEXT:    async.runtime.add_ref %arg0 {count = 2 : i64} : !async.value<f32>
// CHECK-NEXT:    async.runtime.drop_ref %arg0 {count = 1 : i64} : !async.value<f32>
// CHECK-NEXT:    async.runtime.add_ref %arg0 {count = 3 : i64} : !async.value<f32>
// CHECK-NEXT:    async.runtime.drop_ref %arg0 {count = 4 : i64} : !async.value<f32>
// CHECK-NEXT:    %0 = async.runtime.load %arg0 : <f32>
// CHECK-NEXT:    async.runtime.store %0, %arg0 : <f32>
func.func @runtime(%v: !async.value<f32>) {
  async.runtime.add_ref %v {count = 2 : i32} : !async.value<f32>
  "async.runtime.drop_ref"(%v) {count = 1 : i32} : (!async.value<f32>) -> ()
  async.add_ref %v {count = 3 : i32} : !async.value<f32>
  async.runtime.drop_ref %v {count = 4 : i32} : !async.value<f32>
  %x = async.runtime.load %v : !async.value<f32>
  async.runtime.store %x, %v : !async.value<f32>
  return
}
