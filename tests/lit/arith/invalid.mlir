// RUN: pyasyncopt %s -split-input-file -verify-diagnostics

func.func @float_operand(%x: f32) {
  // expected-error@+1 {{operand #0 must be signless-integer-like, but got 'f32'}}
  %0 = arith.addi %x, %x : f32
  return
}

// -----

func.func @signed_operand(%a: si32) {
  // expected-error@+1 {{operand #0 must be signless-integer-like, but got 'si32'}}
  %0 = arith.muli %a, %a : si32
  return
}

// -----

func.func @integer_operand(%a: i32) {
  // expected-error@+1 {{operand #0 must be floating-point-like, but got 'i32'}}
  %0 = arith.negf %a : i32
  return
}

// -----

func.func @mixed_widths(%a: i32, %b: i64) {
  // expected-error@+1 {{requires the same type for all operands and results}}
  %0 = "arith.subi"(%a, %b) : (i32, i64) -> i32
  return
}

// -----

func.func @mixed_containers(%v: vector<2xi8>, %t: tensor<2xi8>) {
  // expected-error@+1 {{all non-scalar operands/results must have the same shape and base type}}
  %0 = "arith.ori"(%v, %t) : (vector<2xi8>, tensor<2xi8>) -> vector<2xi8>
  return
}

// -----

func.func @unknown_flag(%a: i32) {
  // expected-error@+2 {{failed to parse Arith_IntegerOverflowAttr}}
  // expected-error@+1 {{expected ::mlir::arith::IntegerOverflowFlags to be one of: none, nsw, nuw}}
  %0 = arith.addi %a, %a overflow<wrap> : i32
  return
}

// -----

func.func @signed_constant() {
  // expected-error@+1 {{integer return type must be signless}}
  %0 = arith.constant 1 : si8
  return
}

// -----

func.func @string_constant() {
  // expected-error@+1 {{value must be an integer, float, or elements attribute}}
  %0 = arith.constant "one" : i8
  return
}

// -----

func.func @mistyped_constant() {
  // expected-error@+1 {{failed to verify that all of {value, result} have same type}}
  %0 = "arith.constant"() <{value = 1 : i8}> : () -> i16
  return
}

// -----

func.func @scalable_list() {
  // expected-error@+1 {{intializing scalable vectors with elements attribute is not supported unless it's a vector splat}}
  %0 = arith.constant dense<[1, 2]> : vector<[2]xi8>
  return
}

// -----

func.func @narrowing_extension(%a: i32) {
  // expected-error@+1 {{operand type 'i32' and result type 'i8' are cast incompatible}}
  %0 = arith.extsi %a : i32 to i8
  return
}

// -----

func.func @widening_truncation(%x: f16) {
  // expected-error@+1 {{operand type 'f16' and result type 'f32' are cast incompatible}}
  %0 = arith.truncf %x : f16 to f32
  return
}

// -----

func.func @extension_of_index(%i: index) {
  // expected-error@+1 {{operand #0 must be signless-fixed-width-integer-like, but got 'index'}}
  %0 = arith.extui %i : index to i128
  return
}

// -----

func.func @index_cast_without_index(%a: i32) {
  // expected-error@+1 {{operand type 'i32' and result type 'i64' are cast incompatible}}
  %0 = arith.index_cast %a : i32 to i64
  return
}

// -----

func.func @bitcast_of_other_width(%a: i32) {
  // expected-error@+1 {{operand type 'i32' and result type 'f64' are cast incompatible}}
  %0 = arith.bitcast %a : i32 to f64
  return
}

// -----

func.func @cast_to_dynamic_shape(%t: tensor<2xi8>) {
  // expected-error@+1 {{failed to verify that input and output have the same tensor dimensions}}
  %0 = arith.extui %t : tensor<2xi8> to tensor<?xi16>
  return
}

// -----

func.func @cast_to_scalable(%v: vector<2xi8>) {
  // expected-error@+1 {{requires the same shape for all operands and results}}
  %0 = arith.sitofp %v : vector<2xi8> to vector<[2]xf32>
  return
}

// -----

func.func @scaling_the_wrong_way(%x: f32) {
  // expected-error@+1 {{operand types 'f32', 'f32' and result type 'f16' are cast incompatible}}
  %0 = arith.scaling_extf %x, %x : f32, f32 to f16
  return
}

// -----

func.func @float_predicate(%a: i32) {
  // expected-error@+1 {{expected string or keyword containing one of the following enum values for attribute 'predicate' [eq, ne, slt, sle, sgt, sge, ult, ule, ugt, uge]}}
  %0 = arith.cmpi oeq, %a, %a : i32
  return
}

// -----

func.func @predicate_out_of_range(%a: i32) {
  // expected-error@+1 {{invalid properties {predicate = 10 : i64} for op arith.cmpi: Invalid attribute `predicate` in property conversion: 10 : i64}}
  %0 = "arith.cmpi"(%a, %a) <{predicate = 10}> : (i32, i32) -> i1
  return
}

// -----

func.func @scalar_result(%v: vector<2xi8>) {
  // expected-error@+1 {{failed to verify that result type has i1 element type and same shape as operands}}
  %0 = "arith.cmpi"(%v, %v) <{predicate = 0}> : (vector<2xi8>, vector<2xi8>) -> i1
  return
}

// -----

func.func @two_operands(%c: i1) {
  // expected-error@+1 {{expected 3 operands}}
  %0 = arith.select %c, %c : i1
  return
}

// -----

func.func @short_mask(%m: vector<2xi1>, %v: vector<4xi8>) {
  // expected-error@+1 {{failed to verify that condition is signless i1 or has matching shape}}
  %0 = arith.select %m, %v, %v : vector<2xi1>, vector<4xi8>
  return
}
