// RUN: pyasyncopt %s | FileCheck %s
// RUN: pyasyncopt %s -mlir-print-op-generic | pyasyncopt | FileCheck %s

// CHECK-LABEL: @print(
// CHECK-NEXT: vector.print %arg0 : f32
// CHECK-NEXT: vector.print %arg1 : vector<2x2xi8> punctuation <no_punctuation>
// CHECK-NEXT: vector.print %arg2 : index
// CHECK-NEXT: vector.print punctuation <comma>
// CHECK-NEXT: vector.print str "done\0A" {tag}
// CHECK-NEXT: vector.print
// CHECK-NEXT: return
func.func @print(%x: f32, %v: vector<2x2xi8>, %i: index) {
  vector.print %x : f32
  vector.print %v : vector<2x2xi8> punctuation <no_punctuation>
  vector.print %i : index punctuation <newline>
  vector.print punctuation <comma>
  vector.print str "done\n" {tag}
  vector.print
  return
}

// CHECK-LABEL: func.func @typed_string
// CHECK-NEXT:    vector.print str "a" : i32
func.func @typed_string() {
  vector.print str "a" : i32
  return
}
