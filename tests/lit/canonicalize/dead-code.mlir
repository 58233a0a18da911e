// RUN: pyasyncopt %s -canonicalize=test-convergence -allow-unregistered-dialect | FileCheck %s

// CHECK-LABEL: func.func @reads_and_allocations_go_and_writes_stay
// CHECK-NEXT: memref.store
// CHECK-NEXT: "some.unknown"
// CHECK-NEXT: return
func.func @reads_and_allocations_go_and_writes_stay(%m: memref<i32>, %x: i32) {
  %a = memref.load %m[] : memref<i32>
  %b = arith.muli %a, %a : i32
  %c = memref.alloc() : memref<i32>
  memref.store %x, %m[] : memref<i32>
  %d = "some.unknown"() : () -> i32
  return
}

// CHECK-LABEL: func.func @value_that_only_feeds_itself
// CHECK-NEXT: cf.br ^bb1
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: "some.test"
// CHECK-NEXT: cf.cond_br %0, ^bb1, ^bb2
func.func @value_that_only_feeds_itself(%x: i32) {
  cf.br ^loop(%x : i32)
^loop(%sum: i32):
  %next = arith.addi %sum, %x : i32
  %again = "some.test"() : () -> i1
  cf.cond_br %again, ^loop(%next : i32), ^exit
^exit:
  return
}

// CHECK-LABEL: func.func @only_the_unused_argument_goes
// CHECK-NEXT: cf.cond_br %arg0, ^bb1(%arg2 : i32), ^bb1(%arg1 : i32)
// CHECK-NEXT: ^bb1(%0: i32):
func.func @only_the_unused_argument_goes(%flag: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %flag, ^join(%x, %y : i32, i32), ^join(%y, %x : i32, i32)
^join(%unused: i32, %used: i32):
  "some.use"(%used) : (i32) -> ()
  %again = "some.test"() : () -> i1
  cf.cond_br %again, ^join(%unused, %used : i32, i32), ^exit
^exit:
  return %used : i32
}

// CHECK-LABEL: func.func @unreachable_op_that_uses_itself
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @unreachable_op_that_uses_itself() {
  return
^never:
  %zero = arith.constant 0 : i32
  %x = arith.addi %x, %zero : i32
  "some.use"(%x) : (i32) -> ()
  cf.br ^never
}

// CHECK-LABEL: func.func @cycle_in_a_graph_region
// CHECK-NEXT: "some.graph"
// CHECK-NEXT: "some.end"
func.func @cycle_in_a_graph_region(%x: i32) {
  "some.graph"() ({
    %a = arith.muli %b, %x : i32
    %b = arith.muli %a, %x : i32
    "some.end"() : () -> ()
  }) : () -> ()
  return
}
