// RUN: pyasyncopt %s -convert-vector-to-scf -convert-vector-to-llvm=use-vector-alignment | FileCheck %s
// RUN: pyasyncopt %s -convert-vector-to-scf | pyasyncopt | FileCheck %s --check-prefix=SCF

// CHECK-LABEL: @masked_sum
// CHECK-NEXT: %[[LANES:.*]] = llvm.mlir.constant(4 : i32)
// CHECK-NEXT: "llvm.intr.vp.reduce.fadd"(%arg2, %arg0, %arg1, %[[LANES]])
func.func @masked_sum(%v: vector<4xf32>, %mask: vector<4xi1>, %acc: f32) -> f32 {
  %0 = vector.mask %mask { vector.reduction <add>, %v, %acc : vector<4xf32> into f32 } : vector<4xi1> -> f32
  return %0 : f32
}

// CHECK-LABEL: @full_mask
// CHECK: llvm.load %{{.*}} {alignment = 32 : i64} : !llvm.ptr -> vector<8xf32>
func.func @full_mask(%m: memref<?xf32>, %i: index, %rest: vector<8xf32>) -> vector<8xf32> {
  %mask = vector.constant_mask [8] : vector<8xi1>
  %0 = vector.maskedload %m[%i], %mask, %rest : memref<?xf32>, vector<8xi1>, vector<8xf32> into vector<8xf32>
  return %0 : vector<8xf32>
}

// CHECK-LABEL: @scalable_mask
// CHECK-NEXT: %[[STEPS:.*]] = llvm.intr.stepvector : vector<[2]xi32>
// CHECK: arith.cmpi slt, %[[STEPS]]
func.func @scalable_mask(%n: index) -> vector<[2]xi1> {
  %0 = vector.create_mask %n : vector<[2]xi1>
  return %0 : vector<[2]xi1>
}

// CHECK-LABEL: @column
// CHECK: scf.for %[[LANE:.*]] = %c0 to %c3 step %c1
// CHECK: %[[ROW:.*]] = affine.apply #map(%[[LANE]])[%arg1]
// CHECK: memref.load %arg0[%[[ROW]], %arg1]
func.func @column(%m: memref<?x?xi8>, %i: index, %pad: i8) -> vector<3xi8> {
  %0 = vector.transfer_read %m[%i, %i], %pad {in_bounds = [true], permutation_map = affine_map<(r, c) -> (r)>}
    : memref<?x?xi8>, vector<3xi8>
  return %0 : vector<3xi8>
}

// The end of a line, in its short form, would swallow the name that follows.
// CHECK-LABEL: @line_end
// CHECK: llvm.call @printNewline
// SCF-LABEL: @line_end
// SCF: "vector.print"() <{punctuation = #vector.punctuation<newline>}>
// SCF-NEXT: arith.addf
func.func @line_end(%v: vector<2xf32>) -> vector<2xf32> {
  vector.print %v : vector<2xf32>
  %0 = arith.addf %v, %v : vector<2xf32>
  return %0 : vector<2xf32>
}

// CHECK-LABEL: @idle_mask
// CHECK-NEXT: return %arg0
func.func @idle_mask(%v: vector<4xf32>, %mask: vector<4xi1>) -> vector<4xf32> {
  %0 = vector.mask %mask { vector.yield %v : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return %0 : vector<4xf32>
}
