// RUN: pyasyncopt %s -split-input-file | FileCheck %s

// Typed pointers.
llvm.mlir.global internal constant @text("hi\00")
llvm.func @printf(!llvm.ptr<i8>, ...) -> i32
llvm.func @start() {
  llvm.return
}
llvm.mlir.global_ctors {ctors = [@start], priorities = [0 : i32]}
!node = !llvm.struct<"node", (i32, ptr<struct<"node">>)>
func.func @typed(%p: !llvm.ptr<f32, 3>, %n: !llvm.ptr<!node>, %i: i32, %f: !llvm.ptr<func<i32 (i32)>>, %v: !llvm.vec<4 x ptr<i8>>, %s: !llvm.vec<? x 4 x ptr>, %t: i1) {
  %0 = llvm.getelementptr inbounds %p[%i] : (!llvm.ptr<f32, 3>, i32) -> !llvm.ptr<f32, 3>
  %1 = llvm.load volatile %0 {alignment = 4 : i64} : !llvm.ptr<f32, 3>
  llvm.store %1, %p : !llvm.ptr<f32, 3>
  %2 = llvm.getelementptr %n[0, 0] : (!llvm.ptr<!node>) -> !llvm.ptr<i32>
  %3 = llvm.atomicrmw add %2, %i monotonic : i32
  %4 = llvm.cmpxchg %2, %i, %3 acq_rel monotonic : i32
  %5 = llvm.alloca %i x i8 : (i32) -> !llvm.ptr<i8>
  %6 = llvm.mlir.null : !llvm.ptr<i8>
  %7 = llvm.call @printf(%5, %i) : (!llvm.ptr<i8>, i32) -> i32
  %8 = llvm.call %f(%i) : (i32) -> i32
  %false = llvm.mlir.constant(false) : i1
  "llvm.intr.memcpy"(%5, %6, %i, %false) : (!llvm.ptr<i8>, !llvm.ptr<i8>, i32, i1) -> ()
  %9 = "llvm.intr.ctlz"(%i, %false) : (i32, i1) -> i32
  llvm.intr.lifetime.start 16, %5 : !llvm.ptr<i8>
  %10 = llvm.extractelement %v[%i : i32] : !llvm.vec<4 x ptr<i8>>
  %11 = llvm.intr.coro.end %5, %t : (!llvm.ptr<i8>, i1) -> i1
  return
}
// CHECK:      llvm.mlir.global internal constant @text("hi\00") {addr_space = 0 : i32}
// CHECK-NEXT: llvm.func @printf(!llvm.ptr, ...) -> i32
// CHECK-NEXT: llvm.func @start() {
// CHECK-NEXT: llvm.return
// CHECK-NEXT: }
// CHECK-NEXT: llvm.mlir.global_ctors ctors = [@start], priorities = [0 : i32], data = [#llvm.zero]
// CHECK-NEXT: func.func @typed(%arg0: !llvm.ptr<3>, %arg1: !llvm.ptr, %arg2: i32, %arg3: !llvm.ptr, %arg4: vector<4x!llvm.ptr>, %arg5: vector<[4]x!llvm.ptr>, %arg6: i1) {
// CHECK-NEXT: %0 = llvm.getelementptr inbounds %arg0[%arg2] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, f32
// CHECK-NEXT: %1 = llvm.load volatile %0 {alignment = 4 : i64} : !llvm.ptr<3> -> f32
// CHECK-NEXT: llvm.store %1, %arg0 : f32, !llvm.ptr<3>
// CHECK-NEXT: %2 = llvm.getelementptr %arg1[0, 0] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<"node", (i32, ptr)>
// CHECK-NEXT: %3 = llvm.atomicrmw add %2, %arg2 monotonic : !llvm.ptr, i32
// CHECK-NEXT: %4 = llvm.cmpxchg %2, %arg2, %3 acq_rel monotonic : !llvm.ptr, i32
// CHECK-NEXT: %5 = llvm.alloca %arg2 x i8 : (i32) -> !llvm.ptr
// CHECK-NEXT: %6 = llvm.mlir.zero : !llvm.ptr
// CHECK-NEXT: %7 = llvm.call @printf(%5, %arg2) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32) -> i32
// CHECK-NEXT: %8 = llvm.call %arg3(%arg2) : !llvm.ptr, (i32) -> i32
// CHECK-NEXT: %9 = llvm.mlir.constant(false) : i1
// CHECK-NEXT: "llvm.intr.memcpy"(%5, %6, %arg2) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
// CHECK-NEXT: %10 = "llvm.intr.ctlz"(%arg2) <{is_zero_poison = false}> : (i32) -> i32
// CHECK-NEXT: llvm.intr.lifetime.start %5 : !llvm.ptr
// CHECK-NEXT: %11 = llvm.extractelement %arg4[%arg2 : i32] : vector<4x!llvm.ptr>
// CHECK-NEXT: %12 = llvm.mlir.none : !llvm.token
// CHECK-NEXT: %13 = llvm.intr.coro.end %5, %arg6, %12 : (!llvm.ptr, i1, !llvm.token) -> i1
// CHECK-NEXT: return
// CHECK-NEXT: }

