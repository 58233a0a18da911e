// RUN: pyasyncopt %s | pyasyncopt | FileCheck %s
// RUN: pyasyncopt %s -mlir-print-op-generic | pyasyncopt | FileCheck %s

// CHECK-LABEL: @branches
func.func @branches(%p: i1, %k: i8, %wide: i64) {
  // CHECK-NEXT: cf.assert %arg0, "two\0Alines"
  cf.assert %p, "two\nlines"
  // CHECK-NEXT: cf.cond_br %arg0 weights([9, 1]), ^bb1(%arg1 : i8), ^bb3
  cf.cond_br %p weights([9, 1]), ^narrow(%k : i8), ^done
^narrow(%a: i8):
  // CHECK:      cf.switch %0 : i8, [
  // CHECK-NEXT:   default: ^bb2,
  // CHECK-NEXT:   255: ^bb1(%arg1 : i8),
  // CHECK-NEXT:   3: ^bb3
  // CHECK-NEXT: ] {dense}
  cf.switch %a : i8, [default: ^wide, -1: ^narrow(%k : i8), 3: ^done] {dense}
^wide:
  // CHECK: 18446744073709551615: ^bb3
  cf.switch %wide : i64, [default: ^done, -1: ^done]
^done:
  // CHECK: cf.br ^bb1(%arg1 : i8)
  cf.br ^narrow(%k : i8)
}
