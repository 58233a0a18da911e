// RUN: pyasyncopt %s -mlir-elide-elementsattrs-if-larger=2 -mlir-elide-resource-strings-if-larger=8 | FileCheck %s --check-prefix=ELIDED
// ELIDED: {large = dense_resource<__elided__> : tensor<3xi8>, small = dense<[1, 2]> : tensor<2xi8>, splat = dense<1> : tensor<9xi8>, stored = dense_resource<blob>
// ELIDED-NOT: blob:

// RUN: pyasyncopt %s -mlir-print-elementsattrs-with-hex-if-larger=2 | FileCheck %s --check-prefix=HEX
// HEX: {large = dense<"0x010203"> : tensor<3xi8>, small = dense<[1, 2]>

// RUN: pyasyncopt %s -mlir-print-skip-regions | FileCheck %s --check-prefix=SKIPPED
// SKIPPED: module {...}

// RUN: pyasyncopt %s -mlir-print-value-users | FileCheck %s --check-prefix=USERS
// USERS: // %arg0 is used by %low, %high, %1
// USERS-NEXT: // %arg1 is unused
// USERS-NEXT: %1 = arith.addi %arg0, %arg0 : i8 // users: %low, %high
// USERS-NEXT: %low, %high = {{.*}} // users: (%2), (unused)
// USERS-NEXT: return %low : i8 // id: %2

// RUN: pyasyncopt %s -mlir-use-nameloc-as-prefix | FileCheck %s --check-prefix=NAMED
// NAMED: @f(%the_input: i8, %_2nd: i8)
// NAMED-NEXT: %the_input_0 = arith.addi
// NAMED-NEXT: %low, %high =

// RUN: pyasyncopt %s -p 'builtin.module(func.func(cse),symbol-dce)' -mlir-pass-statistics 2>&1 | FileCheck %s --check-prefix=COUNTED
// COUNTED: 'func.func' Pipeline
// COUNTED-NEXT: CSE
// COUNTED-NEXT: (S) 0 num-cse'd - Number of operations CSE'd
// COUNTED: SymbolDCE
// COUNTED-NEXT: (S) 1 num-dce'd - Number of symbols DCE'd

// RUN: rm -rf %t && pyasyncopt %s -p 'builtin.module(func.func(cse),symbol-dce)' -mlir-print-ir-after-all -mlir-print-ir-tree-dir=%t
// RUN: cat %t/builtin_module_no-symbol-name/func_func_f/0_0_cse.mlir %t/builtin_module_no-symbol-name/1_symbol-dce.mlir \
// RUN:   | FileCheck %s --check-prefix=TREE
// TREE: IR Dump After CSE
// TREE: IR Dump After SymbolDCE

func.func private @f(%x: i8 loc("the input"), %y: i8 loc("2nd")) -> i8 attributes {
  large = dense<[1, 2, 3]> : tensor<3xi8>, small = dense<[1, 2]> : tensor<2xi8>, splat = dense<1> : tensor<9xi8>,
  stored = dense_resource<blob> : tensor<1xi8>
} {
  %0 = arith.addi %x, %x : i8 loc("the input")
  %1:2 = arith.mului_extended %0, %x : i8
  return %1#0 : i8
}

{-# dialect_resources: {builtin: {blob: "0x0100000007"}} #-}
