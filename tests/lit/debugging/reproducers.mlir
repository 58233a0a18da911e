// DEFINE: %{opt} = pyasyncopt -load-plugin=%S/Inputs/faulty.py
// DEFINE: %{failing} = not %{opt} %s -p 'builtin.module(func.func(cse,choke))' -mlir-pass-pipeline-crash-reproducer=%t

// RUN: %{failing} 2>&1 | FileCheck %s --check-prefix=TOLD
// TOLD: error: Failures have been detected while processing an MLIR pass pipeline
// TOLD: note: Pipeline failed while executing [`Choke` on 'func.func' operation: @square]: reproducer generated at
// RUN: FileCheck %s --check-prefix=WHOLE < %t
// WHOLE: arith.muli
// WHOLE-NEXT: arith.muli
// WHOLE: pipeline: "builtin.module(func.func(cse,choke))",
// WHOLE-NEXT: disable_threading: false,
// WHOLE-NEXT: verify_each: true

// RUN: %{failing} -mlir-pass-pipeline-local-reproducer
// RUN: FileCheck %s --check-prefix=LOCAL < %t
// LOCAL: @first
// LOCAL: arith.muli
// LOCAL-NEXT: return
// LOCAL: pipeline: "builtin.module(func.func(choke))",
// RUN: not %{opt} %t -run-reproducer 2>&1 | FileCheck %s --check-prefix=AGAIN
// AGAIN: KeyError: 'muli'

// RUN: rm %t && pyasyncopt %s -cse -mlir-pass-pipeline-crash-reproducer=%t && not test -e %t
// RUN: pyasyncopt %s -cse -mlir-generate-reproducer=%t && pyasyncopt %t -run-reproducer | FileCheck %s --check-prefix=MERGED
// Files that are already written stay readable.
// RUN: pyasyncopt %S/Inputs/reproducer.mlir -run-reproducer | FileCheck %s --check-prefix=MERGED
// MERGED: return %0, %0
// MERGED-NOT: mlir_reproducer

func.func @first() {
  return
}

func.func @square(%x: i8) -> (i8, i8) {
  %0 = arith.muli %x, %x : i8
  %1 = arith.muli %x, %x : i8
  return %0, %1 : i8, i8
}
