// RUN: not pyasyncopt %S/Inputs/unmet.mlir -split-input-file -verify-diagnostics 2>&1 | FileCheck %s
// RUN: echo 'func.return' | pyasyncopt -verify-diagnostics=only-expected

// CHECK: unmet.mlir:6:4: error: malformed directive: unknown severity 'errror'
// CHECK: unmet.mlir:7:4: error: malformed directive: its text must be in double braces
// CHECK: unmet.mlir:8:4: error: found start of regex with no end
// CHECK: unmet.mlir:9:4: error: invalid regex:
// CHECK: unmet.mlir:10:4: error: malformed directive: its line must be given as
// CHECK: unmet.mlir:11:4: error: malformed directive: its text must be in double braces
// CHECK: unmet.mlir:1:1: error: unexpected error: 'func.return' op expects parent op
// CHECK: unmet.mlir:3:4: error: 'error' diagnostic emitted when expecting a 'warning'
// CHECK: unmet.mlir:3:4: error: expected warning "expects parent op" was not produced
