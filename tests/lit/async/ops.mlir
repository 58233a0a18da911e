// RUN: pyasyncopt %s | pyasyncopt | FileCheck %s
// RUN: pyasyncopt %s -mlir-print-op-generic | pyasyncopt | FileCheck %s

// CHECK-LABEL: @types(%arg0: !async.token, %arg1: !async.group, %arg2: !async.value<!async.value<memref<?xi8>>>)
func.func @types(%t: !async.token, %g: !async.group, %v: !async.value<!async.value<memref<?xi8>>>) {
  return
}

// CHECK-LABEL: @bare_task
// CHECK-NEXT: %token = async.execute {
// CHECK-NEXT: async.yield
// CHECK-NEXT: }
// CHECK-NEXT: %token_0 = async.execute attributes {priority = 2 : i64} {
// CHECK-NEXT: async.yield
func.func @bare_task() {
  %bare = async.execute { async.yield }
  %empty_lists = async.execute [] () -> () attributes {priority = 2} { async.yield }
  return
}

// CHECK-LABEL: @operands_and_results
// CHECK-NEXT: %token, %bodyResults:2 = async.execute [%arg0, %arg0] (%arg1 as %arg3: !async.value<i8>, %arg2 as %arg4: !async.value<f64>) -> (!async.value<f64>, !async.value<i8>) {
// CHECK-NEXT: async.yield %arg4, %arg3 : f64, i8
// CHECK-NEXT: }
// CHECK-NEXT: async.await %token : !async.token
// CHECK-NEXT: %0 = async.await %bodyResults#1 : !async.value<i8> {hot}
func.func @operands_and_results(%after: !async.token, %a: !async.value<i8>, %b: !async.value<f64>) -> i8 {
  %done, %swapped:2 = async.execute [%after, %after] (%a as %x: !async.value<i8>, %b as %y: !async.value<f64>)
      -> (!async.value<f64>, !async.value<i8>) {
    async.yield %y, %x : f64, i8
  }
  async.await %done : !async.token
  %byte = async.await %swapped#1 : !async.value<i8> {hot}
  return %byte : i8
}

// CHECK-LABEL: @value_as_payload
// CHECK: async.yield %arg0 : !async.value<i8>
func.func @value_as_payload(%v: !async.value<i8>) {
  %t, %boxed = async.execute -> !async.value<!async.value<i8>> { async.yield %v : !async.value<i8> }
  return
}

// A size is an operand, which folding may make negative in a branch that never runs.
// CHECK-LABEL: @groups
// CHECK: %0 = async.create_group %c-1 : !async.group
// CHECK-NEXT: %1 = async.add_to_group %arg0, %0 : !async.token
// CHECK-NEXT: %2 = async.add_to_group %arg1, %0 : !async.value<i8>
// CHECK-NEXT: async.await_all %0
func.func @groups(%t: !async.token, %v: !async.value<i8>) -> (index, index) {
  %size = arith.constant -1 : index
  %group = async.create_group %size : !async.group
  %first = async.add_to_group %t, %group : !async.token
  %second = async.add_to_group %v, %group : !async.value<i8>
  async.await_all %group
  return %first, %second : index, index
}

// CHECK: async.func private @fetch(index) -> (!async.token, !async.value<i8>)
async.func private @fetch(index) -> (!async.token, !async.value<i8>)

// CHECK: async.func @relay(%arg0: index) -> !async.value<i8> {
// CHECK-NEXT: %0:2 = call @fetch(%arg0) : (index) -> (!async.token, !async.value<i8>)
// CHECK-NEXT: %1 = await %0#1 : !async.value<i8>
// CHECK-NEXT: return %1 : i8
async.func @relay(%key: index) -> !async.value<i8> {
  %t, %v = async.call @fetch(%key) : (index) -> (!async.token, !async.value<i8>)
  %byte = async.await %v : !async.value<i8>
  async.return %byte : i8
}
