// RUN: pyasyncopt %s -canonicalize | FileCheck %s

// CHECK-LABEL: @merges_like_a_constant(
// CHECK-NEXT: %0 = ub.poison : i32
// CHECK-NEXT: return %0, %0 : i32, i32
func.func @merges_like_a_constant() -> (i32, i32) {
  %0 = ub.poison : i32
  %1 = ub.poison : i32
  return %0, %1 : i32, i32
}

// CHECK-LABEL: @select_avoids_poison(
// CHECK-NEXT: return %arg1 : f32
func.func @select_avoids_poison(%c: i1, %x: f32) -> f32 {
  %p = ub.poison : f32
  %0 = arith.select %c, %p, %x : f32
  return %0 : f32
}
