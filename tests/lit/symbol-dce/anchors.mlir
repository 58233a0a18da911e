// RUN: pyasyncopt %s -p 'builtin.module(builtin.module(symbol-dce))' | FileCheck %s
// RUN: not pyasyncopt %s -p 'builtin.module(func.func(symbol-dce))' 2>&1 | FileCheck %s --check-prefix=ERROR

// The pass cannot see the users that a nested symbol of a public table has outside it.
// CHECK: module @visible
// CHECK-NEXT: func.func nested @kept
// CHECK-NEXT: }
module @visible {
  func.func nested @kept()
  func.func private @dropped()
}

// ERROR: was scheduled to run under SymbolDCE, but does not define a symbol table
func.func @main() {
  return
}
