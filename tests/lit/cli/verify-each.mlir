// Invalid IR from a pass is caught after that pass, in every function.
// RUN: not pyasyncopt %s -load-plugin=%S/Inputs/faulty.py -drop-return -mlir-print-ir-after-failure 2>&1 | FileCheck %s
// RUN: pyasyncopt %s -load-plugin=%S/Inputs/faulty.py -drop-return -verify-each=0 \
// RUN:   | FileCheck %s --check-prefix=UNCHECKED

// CHECK: verify-each.mlir:11:1: error: empty block
// CHECK: IR Dump After DropReturn Failed (drop-return)
// CHECK-NEXT: "func.func"() <{function_type = () -> (), sym_name = "f"}>
// CHECK: verify-each.mlir:12:1: error: empty block
// UNCHECKED: sym_name = "g"
func.func @f() { return }
func.func @g() { return }
