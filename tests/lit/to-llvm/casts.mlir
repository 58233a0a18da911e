// RUN: pyasyncopt %s -reconcile-unrealized-casts -strip-debuginfo -mlir-print-debuginfo -mlir-print-local-scope -o %t
// RUN: FileCheck %s < %t
// RUN: not grep casts.mlir %t

// CHECK-LABEL: func @there_and_back(%arg0: i64 loc(unknown)
// CHECK-NEXT: %[[KEPT:.*]] = builtin.unrealized_conversion_cast %arg0 : i64 to index loc(unknown)
// CHECK-NEXT: return %arg0, %[[KEPT]], %arg1
func.func @there_and_back(%a: i64, %b: f32) -> (i64, index, f32) {
  %0 = builtin.unrealized_conversion_cast %a : i64 to index
  %1 = builtin.unrealized_conversion_cast %0 : index to i32
  %2 = builtin.unrealized_conversion_cast %1 : i32 to i64
  %unused = builtin.unrealized_conversion_cast %1 : i32 to i8
  %whole = builtin.unrealized_conversion_cast %a, %b : i64, f32 to tuple<i64, f32>
  %parts:2 = builtin.unrealized_conversion_cast %whole : tuple<i64, f32> to i64, f32
  return %2, %0, %parts#1 : i64, index, f32
}

// Casts that only use each other are dead.
// CHECK-LABEL: module @circle
// CHECK-NEXT: }
module @circle {
  %0 = builtin.unrealized_conversion_cast %1 : i8 to i16
  %1 = builtin.unrealized_conversion_cast %0 : i16 to i8
}
