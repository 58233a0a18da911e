// RUN: pyasyncopt %s -convert-math-to-libm | FileCheck %s

// CHECK-DAG: func.func private @erff(f32) -> f32 attributes {llvm.readnone}
// CHECK-DAG: func.func private @atan2(f64, f64) -> f64

// CHECK-LABEL: func @calls
// CHECK-NEXT: call @atan2(%arg0, %arg0)
// CHECK-NEXT: %[[WIDE:.*]] = arith.extf %arg1 : f16 to f32
// CHECK-NEXT: call @erff(%[[WIDE]])
// CHECK-NEXT: arith.truncf
// CHECK: vector.extract %arg2[0]
// CHECK-NEXT: call @erff
// CHECK: vector.insert %{{.*}} [1]
func.func @calls(%x: f64, %h: f16, %v: vector<2xf32>) {
  %0 = math.atan2 %x, %x : f64
  %1 = math.erf %h : f16
  %2 = math.erf %v : vector<2xf32>
  return
}

// CHECK-LABEL: func @atomic
// CHECK: math.tan
func.func @atomic(%m: memref<f32>) {
  %old = memref.generic_atomic_rmw %m[] : memref<f32> {
  ^bb0(%x: f32):
    %y = math.tan %x : f32
    memref.atomic_yield %y : f32
  }
  return
}
