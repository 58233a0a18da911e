// What mlir-opt prints in a way that loses something, or cannot be read.
// RUN: pyasyncopt %s | pyasyncopt | FileCheck %s

// CHECK: func.func private @""()
func.func private @""()

// CHECK: "llvm.comdat"() <{sym_name = "empty"}>
"llvm.comdat"() <{sym_name = "empty"}> ({
^bb0:
}) : () -> ()

// CHECK: vector.outerproduct %arg0, %arg0 {kind = #vector.kind<add>, tag}
func.func @outer(%a: vector<2xf32>) {
  %r = vector.outerproduct %a, %a {tag} : vector<2xf32>, vector<2xf32>
  return
}
