// RUN: pyasyncopt %s -split-input-file -verify-diagnostics

func.func @f(%m: memref<f32>) {
  // expected-error@below {{'vector.print' op operand #0 must be , but got 'memref<f32>'}}
  vector.print %m : memref<f32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@below {{'vector.print' op failed to verify that `source` or `punctuation` are not set when printing strings}}
  vector.print %x : f32 str "both"
  return
}
