// RUN: pyasyncopt %s -split-input-file -inline | FileCheck %s

llvm.func @double(%x: i32) -> i32 {
  %0 = llvm.add %x, %x : i32
  llvm.return %0 : i32
}
llvm.func internal @pick(%c: i1, %x: i32, %y: i32) -> i32 {
  llvm.cond_br %c, ^a, ^b
^a:
  llvm.return %x : i32
^b:
  %0 = llvm.call @double(%y) : (i32) -> i32
  llvm.return %0 : i32
}
llvm.func @kept() attributes {no_inline} {
  llvm.return
}
llvm.func @twice() attributes {passthrough = ["returns_twice"]} {
  llvm.return
}
llvm.func @external()
llvm.func @caller(%c: i1, %x: i32, %p: !llvm.ptr) -> i32 {
  llvm.call @kept() : () -> ()
  llvm.call @twice() : () -> ()
  llvm.call @external() : () -> ()
  llvm.call %p() : !llvm.ptr, () -> ()
  %0 = llvm.call @double(%x) {no_inline} : (i32) -> i32
  %1 = llvm.call @pick(%c, %0, %x) : (i1, i32, i32) -> i32
  llvm.return %1 : i32
}
func.func @host(%x: i32) -> i32 {
  %0 = llvm.call @double(%x) : (i32) -> i32
  return %0 : i32
}
// CHECK:      llvm.func @double(%arg0: i32) -> i32 {
// CHECK-NEXT: %0 = llvm.add %arg0, %arg0 : i32
// CHECK-NEXT: llvm.return %0 : i32
// CHECK-NEXT: }
// CHECK-NEXT: llvm.func internal @pick(%arg0: i1, %arg1: i32, %arg2: i32) -> i32 {
// CHECK-NEXT: llvm.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: llvm.return %arg1 : i32
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: %0 = llvm.add %arg2, %arg2 : i32
// CHECK-NEXT: llvm.return %0 : i32
// CHECK-NEXT: }
// CHECK-NEXT: llvm.func @kept() attributes {no_inline} {
// CHECK-NEXT: llvm.return
// CHECK-NEXT: }
// CHECK-NEXT: llvm.func @twice() attributes {passthrough = ["returns_twice"]} {
// CHECK-NEXT: llvm.return
// CHECK-NEXT: }
// CHECK-NEXT: llvm.func @external()
// CHECK-NEXT: llvm.func @caller(%arg0: i1, %arg1: i32, %arg2: !llvm.ptr) -> i32 {
// CHECK-NEXT: llvm.call @kept() : () -> ()
// CHECK-NEXT: llvm.call @twice() : () -> ()
// CHECK-NEXT: llvm.call @external() : () -> ()
// CHECK-NEXT: llvm.call %arg2() : !llvm.ptr, () -> ()
// CHECK-NEXT: %0 = llvm.call @double(%arg1) {no_inline} : (i32) -> i32
// CHECK-NEXT: llvm.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: llvm.br ^bb3(%0 : i32)
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: %1 = llvm.add %arg1, %arg1 : i32
// CHECK-NEXT: llvm.br ^bb3(%1 : i32)
// CHECK-NEXT: ^bb3(%2: i32):
// CHECK-NEXT: llvm.return %2 : i32
// CHECK-NEXT: }
// CHECK-NEXT: func.func @host(%arg0: i32) -> i32 {
// CHECK-NEXT: %0 = llvm.add %arg0, %arg0 : i32
// CHECK-NEXT: return %0 : i32
// CHECK-NEXT: }

// -----

// Inlined code frees its stack, and does not write to what the call would have copied.
llvm.func @scratch(%n: i32) {
  %0 = llvm.alloca %n x i32 : (i32) -> !llvm.ptr
  llvm.store %n, %0 : i32, !llvm.ptr
  llvm.return
}
llvm.func @copies(%p: !llvm.ptr {llvm.byval = i32}, %n: i32) {
  llvm.store %n, %p : i32, !llvm.ptr
  llvm.return
}
llvm.func @loop(%n: i32, %p: !llvm.ptr) {
  llvm.br ^again
^again:
  llvm.call @scratch(%n) : (i32) -> ()
  llvm.call @copies(%p, %n) : (!llvm.ptr, i32) -> ()
  llvm.br ^again
}
// CHECK:      llvm.func @scratch(%arg0: i32) {
// CHECK-NEXT: %0 = llvm.alloca %arg0 x i32 : (i32) -> !llvm.ptr
// CHECK-NEXT: llvm.store %arg0, %0 : i32, !llvm.ptr
// CHECK-NEXT: llvm.return
// CHECK-NEXT: }
// CHECK-NEXT: llvm.func @copies(%arg0: !llvm.ptr {llvm.byval = i32}, %arg1: i32) {
// CHECK-NEXT: llvm.store %arg1, %arg0 : i32, !llvm.ptr
// CHECK-NEXT: llvm.return
// CHECK-NEXT: }
// CHECK-NEXT: llvm.func @loop(%arg0: i32, %arg1: !llvm.ptr) {
// CHECK-NEXT: llvm.br ^bb1
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: %0 = llvm.intr.stacksave : !llvm.ptr
// CHECK-NEXT: %1 = llvm.alloca %arg0 x i32 : (i32) -> !llvm.ptr
// CHECK-NEXT: llvm.store %arg0, %1 : i32, !llvm.ptr
// CHECK-NEXT: llvm.intr.stackrestore %0 : !llvm.ptr
// CHECK-NEXT: llvm.call @copies(%arg1, %arg0) : (!llvm.ptr, i32) -> ()
// CHECK-NEXT: llvm.br ^bb1
// CHECK-NEXT: }
