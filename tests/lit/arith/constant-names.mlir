// RUN: pyasyncopt %s -canonicalize | FileCheck %s

// CHECK-LABEL: @names(
// CHECK-NEXT: %c-1_i8 = arith.constant -1 : i8
// CHECK-NEXT: %c7 = arith.constant 7 : index
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %cst = arith.constant 5.000000e-01 : f16
// CHECK-NEXT: %cst_0 = arith.constant dense<1> : vector<2xi8>
// CHECK-NEXT: return %c-1_i8, %c7, %true, %cst, %cst_0 : i8, index, i1, f16, vector<2xi8>
func.func @names() -> (i8, index, i1, f16, vector<2xi8>) {
  %0 = arith.constant 255 : i8
  %1 = arith.constant 7 : index
  %2 = arith.constant 1 : i1
  %3 = arith.constant 0.5 : f16
  %4 = arith.constant dense<1> : vector<2xi8>
  return %0, %1, %2, %3, %4 : i8, index, i1, f16, vector<2xi8>
}
