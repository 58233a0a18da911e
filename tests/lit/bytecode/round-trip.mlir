// DEFINE: %{opt} = pyasyncopt -allow-unregistered-dialect -mlir-print-debuginfo
// RUN: %{opt} %S/Inputs/everything.mlir -o %t.text
// RUN: %{opt} %S/Inputs/everything.mlir -emit-bytecode | %{opt} | diff %t.text -
// RUN: %{opt} %S/Inputs/everything.mlir -emit-bytecode -emit-bytecode-version=5 | %{opt} | diff %t.text -
// RUN: %{opt} %S/Inputs/debug-info.mlir -o %t.debug
// RUN: %{opt} %S/Inputs/debug-info.mlir -emit-bytecode | %{opt} | diff %t.debug -

// Files that are already written stay readable.
// RUN: %{opt} %S/Inputs/mlir-opt-22.mlirbc | diff %t.text -
// RUN: %{opt} %S/Inputs/pyasyncopt.mlirbc -split-input-file | diff %t.text -
// RUN: %{opt} %S/Inputs/mlir-opt-16.mlirbc -mlir-print-local-scope | FileCheck %s --check-prefix=OLD
// OLD: memref.alloc(%arg0) : memref<?xf32> loc("made")

// RUN: %{opt} %S/Inputs/everything.mlir -emit-bytecode -elide-resource-data-from-bytecode | %{opt} \
// RUN:   | FileCheck %s --check-prefix=ELIDED
// ELIDED: dense_resource<weights>
// ELIDED-NOT: weights:

// RUN: not %{opt} %S/Inputs/everything.mlir -emit-bytecode -emit-bytecode-version=4 2>&1 | FileCheck %s --check-prefix=LOSS
// LOSS: error: loc("joined"): 'affine.linearize_index' op has the property 'disjoint', which needs version 5 of the bytecode

// RUN: not pyasyncopt %s -emit-bytecode -emit-bytecode-version=7 2>&1 | FileCheck %s --check-prefix=VERSION
// VERSION: error: unsupported version requested 7, must be in range [0, 6]

// RUN: not pyasyncopt %S/Inputs/pyasyncopt.mlirbc 2>&1 | FileCheck %s --check-prefix=FOREIGN
// FOREIGN: pyasyncopt.mlirbc:0:0: error: cannot read bytecode: {{.*}} -allow-unregistered-dialect
