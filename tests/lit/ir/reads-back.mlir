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

// CHECK: "vector.transfer_write"
// CHECK: "llvm.shufflevector"
func.func @other_results_than_implied(%a: vector<2xf32>, %t: tensor<f32>, %x: vector<f32>) {
  "vector.transfer_write"(%x, %t)
    <{in_bounds = [], operandSegmentSizes = array<i32: 1, 1, 0, 0>, permutation_map = affine_map<() -> ()>}>
    : (vector<f32>, tensor<f32>) -> ()
  %r = "llvm.shufflevector"(%a, %a) <{mask = array<i32: 0, 1, 0>}> : (vector<2xf32>, vector<2xf32>) -> vector<2xf32>
  return
}
