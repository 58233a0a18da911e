// RUN: pyasyncopt %s -arith-expand | FileCheck %s
// RUN: pyasyncopt %s -arith-expand='include-bf16 include-f8e8m0' | FileCheck %s --check-prefix=BITS

// CHECK-LABEL: func @ceiling
// CHECK: %[[QUOTIENT:.*]] = arith.divsi %arg0, %arg1 : vector<2xi8>
// CHECK: %[[NEXT:.*]] = arith.addi %[[QUOTIENT]]
// CHECK: arith.select %{{.*}}, %[[NEXT]], %[[QUOTIENT]]
func.func @ceiling(%a: vector<2xi8>, %b: vector<2xi8>) -> vector<2xi8> {
  %0 = arith.ceildivsi %a, %b : vector<2xi8>
  return %0 : vector<2xi8>
}

// CHECK-LABEL: func @zeros_are_ordered
// CHECK: arith.cmpf ugt
// CHECK: arith.cmpf oeq
// CHECK: arith.andi
// CHECK: arith.cmpf uno
// CHECK: arith.cmpf ult
// CHECK-NEXT: arith.select
// CHECK-NEXT: arith.cmpf uno
func.func @zeros_are_ordered(%a: f32, %b: f32) -> (f32, f32) {
  %0 = arith.maximumf %a, %b : f32
  %1 = arith.minimumf %a, %b fastmath<nsz> : f32
  return %0, %1 : f32, f32
}

// CHECK-LABEL: func @narrow
// CHECK-NEXT: %[[SCALE:.*]] = arith.extf %arg1 : f8E8M0FNU to f32
// CHECK-NEXT: %[[WIDE:.*]] = arith.extf %arg0 : bf16 to f32
// CHECK-NEXT: arith.mulf %[[WIDE]], %[[SCALE]]
// BITS-LABEL: func @narrow
// BITS-NOT: arith.extf
// BITS: arith.shli %{{.*}}, %c23_i32
// BITS: arith.shli %{{.*}}, %c16_i32
func.func @narrow(%x: bf16, %scale: f8E8M0FNU) -> f32 {
  %0 = arith.scaling_extf %x, %scale : bf16, f8E8M0FNU to f32
  return %0 : f32
}
