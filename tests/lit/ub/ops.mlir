// RUN: pyasyncopt %s | FileCheck %s
// RUN: pyasyncopt %s -mlir-print-op-generic | pyasyncopt | FileCheck %s

// CHECK-LABEL: @all(
// CHECK-NEXT: ub.poison : i32
// CHECK-NEXT: ub.poison {note} : vector<2xf32>
// CHECK-NEXT: ub.unreachable
func.func @all() {
  %0 = ub.poison : i32
  %1 = ub.poison {note} <#ub.poison> : vector<2xf32>
  ub.unreachable
}
