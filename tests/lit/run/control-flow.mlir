// RUN: pyasyncopt %s -run | FileCheck %s --match-full-lines
// RUN: pyasyncopt %s -convert-scf-to-cf -run | FileCheck %s --match-full-lines

func.func @sum_to(%n: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %done = arith.cmpi eq, %n, %zero : i64
  cf.cond_br %done, ^end(%zero : i64), ^more
^more:
  %less = arith.subi %n, %one : i64
  %rest = call @sum_to(%less) : (i64) -> i64
  %sum = arith.addi %rest, %n : i64
  cf.br ^end(%sum : i64)
^end(%result: i64):
  return %result : i64
}

func.func @classify(%flag: i8) -> i8 {
  %seven = arith.constant 7 : i8
  %nine = arith.constant 9 : i8
  cf.switch %flag : i8, [default: ^end(%flag : i8), -1: ^end(%seven : i8), 3: ^end(%nine : i8)]
^end(%result: i8):
  return %result : i8
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c5 = arith.constant 5 : index

  // Deeper than Python's own stack
  %depth = arith.constant 20000 : i64
  %function = func.constant @sum_to : (i64) -> i64
  %sum = func.call_indirect %function(%depth) : (i64) -> i64
  // CHECK: 200010000
  vector.print %sum : i64

  %minus_one = arith.constant -1 : i8
  %class = call @classify(%minus_one) : (i8) -> i8
  // CHECK-NEXT: 7
  vector.print %class : i8

  // The carried values swap places.
  %swapped:2 = scf.for %i = %c0 to %c5 step %c2 iter_args(%a = %c1, %b = %c5) -> (index, index) {
    scf.yield %b, %a : index, index
  }
  // CHECK-NEXT: 5
  vector.print %swapped#0 : index

  %low = arith.constant 100 : i8
  %high = arith.constant 200 : i8
  %stride = arith.constant 40 : i8
  scf.for unsigned %i = %low to %high step %stride : i8 {
    // CHECK-NEXT: 100
    // CHECK-NEXT: -116
    // CHECK-NEXT: -76
    vector.print %i : i8
  }

  %power = scf.while (%x = %c1) : (index) -> index {
    %is_small = arith.cmpi ult, %x, %c5 : index
    scf.condition(%is_small) %x : index
  } do {
  ^bb0(%x: index):
    %twice = index.mul %x, %c2
    scf.yield %twice : index
  }
  // CHECK-NEXT: 8
  vector.print %power : index

  %reduced:2 = scf.parallel (%i, %j) = (%c1, %c0) to (%c5, %c5) step (%c1, %c2) init (%c0, %c1) -> (index, index) {
    scf.reduce(%j, %i : index, index) {
    ^bb0(%a: index, %b: index):
      %added = arith.addi %a, %b : index
      scf.reduce.return %added : index
    }, {
    ^bb0(%a: index, %b: index):
      %multiplied = arith.muli %a, %b : index
      scf.reduce.return %multiplied : index
    }
  }
  // CHECK-NEXT: 24
  vector.print %reduced#0 : index
  // CHECK-NEXT: 13824
  vector.print %reduced#1 : index

  scf.forall (%i, %j) = (1, 0) to (3, %c1) step (1, 1) {
    %chosen = scf.index_switch %i -> index
    case 2 {
      scf.yield %c5 : index
    }
    default {
      %inner = scf.execute_region -> index {
        cf.br ^next
      ^next:
        scf.yield %j : index
      }
      scf.yield %inner : index
    }
    // CHECK-NEXT: 0
    // CHECK-NEXT: 5
    vector.print %chosen : index
  }
  return
}
