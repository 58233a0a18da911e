// RUN: pyasyncopt %s -p 'builtin.module(func.func(cse))' | FileCheck %s --check-prefix=OUTER
// RUN: pyasyncopt %s -p 'builtin.module(any(cse))' -verify-roundtrip | FileCheck %s --check-prefix=ANY
// RUN: not pyasyncopt %s -p 'func.func(cse)' 2>&1 | FileCheck %s --check-prefix=ANCHOR
// RUN: not pyasyncopt %s -p 'builtin.module(func.func(func.return(cse)))' 2>&1 | FileCheck %s --check-prefix=OPEN
// RUN: not pyasyncopt %s -p 'builtin.module(cse)' -cse 2>&1 | FileCheck %s --check-prefix=MIXED
// RUN: pyasyncopt %s -cse -gpu-async-region -dump-pass-pipeline 2>&1 | FileCheck %s --check-prefix=FLAGS

// ANCHOR: nesting.mlir:0:0: error: can't run 'func.func' pass manager on 'builtin.module' op
// OPEN: error: 'func.return' op trying to schedule a pass on an operation not marked as 'IsolatedFromAbove'
// MIXED: error: '-pass-pipeline' option can't be used with individual pass options
// FLAGS:      Pass Manager with 2 passes:
// FLAGS-NEXT: builtin.module(
// FLAGS-NEXT:   cse,
// FLAGS-NEXT:   func.func(
// FLAGS-NEXT:     gpu-async-region

// OUTER:      @child
// OUTER-NEXT:   return
// OUTER:      @grandchild
// OUTER-NEXT:   arith.constant
// ANY-NOT:    arith.constant
// ANY:        @grandchild
// ANY-NEXT:     return
func.func @child() {
  %unused = arith.constant true
  return
}
module {
  func.func @grandchild() {
    %unused = arith.constant true
    return
  }
}
