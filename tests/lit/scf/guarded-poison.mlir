// Nested ifs are not joined if the outer one may be what keeps the inner from branching on poison.
// RUN: pyasyncopt %s -canonicalize | FileCheck %s

// CHECK-LABEL: func @shifted
// CHECK-NOT: arith.andi
func.func @shifted(%x: index, %by: index, %fits: i1) {
  %shifted = index.shl %x, %by
  %same = index.cmp eq(%shifted, %x)
  scf.if %fits {
    scf.if %same {
      vector.print %x : index
    }
  }
  return
}

// CHECK-LABEL: func @carried
// CHECK-NOT: arith.andi
func.func @carried(%n: index, %step: index, %has_begun: i1) {
  %unset = ub.poison : i1
  scf.for %i = %step to %n step %step iter_args(%last = %unset) -> i1 {
    scf.if %has_begun {
      scf.if %last {
        vector.print %i : index
      }
    }
    %next = arith.cmpi ult, %i, %step : index
    scf.yield %next : i1
  }
  return
}

// CHECK-LABEL: func @passed
// CHECK-NOT: arith.andi
func.func @passed(%known: i1, %value: i1) {
  %unset = ub.poison : i1
  cf.cond_br %known, ^set, ^join(%unset : i1)
^set:
  vector.print %value : i1
  cf.br ^join(%value : i1)
^join(%flag: i1):
  scf.if %known {
    scf.if %flag {
      vector.print %value : i1
    }
  }
  return
}