// -----

// MLIR 19.
llvm.func @v(i32, ...) attributes {memory = #llvm.memory_effects<other = read, argMem = none, inaccessibleMem = write>}
llvm.func @f(%a: i32, %p: !llvm.ptr, %c: i1) {
  %0 = llvm.add %a, %a overflow<nsw> : i32
  %1 = llvm.getelementptr inbounds %p[%0] : (!llvm.ptr, i32) -> !llvm.ptr, i8
  llvm.call @v(%a) vararg(!llvm.func<void (i32, ...)>) : (i32) -> ()
  "llvm.intr.assume"(%c) : (i1) -> ()
  llvm.intr.lifetime.end 4, %p : !llvm.ptr
  %2 = llvm.intr.experimental.stepvector : vector<4xi32>
  llvm.return
}
// CHECK:      llvm.func @v(i32, ...) attributes {memory_effects = #llvm.memory_effects<other = read, argMem = none, inaccessibleMem = write, errnoMem = read, targetMem0 = write, targetMem1 = write>}
// CHECK-NEXT: llvm.func @f(%arg0: i32, %arg1: !llvm.ptr, %arg2: i1) {
// CHECK-NEXT: %0 = llvm.add %arg0, %arg0 overflow<nsw> : i32
// CHECK-NEXT: %1 = llvm.getelementptr inbounds %arg1[%0] : (!llvm.ptr, i32) -> !llvm.ptr, i8
// CHECK-NEXT: llvm.call @v(%arg0) vararg(!llvm.func<void (i32, ...)>) : (i32) -> ()
// CHECK-NEXT: llvm.intr.assume %arg2 : i1
// CHECK-NEXT: llvm.intr.lifetime.end %arg1 : !llvm.ptr
// CHECK-NEXT: %2 = llvm.intr.stepvector : vector<4xi32>
// CHECK-NEXT: llvm.return
// CHECK-NEXT: }

// -----

// MLIR 19, in generic form.
"builtin.module"() ({
  "llvm.func"() <{CConv = #llvm.cconv<ccc>, function_type = !llvm.func<void (i32, ...)>, linkage = #llvm.linkage<external>, memory = #llvm.memory_effects<other = read, argMem = none, inaccessibleMem = write>, sym_name = "v", unnamed_addr = 0 : i64, visibility_ = 0 : i64}> ({
  }) : () -> ()
  "llvm.func"() <{CConv = #llvm.cconv<ccc>, function_type = !llvm.func<void (i32, ptr, i1)>, linkage = #llvm.linkage<external>, sym_name = "f", unnamed_addr = 0 : i64, visibility_ = 0 : i64}> ({
  ^bb0(%arg0: i32, %arg1: !llvm.ptr, %arg2: i1):
    %0 = "llvm.add"(%arg0, %arg0) <{overflowFlags = #llvm.overflow<nsw>}> : (i32, i32) -> i32
    %1 = "llvm.getelementptr"(%arg1, %0) <{elem_type = i8, inbounds, rawConstantIndices = array<i32: -2147483648>}> : (!llvm.ptr, i32) -> !llvm.ptr
    "llvm.call"(%arg0) <{CConv = #llvm.cconv<ccc>, TailCallKind = #llvm.tailcallkind<none>, callee = @v, fastmathFlags = #llvm.fastmath<none>, var_callee_type = !llvm.func<void (i32, ...)>}> : (i32) -> ()
    "llvm.intr.assume"(%arg2) : (i1) -> ()
    "llvm.intr.lifetime.end"(%arg1) <{size = 4 : i64}> : (!llvm.ptr) -> ()
    %2 = "llvm.intr.experimental.stepvector"() : () -> vector<4xi32>
    "llvm.return"() : () -> ()
  }) : () -> ()
}) : () -> ()
// CHECK:      llvm.func @v(i32, ...) attributes {memory_effects = #llvm.memory_effects<other = read, argMem = none, inaccessibleMem = write, errnoMem = read, targetMem0 = write, targetMem1 = write>}
// CHECK-NEXT: llvm.func @f(%arg0: i32, %arg1: !llvm.ptr, %arg2: i1) {
// CHECK-NEXT: %0 = llvm.add %arg0, %arg0 overflow<nsw> : i32
// CHECK-NEXT: %1 = llvm.getelementptr inbounds %arg1[%0] : (!llvm.ptr, i32) -> !llvm.ptr, i8
// CHECK-NEXT: llvm.call @v(%arg0) vararg(!llvm.func<void (i32, ...)>) : (i32) -> ()
// CHECK-NEXT: llvm.intr.assume %arg2 : i1
// CHECK-NEXT: llvm.intr.lifetime.end %arg1 : !llvm.ptr
// CHECK-NEXT: %2 = llvm.intr.stepvector : vector<4xi32>
// CHECK-NEXT: llvm.return
// CHECK-NEXT: }

// -----

// As MLIR 16 lowered a task.
// CHECK-LABEL: @coroutine
llvm.func @coroutine(%align: i32, %null: !llvm.ptr<i8>, %no: i1, %v: vector<2xf32>, %w: vector<4xf32>, %x: f32) {
  // CHECK: llvm.intr.coro.id {{.*}} : (i32, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> !llvm.token
  %id = llvm.intr.coro.id %align, %null, %null, %null : !llvm.token
  // CHECK: %[[HANDLE:.*]] = llvm.intr.coro.begin {{.*}} : (!llvm.token, !llvm.ptr) -> !llvm.ptr
  %handle = llvm.intr.coro.begin %id, %null : !llvm.ptr<i8>
  // CHECK: llvm.intr.coro.resume %[[HANDLE]] : !llvm.ptr
  llvm.intr.coro.resume %handle
  // CHECK: llvm.intr.coro.end {{.*}} : (!llvm.ptr, i1, !llvm.token) -> i1
  %ended = llvm.intr.coro.end %handle, %no : i1
  // CHECK: llvm.intr.vector.insert %arg3, %arg4[0] : vector<2xf32> into vector<4xf32>
  %both = "llvm.intr.vector.insert"(%v, %w) {pos = 0 : i64} : (vector<2xf32>, vector<4xf32>) -> vector<4xf32>
  // CHECK: <{fastmathFlags = #llvm.fastmath<reassoc>}> :
  %sum = "llvm.intr.vector.reduce.fadd"(%x, %w) {reassoc = true} : (f32, vector<4xf32>) -> f32
  // CHECK: llvm.cond_br %arg2 weights([9, 1]), ^bb1(%arg0 : i32), ^bb2
  llvm.cond_br %no weights(dense<[9, 1]> : vector<2xi32>), ^often(%align : i32), ^seldom
^often(%n: i32):
  llvm.return
^seldom:
  llvm.return
}

// -----

// As MLIR 15 wrote positions.
// CHECK-LABEL: @positions
llvm.func @positions(%pair: !llvm.struct<(f32, i1)>, %v: vector<2xf32>, %p: !llvm.ptr) {
  // CHECK: %[[X:.*]] = llvm.extractvalue %arg0[0]
  %x = llvm.extractvalue %pair[0 : index] : !llvm.struct<(f32, i1)>
  // CHECK: llvm.insertvalue %[[X]], %arg0[0]
  %same = llvm.insertvalue %x, %pair[0 : i32] : !llvm.struct<(f32, i1)>
  // CHECK: llvm.extractvalue %arg0[1]
  %flag = "llvm.extractvalue"(%pair) {position = [1]} : (!llvm.struct<(f32, i1)>) -> i1
  // CHECK: llvm.shufflevector %arg1, %arg1 [3, 0, -1] : vector<2xf32>
  %mixed = llvm.shufflevector %v, %v [3 : i32, 0 : i32, -1 : i32] : vector<2xf32>, vector<2xf32>
  // CHECK: llvm.getelementptr %arg2[2] : (!llvm.ptr) -> !llvm.ptr, i8
  %next = "llvm.getelementptr"(%p) {elem_type = i8, structIndices = dense<2> : tensor<1xi32>} : (!llvm.ptr) -> !llvm.ptr
  llvm.return
}
