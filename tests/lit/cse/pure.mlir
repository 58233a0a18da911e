// RUN: pyasyncopt %s -cse -allow-unregistered-dialect | FileCheck %s

// CHECK-LABEL: func.func @operand_order
// CHECK: "some.use"(%0, %0, %1, %2)
func.func @operand_order(%x: i32, %y: i32) {
  %a = arith.addi %x, %y : i32
  %b = arith.addi %y, %x : i32
  %c = arith.subi %x, %y : i32
  %d = arith.subi %y, %x : i32
  "some.use"(%a, %b, %c, %d) : (i32, i32, i32, i32) -> ()
  return
}

// CHECK-LABEL: func.func @attributes_and_types_count
// CHECK: "some.use"(%0, %1, %2, %2, %3)
func.func @attributes_and_types_count(%x: i8) {
  %a = arith.extsi %x : i8 to i16
  %b = arith.extsi %x : i8 to i32
  %c = arith.extsi %x {p, q = 1} : i8 to i32
  %d = arith.extsi %x {q = 1, p} : i8 to i32
  %e = arith.extsi %x {p, q = 2} : i8 to i32
  "some.use"(%a, %b, %c, %d, %e) : (i16, i32, i32, i32, i32) -> ()
  return
}

// CHECK-LABEL: func.func @only_a_dominating_op_serves
// CHECK: "some.left"(%0, %1)
// CHECK: "some.right"(%0, %2)
func.func @only_a_dominating_op_serves(%flag: i1, %x: i32) {
  %top = arith.addi %x, %x : i32
  "some.use"(%top) : (i32) -> ()
  cf.cond_br %flag, ^left, ^right
^left:
  %a = arith.addi %x, %x : i32
  %b = arith.muli %x, %x : i32
  "some.left"(%a, %b) : (i32, i32) -> ()
  return
^right:
  %c = arith.addi %x, %x : i32
  %d = arith.muli %x, %x : i32
  "some.right"(%c, %d) : (i32, i32) -> ()
  return
}

// CHECK-LABEL: func.func @reaches_into_a_task_but_not_a_foreign_op
// CHECK: async.execute
// CHECK-NEXT: "some.use"(%c1_i32)
// CHECK: "some.region"
// CHECK-NEXT: arith.constant 1
func.func @reaches_into_a_task_but_not_a_foreign_op() -> i32 {
  %a = arith.constant 1 : i32
  %t = async.execute {
    %b = arith.constant 1 : i32
    "some.use"(%b) : (i32) -> ()
    async.yield
  }
  "some.region"() ({
    %c = arith.constant 1 : i32
    "some.use"(%c) : (i32) -> ()
  }) : () -> ()
  return %a : i32
}

// CHECK-LABEL: func.func @ops_with_regions
// CHECK: return %0, %0, %1
func.func @ops_with_regions(%n: index, %x: index) -> (index, index, index) {
  %a = scf.for %i = %x to %n step %n iter_args(%sum = %x) -> index {
    %next = arith.subi %sum, %i : index
    scf.yield %next : index
  }
  %b = scf.for %i = %x to %n step %n iter_args(%sum = %x) -> index {
    %next = arith.subi %sum, %i : index
    scf.yield %next : index
  }
  %c = scf.for %i = %x to %n step %n iter_args(%sum = %x) -> index {
    %next = arith.subi %i, %sum : index
    scf.yield %next : index
  }
  return %a, %b, %c : index, index, index
}

// CHECK-LABEL: func.func @use_ahead_of_its_definition
// CHECK-NEXT: "some.graph"
// CHECK-NEXT: "some.use"(%0, %0)
// CHECK-NEXT: arith.addi
// CHECK-NEXT: "some.end"
func.func @use_ahead_of_its_definition(%x: i32) {
  "some.graph"() ({
    "some.use"(%a, %b) : (i32, i32) -> ()
    %a = arith.addi %x, %x : i32
    %b = arith.addi %x, %x : i32
    "some.end"() : () -> ()
  }) : () -> ()
  return
}
