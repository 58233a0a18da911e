// RUN: pyasyncopt %s -split-input-file | pyasyncopt -split-input-file | FileCheck %s
// RUN: pyasyncopt %s -split-input-file -mlir-print-op-generic | pyasyncopt -split-input-file | FileCheck %s

func.func private @types(!llvm.void, !llvm.token, !llvm.label, !llvm.metadata, !llvm.ppc_fp128, !llvm.x86_amx, !llvm.ptr<0>, !llvm.array<0 x array<2 x f32>>, !llvm.func<void (...)>, !llvm.func<ptr (i32, !llvm.ptr<1>, ...)>, !llvm.struct<packed ()>, !llvm.struct<"a b", packed (i8, struct<(index)>)>, !llvm.struct<"o", opaque>, !llvm.struct<"r", (array<1 x struct<"r">>)>, !llvm.target<"t", i32, !llvm.ptr, void, 1, 2>, !llvm.array<2 x target<"t", 3>>, vector<[4]x!llvm.ptr<1>>)
func.func @mutual(%a: !llvm.struct<"a", (struct<"b", (struct<"a">)>)>) -> !llvm.struct<"b", (struct<"a", (struct<"b">)>)> {
  %b = llvm.extractvalue %a[0] : !llvm.struct<"a", (struct<"b", (struct<"a">)>)>
  return %b : !llvm.struct<"b", (struct<"a", (struct<"b">)>)>
}
// CHECK:      func.func private @types(!llvm.void, !llvm.token, !llvm.label, !llvm.metadata, !llvm.ppc_fp128, !llvm.x86_amx, !llvm.ptr, !llvm.array<0 x array<2 x f32>>, !llvm.func<void (...)>, !llvm.func<ptr (i32, ptr<1>, ...)>, !llvm.struct<packed ()>, !llvm.struct<"a b", packed (i8, !llvm.struct<(index)>)>, !llvm.struct<"o", opaque>, !llvm.struct<"r", (array<1 x struct<"r">>)>, !llvm.target<"t", i32, !llvm.ptr, !llvm.void, 1, 2>, !llvm.array<2 x target<"t", 3>>, vector<[4]x!llvm.ptr<1>>)
// CHECK-NEXT: func.func @mutual(%arg0: !llvm.struct<"a", (struct<"b", (struct<"a">)>)>) -> !llvm.struct<"b", (struct<"a", (struct<"b">)>)> {
// CHECK-NEXT: %0 = llvm.extractvalue %arg0[0] : !llvm.struct<"a", (struct<"b", (struct<"a">)>)>
// CHECK-NEXT: return %0 : !llvm.struct<"b", (struct<"a", (struct<"b">)>)>
// CHECK-NEXT: }
