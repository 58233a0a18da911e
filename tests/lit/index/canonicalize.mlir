// RUN: pyasyncopt %s -canonicalize | FileCheck %s

// CHECK-LABEL: @constants(
// CHECK-NEXT: %idx-3 = index.constant -3
// CHECK-NEXT: %idx-4 = index.constant -4
// CHECK-NEXT: %true = index.bool.constant true
// CHECK-NEXT: return %idx-3, %idx-4, %true : index, index, i1
func.func @constants() -> (index, index, i1) {
  %a = index.constant -7
  %b = index.constant 2
  %0 = index.ceildivs %a, %b
  %1 = index.floordivs %a, %b
  %2 = index.cmp ugt(%a, %b)
  return %0, %1, %2 : index, index, i1
}

// CHECK-LABEL: @depends_on_the_target(
// CHECK-NEXT: %idx4294967296 = index.constant 4294967296
// CHECK-NEXT: %idx2 = index.constant 2
// CHECK-NEXT: %idx32 = index.constant 32
// CHECK-NEXT: %0 = index.divu %idx4294967296, %idx2
// CHECK-NEXT: %1 = index.shl %idx2, %idx32
// CHECK-NEXT: %2 = index.cmp slt(%idx2, %idx4294967296)
// CHECK-NEXT: return %0, %1, %2 : index, index, i1
func.func @depends_on_the_target() -> (index, index, i1) {
  %big = index.constant 4294967296
  %two = index.constant 2
  %far = index.constant 32
  %0 = index.divu %big, %two
  %1 = index.shl %two, %far
  %2 = index.cmp slt(%two, %big)
  return %0, %1, %2 : index, index, i1
}

// CHECK-LABEL: @constants_merge(
// CHECK-NEXT: %idx15 = index.constant 15
// CHECK-NEXT: %0 = index.mul %arg0, %idx15
// CHECK-NEXT: return %0 : index
func.func @constants_merge(%i: index) -> index {
  %a = index.constant 3
  %b = index.constant 5
  %0 = index.mul %a, %i
  %1 = index.mul %0, %b
  return %1 : index
}

// CHECK-LABEL: @bounded_comparison(
// CHECK-NEXT: %true = index.bool.constant true
// CHECK-NEXT: %idx3 = index.constant 3
// CHECK-NEXT: %0 = index.minu %arg0, %idx3
// CHECK-NEXT: %1 = index.cmp ne(%0, %idx3)
// CHECK-NEXT: return %true, %1 : i1, i1
func.func @bounded_comparison(%i: index) -> (i1, i1) {
  %a = index.constant 3
  %b = index.constant 5
  %0 = index.minu %i, %a
  %1 = index.cmp slt(%0, %b)
  %2 = index.cmp ne(%0, %a)
  return %1, %2 : i1, i1
}

// CHECK-LABEL: @difference_against_zero(
// CHECK-NEXT: %0 = index.cmp ne(%arg1, %arg0)
// CHECK-NEXT: return %0 : i1
func.func @difference_against_zero(%i: index, %j: index) -> i1 {
  %zero = index.constant 0
  %0 = index.sub %i, %j
  %1 = index.cmp ne(%zero, %0)
  return %1 : i1
}

// CHECK-LABEL: @casts(
// CHECK-NEXT: %idx-1 = index.constant -1
// CHECK-NEXT: %idx255 = index.constant 255
// CHECK-NEXT: return %idx-1, %idx255 : index, index
func.func @casts() -> (index, index) {
  %a = arith.constant -1 : i8
  %0 = index.casts %a : i8 to index
  %1 = index.castu %a : i8 to index
  return %0, %1 : index, index
}
