// Distinct attributes are numbered in the order of the text, also in the aliases that follow the module.
// RUN: pyasyncopt %s -mlir-print-debuginfo | FileCheck %s

#file = #llvm.di_file<"a.c" in "/">
#inner = #llvm.di_subprogram<id = distinct[7]<>, file = #file>
#shallow = #llvm.di_subprogram<recId = distinct[8]<>, isRecSelf = true>

// CHECK: #di_subprogram = #llvm.di_subprogram<recId = distinct[0]<>
// CHECK: #di_subprogram1 = #llvm.di_subprogram<id = distinct[1]<>
llvm.func @first() loc(fused<#inner>["a.c":1:1])
llvm.func @second() loc(fused<#shallow>["a.c":2:1])
