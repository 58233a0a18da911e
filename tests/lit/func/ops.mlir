// RUN: pyasyncopt %s -allow-unregistered-dialect | FileCheck %s
// RUN: pyasyncopt %s -allow-unregistered-dialect -mlir-print-op-generic | pyasyncopt -allow-unregistered-dialect | FileCheck %s

// CHECK:      func.func private @nothing()
// CHECK-NEXT: func.func private @several(i32, f32) -> (i1, index)
// CHECK-NEXT: func.func nested @higher((i32) -> i32) -> (() -> ())
// CHECK-NEXT: func.func private @"not a name"() attributes {acme.tag, no_inline}
// CHECK-NEXT: func.func private @tagged(i32 {acme.in}, i32) -> (f32 {acme.out = 1 : i64})
func.func private @nothing() -> ()
func.func private @several(i32, f32) -> (i1, index)
func.func nested @higher((i32) -> i32) -> (() -> ())
func.func private @"not a name"() attributes {no_inline, acme.tag}
func.func private @tagged(i32 {acme.in}, i32 {}) -> (f32 {acme.out = 1})

// CHECK-LABEL: func.func public @labelled_entry(%arg0: i32) -> i32 {
// CHECK-NEXT:    return %arg0 : i32
func.func public @labelled_entry(i32) -> (i32) {
^entry(%x: i32):
  func.return %x : i32
}

// CHECK-LABEL: func.func @calls(%arg0: i32 {acme.in}, %arg1: f32) -> (i1, index) {
// CHECK-NEXT:    %0:2 = call @several(%arg0, %arg1) {no_inline} : (i32, f32) -> (i1, index)
// CHECK-NEXT:    %f = constant @nothing : () -> ()
// CHECK-NEXT:    call_indirect %f() {acme.tag} : () -> ()
// CHECK-NEXT:    scf.if %0#0 {
// CHECK-NEXT:      func.call @nothing() : () -> ()
// CHECK-NEXT:    }
// CHECK-NEXT:    return {acme.tag} %0#0, %0#1 : i1, index
func.func @calls(%x: i32 {acme.in}, %y: f32) -> (i1, index) {
  %flag, %size = func.call @several(%x, %y) {no_inline} : (i32, f32) -> (i1, index)
  %callee = constant @nothing : () -> ()
  call_indirect %callee() {acme.tag} : () -> ()
  scf.if %flag {
    func.call @nothing() : () -> ()
  }
  return {acme.tag} %flag, %size : i1, index
}
