// RUN: pyasyncopt %s -allow-unregistered-dialect | FileCheck %s

// All of this had another meaning once, but nothing here shows that the file is old.

// CHECK:      "module"() ({
// CHECK-NEXT:   "func"() ({
// CHECK-NEXT:     "std.return"() : () -> ()
// CHECK-NEXT:   }) {sym_name = "untyped"} : () -> ()
// CHECK-NEXT:   "module_terminator"() : () -> ()
"module"() ({
  "func"() ({
    "std.return"() : () -> ()
  }) {sym_name = "untyped"} : () -> ()
  "module_terminator"() : () -> ()
}) : () -> ()

// CHECK-LABEL: func.func @f
// CHECK-NEXT:    "addi"(%arg0, %arg0)
// CHECK-NEXT:    "std.addi"(%arg0, %arg0)
// CHECK-NEXT:    memref.atomic_rmw andi
func.func @f(%x: i32, %m: memref<i32>) {
  %0 = "addi"(%x, %x) : (i32, i32) -> i32
  %1 = "std.addi"(%x, %x) : (i32, i32) -> i32
  %2 = "memref.atomic_rmw"(%x, %m) {kind = 2 : i64} : (i32, memref<i32>) -> i32
  return
}
