// RUN: pyasyncopt %s -allow-unregistered-dialect | FileCheck %s
// RUN: pyasyncopt %s -allow-unregistered-dialect -mlir-print-op-generic | FileCheck %s --check-prefix=GENERIC

// A region's own values are numbered before those inside it, and siblings reuse numbers and hints.
// CHECK-LABEL: func.func @f(%arg0: i1) {
// CHECK-NEXT:    %c0 = arith.constant 0 : index
// CHECK-NEXT:    scf.if %arg0 {
// CHECK-NEXT:      %c0_1 = arith.constant 0 : index
// CHECK-NEXT:      %2 = "a.b"()
// CHECK-NEXT:    } else {
// CHECK-NEXT:      %c0_1 = arith.constant 0 : index
// CHECK-NEXT:      scf.for %arg1 = %c0 to %c0 step %c0_1 {
// CHECK-NEXT:        %2 = "a.b"()
// CHECK:         %c0_0 = arith.constant 0 : index
// CHECK-NEXT:    %0:2 = "a.b"()
// CHECK:       ^bb1(%1: i32):

// The generic form takes no hints, and gives no number twice.
// GENERIC:      ^bb0(%arg0: i1):
// GENERIC-NEXT:   %0 = "arith.constant"
// GENERIC:          %6 = "arith.constant"
// GENERIC-NEXT:     %7 = "a.b"
// GENERIC:          %4 = "arith.constant"
// GENERIC:            %5 = "a.b"
// GENERIC:        %1 = "arith.constant"
func.func @f(%flag: i1) {
  %zero = arith.constant 0 : index
  scf.if %flag {
    %again = arith.constant 0 : index
    %x = "a.b"() : () -> i32
  } else {
    %again = arith.constant 0 : index
    scf.for %i = %zero to %zero step %again {
      %x = "a.b"() : () -> i32
    }
  }
  %late = arith.constant 0 : index
  %p, %q = "a.b"() : () -> (i32, i32)
  cf.br ^next(%q : i32)
^next(%r: i32):
  return
}
