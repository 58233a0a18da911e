// RUN: pyasyncopt %s -allow-unregistered-dialect | FileCheck %s
// RUN: pyasyncopt %s -allow-unregistered-dialect -mlir-print-op-generic | pyasyncopt -allow-unregistered-dialect | FileCheck %s

// CHECK:      module {
// CHECK-NEXT:   module {
// CHECK-NEXT:   }
// CHECK-NEXT:   module @named attributes {acme.tag, sym_visibility = "private"} {
// CHECK-NEXT:     %0 = unrealized_conversion_cast to i32
// CHECK-NEXT:     %1:2 = unrealized_conversion_cast %0, %0 : i32, i32 to f32, i1 {acme.tag}
// CHECK-NEXT:   }
// CHECK-NEXT:   func.func @f() {
// CHECK-NEXT:     builtin.module {
// CHECK-NEXT:     }
// CHECK-NEXT:     %0 = builtin.unrealized_conversion_cast to i32
module {}
builtin.module @named attributes {sym_visibility = "private", acme.tag} {
  %x = unrealized_conversion_cast to i32
  %y, %z = builtin.unrealized_conversion_cast %x, %x : i32, i32 to f32, i1 {acme.tag}
}
func.func @f() {
  builtin.module {}
  %x = builtin.unrealized_conversion_cast to i32
  return
}
