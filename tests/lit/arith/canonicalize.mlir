// RUN: pyasyncopt %s -canonicalize | FileCheck %s

// CHECK-LABEL: @offsets_merge(
// CHECK-NEXT: %c-7_i32 = arith.constant -7 : i32
// CHECK-NEXT: %c7_i32 = arith.constant 7 : i32
// CHECK-NEXT: %c13_i32 = arith.constant 13 : i32
// CHECK-NEXT: %0 = arith.addi %arg0, %c13_i32 overflow<nsw> : i32
// CHECK-NEXT: %1 = arith.subi %c7_i32, %arg0 : i32
// CHECK-NEXT: %2 = arith.addi %arg0, %c-7_i32 : i32
// CHECK-NEXT: return %0, %1, %2 : i32, i32, i32
func.func @offsets_merge(%x: i32) -> (i32, i32, i32) {
  %a = arith.constant 3 : i32
  %b = arith.constant 10 : i32
  %0 = arith.addi %x, %a overflow<nsw, nuw> : i32
  %1 = arith.addi %0, %b overflow<nsw> : i32
  %2 = arith.subi %b, %0 : i32
  %3 = arith.subi %0, %b : i32
  return %1, %2, %3 : i32, i32, i32
}

// CHECK-LABEL: @differences_merge(
// CHECK-NEXT: %c-7_i32 = arith.constant -7 : i32
// CHECK-NEXT: %c7_i32 = arith.constant 7 : i32
// CHECK-NEXT: %c13_i32 = arith.constant 13 : i32
// CHECK-NEXT: %0 = arith.subi %c13_i32, %arg0 : i32
// CHECK-NEXT: %1 = arith.addi %arg0, %c7_i32 : i32
// CHECK-NEXT: %2 = arith.subi %c-7_i32, %arg0 : i32
// CHECK-NEXT: return %0, %1, %2 : i32, i32, i32
func.func @differences_merge(%x: i32) -> (i32, i32, i32) {
  %a = arith.constant 3 : i32
  %b = arith.constant 10 : i32
  %0 = arith.subi %a, %x : i32
  %1 = arith.addi %0, %b : i32
  %2 = arith.subi %b, %0 : i32
  %3 = arith.subi %0, %b : i32
  return %1, %2, %3 : i32, i32, i32
}

// CHECK-LABEL: @factors_merge(
// CHECK-NEXT: %c-6 = arith.constant -6 : index
// CHECK-NEXT: %0 = arith.muli %arg0, %c-6 : index
// CHECK-NEXT: %1 = arith.subi %arg1, %arg0 : index
// CHECK-NEXT: return %0, %1 : index, index
func.func @factors_merge(%x: index, %y: index) -> (index, index) {
  %a = arith.constant -1 : index
  %b = arith.constant 6 : index
  %0 = arith.muli %x, %a : index
  %1 = arith.muli %0, %b : index
  %2 = arith.addi %0, %y : index
  return %1, %2 : index, index
}

// CHECK-LABEL: @unused_high_half(
// CHECK-NEXT: %0 = arith.muli %arg0, %arg1 : i32
// CHECK-NEXT: %1 = arith.addi %arg0, %arg1 : i32
// CHECK-NEXT: return %0, %1 : i32, i32
func.func @unused_high_half(%x: i32, %y: i32) -> (i32, i32) {
  %0:2 = arith.mului_extended %x, %y : i32
  %1:2 = arith.addui_extended %x, %y : i32, i1
  return %0#0, %1#0 : i32, i32
}

// CHECK-LABEL: @signed_product_by_one(
// CHECK-NEXT: %c0_i32 = arith.constant 0 : i32
// CHECK-NEXT: %0 = arith.cmpi slt, %arg0, %c0_i32 : i32
// CHECK-NEXT: %1 = arith.extsi %0 : i1 to i32
// CHECK-NEXT: return %arg0, %1 : i32, i32
func.func @signed_product_by_one(%x: i32) -> (i32, i32) {
  %one = arith.constant 1 : i32
  %0:2 = arith.mulsi_extended %x, %one : i32
  return %0#0, %0#1 : i32, i32
}

