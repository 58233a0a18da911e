// RUN: pyasyncopt %s -inline=default-pipeline= -split-input-file | FileCheck %s
// RUN: pyasyncopt %s -inline=default-pipeline= -split-input-file -mlir-print-debuginfo -mlir-print-local-scope | FileCheck %s --check-prefix=LOC

// CHECK-NOT: @square
// CHECK-LABEL: func.func @fourth_power
// CHECK-NEXT: %0 = arith.muli %arg0, %arg0
// CHECK-NEXT: %1 = arith.muli %0, %0
// CHECK-NEXT: return %1
// LOC: arith.muli {{.*}} loc(callsite("body" at callsite("first" at "outer")))
// LOC: arith.muli {{.*}} loc(callsite("body" at callsite("second" at "outer")))
func.func private @square(%x: i32) -> i32 {
  %r = arith.muli %x, %x : i32 loc("body")
  return %r : i32
}
func.func private @twice(%x: i32) -> i32 {
  %a = call @square(%x) : (i32) -> i32 loc("first")
  %b = call @square(%a) : (i32) -> i32 loc("second")
  return %b : i32
}
func.func @fourth_power(%x: i32) -> i32 {
  %r = call @twice(%x) : (i32) -> i32 loc("outer")
  return %r : i32
}

// -----

// CHECK-LABEL: func.func @returns_become_branches
// CHECK-NEXT: %0 = arith.addi
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2
// CHECK: cf.br ^bb3(%0 : i32)
// CHECK: cf.br ^bb3(%arg1 : i32)
// CHECK-NEXT: ^bb3(%1: i32):
// CHECK-NEXT: return %1
func.func private @pick(%flag: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %flag, ^first, ^second
^first:
  return %x : i32
^second:
  return %y : i32
}
func.func @returns_become_branches(%flag: i1, %x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  %r = call @pick(%flag, %y, %x) : (i1, i32, i32) -> i32
  return %r : i32
}

// -----

// CHECK: func.func @public
// CHECK: func.func private @address_taken
// CHECK-LABEL: func.func @callees_that_stay
// CHECK-NEXT: constant @address_taken
// CHECK-NEXT: return
func.func @public() {
  return
}
func.func private @address_taken() {
  return
}
func.func @callees_that_stay() -> (() -> ()) {
  call @public() : () -> ()
  call @address_taken() : () -> ()
  %f = constant @address_taken : () -> ()
  return %f : () -> ()
}
