// RUN: not pyasyncopt %s -split-input-file 2> %t.err | FileCheck %s --check-prefix=OUT
// RUN: FileCheck %s < %t.err
// RUN: not pyasyncopt %s -split-input-file -mlir-print-op-on-diagnostic=false 2>&1 | FileCheck %s --check-prefix=BRIEF

// BRIEF: error:
// BRIEF-NOT: see current operation

// CHECK:      diagnostics.mlir:13:3: error: 'func.call' op 'absent' does not reference a valid function
// CHECK-NEXT: call @absent() : () -> ()
// CHECK-NEXT: {{^  \^$}}
// CHECK-NEXT: diagnostics.mlir:13:3: note: see current operation: "func.call"()
func.func @at_the_op() {
  call @absent() : () -> ()
  return
}

// -----

// CHECK-NEXT: kernel.py:3:4: error: 'func.return' op expects parent op
// CHECK-NEXT: main.py:9:1: note: called from
// CHECK-NEXT: kernel.py:3:4: note: see current operation
func.return loc(callsite("kernel.py":3:4 at "main"("main.py":9:1)))

// -----

// CHECK-NEXT: <unknown>:0: error: loc("nameless"): 'func.return' op expects parent op
func.return loc("nameless")

// -----

// The failed chunks leave their markers, and the last still runs.
// OUT:      {{^// -+$}}
// OUT-NEXT: {{^// -+$}}
// OUT-NEXT: {{^// -+$}}
// OUT-NEXT: module {
// OUT-NEXT:   func.func private @fine()
func.func private @fine()
