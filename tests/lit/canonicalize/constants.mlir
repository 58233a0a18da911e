// RUN: pyasyncopt %s -canonicalize -allow-unregistered-dialect | FileCheck %s
// RUN: pyasyncopt %s -canonicalize -allow-unregistered-dialect -mlir-print-debuginfo -mlir-print-local-scope | FileCheck %s --check-prefix=LOC

// Leading constants stay in order; each later one goes to the very top.
// CHECK-LABEL: func.func @order
// CHECK-NEXT: arith.constant 4
// CHECK-NEXT: arith.constant 3
// CHECK-NEXT: arith.constant 1
// CHECK-NEXT: arith.constant 2
// CHECK-NEXT: "some.use"
func.func @order() {
  %a = arith.constant 1 : i32
  %b = arith.constant 2 : i32
  "some.use"(%a, %b) : (i32, i32) -> ()
  %c = arith.constant 3 : i32
  %d = arith.constant 4 : i32
  "some.use"(%c, %d) : (i32, i32) -> ()
  return
}

// CHECK-LABEL: func.func @one_for_each_value_type_and_dialect
// CHECK-NEXT: %c7 = arith.constant 7 : index
// CHECK-NEXT: %c7_i32 = arith.constant 7 : i32
// CHECK-NEXT: %idx7 = index.constant 7
// CHECK-NEXT: "some.use"(%c7, %c7, %c7_i32, %idx7)
func.func @one_for_each_value_type_and_dialect() {
  %a = arith.constant 7 : index
  %b = arith.constant 7 : index
  %c = arith.constant 7 : i32
  %d = index.constant 7
  "some.use"(%a, %b, %c, %d) : (index, index, i32, index) -> ()
  return
}

// CHECK-LABEL: func.func @leaves_a_task_but_not_a_foreign_op
// CHECK-NEXT: arith.constant 1
// CHECK-NEXT: async.execute
// CHECK: "some.region"
// CHECK-NEXT: arith.constant 1
// CHECK-NEXT: "some.first"
func.func @leaves_a_task_but_not_a_foreign_op() {
  %t = async.execute {
    %a = arith.constant 1 : i32
    "some.use"(%a) : (i32) -> ()
    async.yield
  }
  "some.region"() ({
    "some.first"() : () -> ()
    %b = arith.constant 1 : i32
    "some.use"(%b) : (i32) -> ()
  }) : () -> ()
  return
}

// CHECK-LABEL: func.func @commutative_constant_goes_right
// CHECK: arith.muli %arg0, %c5_i32
func.func @commutative_constant_goes_right(%x: i32) -> i32 {
  %c = arith.constant 5 : i32
  %r = arith.muli %c, %x : i32
  return %r : i32
}

// LOC-LABEL: func.func @locations
// LOC-DAG: arith.constant 1 : i32 loc("moved within its block")
// LOC-DAG: arith.constant 2 : i32 loc(unknown)
// LOC-DAG: arith.constant 3 : i32 loc(unknown)
func.func @locations(%flag: i1) {
  "some.first"() : () -> ()
  %a = arith.constant 1 : i32 loc("moved within its block")
  %b = arith.constant 2 : i32 loc("one of two")
  %c = arith.constant 2 : i32 loc("two of two")
  scf.if %flag {
    %d = arith.constant 3 : i32 loc("hoisted")
    "some.use"(%a, %b, %c, %d) : (i32, i32, i32, i32) -> ()
  }
  return
}
