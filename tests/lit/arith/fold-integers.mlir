// RUN: pyasyncopt %s -canonicalize | FileCheck %s

// CHECK-LABEL: @wraps_around(
// CHECK-NEXT: %c-56_i8 = arith.constant -56 : i8
// CHECK-NEXT: %c16_i8 = arith.constant 16 : i8
// CHECK-NEXT: return %c-56_i8, %c16_i8 : i8, i8
func.func @wraps_around() -> (i8, i8) {
  %a = arith.constant 100 : i8
  %0 = arith.addi %a, %a : i8
  %1 = arith.muli %a, %a : i8
  return %0, %1 : i8, i8
}

// CHECK-LABEL: @wide(
// CHECK-NEXT: %c340282366920938463500268095579187314689_i200 = arith.constant 340282366920938463500268095579187314689 : i200
// CHECK-NEXT: return %c340282366920938463500268095579187314689_i200 : i200
func.func @wide() -> i200 {
  %a = arith.constant 18446744073709551617 : i200
  %0 = arith.muli %a, %a : i200
  return %0 : i200
}

// CHECK-LABEL: @rounding_of_division(
// CHECK-NEXT: %c-3_i8 = arith.constant -3 : i8
// CHECK-NEXT: %c-4_i8 = arith.constant -4 : i8
// CHECK-NEXT: %c124_i8 = arith.constant 124 : i8
// CHECK-NEXT: %c125_i8 = arith.constant 125 : i8
// CHECK-NEXT: %c-1_i8 = arith.constant -1 : i8
// CHECK-NEXT: return %c-3_i8, %c-4_i8, %c124_i8, %c125_i8, %c-1_i8 : i8, i8, i8, i8, i8
func.func @rounding_of_division() -> (i8, i8, i8, i8, i8) {
  %a = arith.constant -7 : i8
  %b = arith.constant 2 : i8
  %0 = arith.divsi %a, %b : i8
  %1 = arith.floordivsi %a, %b : i8
  %2 = arith.divui %a, %b : i8
  %3 = arith.ceildivui %a, %b : i8
  %4 = arith.remsi %a, %b : i8
  return %0, %1, %2, %3, %4 : i8, i8, i8, i8, i8
}

// CHECK-LABEL: @undefined_results_stay(
// CHECK-NEXT: %c-128_i8 = arith.constant -128 : i8
// CHECK-NEXT: %c0_i8 = arith.constant 0 : i8
// CHECK-NEXT: %c-1_i8 = arith.constant -1 : i8
// CHECK-NEXT: %0 = arith.remui %c-128_i8, %c0_i8 : i8
// CHECK-NEXT: %1 = arith.divsi %c-128_i8, %c-1_i8 : i8
// CHECK-NEXT: %2 = arith.shli %c-128_i8, %c-1_i8 : i8
// CHECK-NEXT: return %0, %1, %2 : i8, i8, i8
func.func @undefined_results_stay() -> (i8, i8, i8) {
  %min = arith.constant -128 : i8
  %zero = arith.constant 0 : i8
  %ones = arith.constant -1 : i8
  %0 = arith.remui %min, %zero : i8
  %1 = arith.divsi %min, %ones : i8
  %2 = arith.shli %min, %ones : i8
  return %0, %1, %2 : i8, i8, i8
}

// CHECK-LABEL: @neutral_operands(
// CHECK-NEXT: return %arg0 : i32
func.func @neutral_operands(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %0 = arith.addi %zero, %x : i32
  %1 = arith.muli %0, %one : i32
  %2 = arith.ceildivsi %1, %one : i32
  %3 = arith.shrsi %2, %zero : i32
  %4 = arith.maxui %3, %zero : i32
  return %4 : i32
}

// CHECK-LABEL: @inverse_operations(
// CHECK-NEXT: return %arg0 : i32
func.func @inverse_operations(%x: i32, %y: i32) -> i32 {
  %0 = arith.subi %x, %y : i32
  %1 = arith.addi %y, %0 : i32
  %2 = arith.xori %1, %y : i32
  %3 = arith.xori %y, %2 : i32
  return %3 : i32
}

