// RUN: pyasyncopt %s -convert-arith-to-llvm -convert-index-to-llvm -convert-math-to-llvm -convert-ub-to-llvm \
// RUN:   -reconcile-unrealized-casts | FileCheck %s
// RUN: pyasyncopt %s -convert-to-llvm | FileCheck %s --check-prefix=AT-ONCE
// RUN: pyasyncopt %s -convert-arith-to-llvm=index-bitwidth=32 | FileCheck %s --check-prefix=NARROW

// AT-ONCE-NOT: {{ (arith|index|math|ub|builtin|func)\.}}

// CHECK-LABEL: func @flags
// CHECK-NEXT: llvm.add %arg0, %arg1 overflow<nsw> : i32
// CHECK-NEXT: llvm.sdiv exact %arg0, %arg1 : i32
// CHECK-NEXT: llvm.fmul %arg2, %arg2 {fastmathFlags = #llvm.fastmath<nnan, reassoc>} : f32
// CHECK-NEXT: llvm.fcmp "ult" %arg2, %{{.*}} : f32
// CHECK-NEXT: llvm.intr.smax(%arg0, %arg1)
// CHECK-NEXT: llvm.intr.experimental.constrained.fptrunc %arg2 towardzero ignore : f32 to f16
func.func @flags(%a: i32, %b: i32, %x: f32) {
  %0 = arith.addi %a, %b overflow<nsw> : i32
  %1 = arith.divsi %a, %b exact : i32
  %2 = arith.mulf %x, %x fastmath<reassoc,nnan> : f32
  %3 = arith.cmpf ult, %x, %2 : f32
  %4 = arith.maxsi %a, %b : i32
  %5 = arith.truncf %x toward_zero : f32 to f16
  return
}

// CHECK-LABEL: func @indices
// CHECK-NEXT: %[[WIDE:.*]] = llvm.sext %arg0 : i32 to i64
// CHECK-NEXT: %[[SEVEN:.*]] = llvm.mlir.constant(7 : index) : i64
// CHECK-NEXT: %[[SUM:.*]] = llvm.add %[[WIDE]], %[[SEVEN]]
// CHECK-NEXT: %[[BACK:.*]] = builtin.unrealized_conversion_cast %[[SUM]] : i64 to index
// CHECK-NEXT: return %[[BACK]]
// NARROW-LABEL: func @indices
// NARROW-NOT: llvm.sext
// NARROW: llvm.mlir.constant(7 : index) : i32
func.func @indices(%a: i32) -> index {
  %0 = arith.index_cast %a : i32 to index
  %1 = arith.constant 7 : index
  %2 = index.add %0, %1
  return %2 : index
}

// An op is folded first, on its operands as they were written.
// CHECK-LABEL: func @folded
// CHECK: %[[FOUR:.*]] = llvm.mlir.constant(4 : i8)
// CHECK-NEXT: llvm.add %[[FOUR]], %[[FOUR]]
func.func @folded() -> i8 {
  %two = arith.constant 2 : i8
  %four = arith.addi %two, %two : i8
  %eight = arith.addi %four, %four : i8
  return %eight : i8
}

// CHECK-LABEL: func @rows
// CHECK: llvm.mlir.poison : !llvm.array<2 x vector<3xf32>>
// CHECK: llvm.extractvalue %{{.*}}[0]
// CHECK-NEXT: llvm.intr.sqrt({{.*}}) : (vector<3xf32>)
// CHECK: llvm.insertvalue %{{.*}}[1]
func.func @rows(%v: vector<2x3xf32>) -> vector<2x3xf32> {
  %0 = math.sqrt %v : vector<2x3xf32>
  return %0 : vector<2x3xf32>
}

// CHECK-LABEL: func @two_results
// CHECK: llvm.intr.uadd.with.overflow
// CHECK: llvm.mul %{{.*}} : i16
// CHECK: llvm.lshr
// CHECK: llvm.mlir.poison : i8
func.func @two_results(%a: i8, %b: i8) {
  %sum, %carry = arith.addui_extended %a, %b : i8, i1
  %low, %high = arith.mulsi_extended %a, %b : i8
  %0 = ub.poison : i8
  return
}

// CHECK-LABEL: func @never_reached
// CHECK: llvm.fneg
func.func @never_reached(%x: f32) {
  return
^dead:
  %0 = arith.negf %x : f32
  return
}
