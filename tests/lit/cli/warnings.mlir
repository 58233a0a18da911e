// Warnings and remarks do not fail the command, and can be hidden.
// RUN: pyasyncopt %s -load-plugin=%S/Inputs/faulty.py -grumble 2>&1 | FileCheck %s --check-prefix=ALL
// RUN: pyasyncopt %s -load-plugin=%S/Inputs/faulty.py -grumble -mlir-diagnostic-verbosity-level=warnings 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FEWER
// RUN: pyasyncopt %s -load-plugin=%S/Inputs/faulty.py -grumble -verify-diagnostics

// ALL: warning: not to my taste
// ALL: remark: but it will do
// FEWER: warning: not to my taste
// FEWER-NOT: remark:
// expected-warning @below {{taste}}
// expected-remark @below {{will do}}
module {}