// CHECK-LABEL: @division_undoes_only_an_exact_product(
// CHECK-NEXT: %0 = arith.muli %arg0, %arg1 overflow<nsw> : i32
// CHECK-NEXT: %1 = arith.divui %0, %arg1 : i32
// CHECK-NEXT: return %arg0, %1 : i32, i32
func.func @division_undoes_only_an_exact_product(%x: i32, %y: i32) -> (i32, i32) {
  %0 = arith.muli %x, %y overflow<nsw> : i32
  %1 = arith.divsi %0, %y : i32
  %2 = arith.divui %0, %y : i32
  return %1, %2 : i32, i32
}

// CHECK-LABEL: @complement(
// CHECK-NEXT: %c-1_i8 = arith.constant -1 : i8
// CHECK-NEXT: %c0_i8 = arith.constant 0 : i8
// CHECK-NEXT: return %c0_i8, %c-1_i8 : i8, i8
func.func @complement(%x: i8) -> (i8, i8) {
  %ones = arith.constant -1 : i8
  %not = arith.xori %x, %ones : i8
  %0 = arith.andi %x, %not : i8
  %1 = arith.ori %not, %x : i8
  return %0, %1 : i8, i8
}

// CHECK-LABEL: @no_zero_of_dynamic_shape(
// CHECK-NEXT: %0 = arith.subi %arg0, %arg0 : tensor<?xi8>
// CHECK-NEXT: return %0 : tensor<?xi8>
func.func @no_zero_of_dynamic_shape(%t: tensor<?xi8>) -> tensor<?xi8> {
  %0 = arith.subi %t, %t : tensor<?xi8>
  return %0 : tensor<?xi8>
}

// CHECK-LABEL: @elements(
// CHECK-NEXT: %cst = arith.constant dense<[0, -10]> : tensor<2xi8>
// CHECK-NEXT: %cst_0 = arith.constant dense<false> : tensor<2xi1>
// CHECK-NEXT: return %cst, %cst_0 : tensor<2xi8>, tensor<2xi1>
func.func @elements() -> (tensor<2xi8>, tensor<2xi1>) {
  %a = arith.constant dense<[1, -2]> : tensor<2xi8>
  %b = arith.constant sparse<1, 5> : tensor<2xi8>
  %0 = arith.muli %a, %b : tensor<2xi8>
  %1 = arith.cmpi ult, %a, %b : tensor<2xi8>
  return %0, %1 : tensor<2xi8>, tensor<2xi1>
}

// CHECK-LABEL: @huge_splat(
// CHECK-NEXT: %cst = arith.constant dense<9> : tensor<1000000000000xi8>
// CHECK-NEXT: return %cst : tensor<1000000000000xi8>
func.func @huge_splat() -> tensor<1000000000000xi8> {
  %a = arith.constant dense<3> : tensor<1000000000000xi8>
  %0 = arith.muli %a, %a : tensor<1000000000000xi8>
  return %0 : tensor<1000000000000xi8>
}

// CHECK-LABEL: @extended(
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %c39_i8 = arith.constant 39 : i8
// CHECK-NEXT: %c95_i8 = arith.constant 95 : i8
// CHECK-NEXT: return %true, %c39_i8, %c95_i8 : i1, i8, i8
func.func @extended() -> (i1, i8, i8) {
  %a = arith.constant -100 : i8
  %0:2 = arith.addui_extended %a, %a : i8, i1
  %1:2 = arith.mulsi_extended %a, %a : i8
  %2:2 = arith.mului_extended %a, %a : i8
  return %0#1, %1#1, %2#1 : i1, i8, i8
}

// CHECK-LABEL: @poison(
// CHECK-NEXT: %0 = ub.poison : i64
// CHECK-NEXT: return %0 : i64
func.func @poison(%x: i32) -> i64 {
  %p = ub.poison : i32
  %0 = arith.addi %x, %p : i32
  %1 = arith.extsi %0 : i32 to i64
  return %1 : i64
}