// CHECK-LABEL: @comparisons(
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %c4_i32 = arith.constant 4 : i32
// CHECK-NEXT: %0 = arith.cmpi ule, %arg0, %c4_i32 : i32
// CHECK-NEXT: return %0, %true : i1, i1
func.func @comparisons(%x: i32) -> (i1, i1) {
  %k = arith.constant 4 : i32
  %true = arith.constant true
  %0 = arith.cmpi ult, %k, %x : i32
  %1 = arith.xori %0, %true : i1
  %2 = arith.cmpi sle, %x, %x : i32
  return %1, %2 : i1, i1
}

// CHECK-LABEL: @converted_integer(
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %false = arith.constant false
// CHECK-NEXT: %c-2_i8 = arith.constant -2 : i8
// CHECK-NEXT: %0 = arith.cmpi slt, %arg0, %c-2_i8 : i8
// CHECK-NEXT: return %0, %false, %true : i1, i1, i1
func.func @converted_integer(%a: i8) -> (i1, i1, i1) {
  %x = arith.sitofp %a : i8 to f32
  %half = arith.constant -2.5 : f32
  %far = arith.constant 300.0 : f32
  %0 = arith.cmpf ole, %x, %half : f32
  %1 = arith.cmpf oeq, %x, %half : f32
  %2 = arith.cmpf ult, %x, %far : f32
  return %0, %1, %2 : i1, i1, i1
}

// CHECK-LABEL: @conversion_that_rounds(
// CHECK-NEXT: %cst = arith.constant 0x4B800000 : f32
// CHECK-NEXT: %0 = arith.sitofp %arg0 : i32 to f32
// CHECK-NEXT: %1 = arith.cmpf oeq, %0, %cst : f32
// CHECK-NEXT: return %1 : i1
func.func @conversion_that_rounds(%a: i32) -> i1 {
  %x = arith.sitofp %a : i32 to f32
  %k = arith.constant 16777216.0 : f32
  %0 = arith.cmpf oeq, %x, %k : f32
  return %0 : i1
}

// CHECK-LABEL: @select_on_equality(
// CHECK-NEXT: return %arg1 : i32
func.func @select_on_equality(%x: i32, %y: i32) -> i32 {
  %c = arith.cmpi eq, %x, %y : i32
  %0 = arith.select %c, %x, %y : i32
  return %0 : i32
}

// CHECK-LABEL: @select_of_zero_and_one(
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %0 = arith.xori %arg0, %true : i1
// CHECK-NEXT: %1 = arith.extui %0 : i1 to i8
// CHECK-NEXT: return %1 : i8
func.func @select_of_zero_and_one(%c: i1) -> i8 {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %0 = arith.select %c, %zero, %one : i8
  return %0 : i8
}

// CHECK-LABEL: @nested_select(
// CHECK-NEXT: %0 = arith.select %arg0, %arg2, %arg3 : f32
// CHECK-NEXT: return %0 : f32
func.func @nested_select(%c: i1, %x: f32, %y: f32, %z: f32) -> f32 {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  %0 = arith.select %not, %x, %y : f32
  %1 = arith.select %c, %0, %z : f32
  return %1 : f32
}

// CHECK-LABEL: @select_elements(
// CHECK-NEXT: %cst = arith.constant dense<[7, 2]> : vector<2xi8>
// CHECK-NEXT: return %cst : vector<2xi8>
func.func @select_elements() -> vector<2xi8> {
  %m = arith.constant dense<[true, false]> : vector<2xi1>
  %a = arith.constant dense<7> : vector<2xi8>
  %b = arith.constant dense<[1, 2]> : vector<2xi8>
  %0 = arith.select %m, %a, %b : vector<2xi1>, vector<2xi8>
  return %0 : vector<2xi8>
}
