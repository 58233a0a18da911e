// RUN: pyasyncopt %s -o /dev/null -p 'builtin.module(func.func(cse,canonicalize))' -mlir-print-ir-after-all \
// RUN:   -mlir-print-ir-after-change 2>&1 | FileCheck %s --check-prefix=CHANGE
// RUN: pyasyncopt %s -o /dev/null -p 'builtin.module(func.func(cse),symbol-dce)' -mlir-print-ir-before=cse \
// RUN:   -mlir-print-ir-module-scope -mlir-disable-threading 2>&1 | FileCheck %s --check-prefix=SCOPE
// RUN: pyasyncopt %s -o /dev/null -p 'builtin.module(func.func(cse),symbol-dce)' -mlir-timing 2>&1 \
// RUN:   | FileCheck %s --check-prefix=TIME

// CHANGE:      IR Dump After CSE (cse)
// CHANGE-NEXT: func.func @wasteful() {
// CHANGE-NEXT:   return
// CHANGE-NOT:  IR Dump

// SCOPE:      IR Dump Before CSE (cse) ('func.func' operation: @tidy)
// SCOPE-NEXT: module {
// SCOPE:      IR Dump Before CSE (cse) ('func.func' operation: @wasteful)
// SCOPE-NOT:  IR Dump

// TIME:      %) Parser
// TIME-NEXT: %) 'func.func' Pipeline
// TIME-NEXT: %) CSE
// TIME-NEXT: %) SymbolDCE
// TIME-NEXT: %) Output
// TIME-NEXT: %) Rest
// TIME-NEXT: (100.0%) Total
func.func @tidy() {
  return
}
func.func @wasteful() {
  %unused = arith.constant true
  return
}
