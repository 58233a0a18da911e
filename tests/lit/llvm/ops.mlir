// RUN: pyasyncopt %s -split-input-file | pyasyncopt -split-input-file | FileCheck %s
// RUN: pyasyncopt %s -split-input-file -mlir-print-op-generic | pyasyncopt -split-input-file | FileCheck %s

// The common ops.
llvm.func @v(i32, ...) -> i32
llvm.func @f(%a: i32, %p: !llvm.ptr, %f: f32) -> i32 {
 %0 = llvm.add %a, %a : i32
 %1 = llvm.add %a, %a overflow<nsw, nuw> : i32
 %2 = llvm.getelementptr inbounds|nuw %p[%a, 1] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i32, i32)>
 %3 = llvm.getelementptr %p[1] : (!llvm.ptr) -> !llvm.ptr, i32
 %31 = llvm.getelementptr nusw|nuw %p[1] : (!llvm.ptr) -> !llvm.ptr, i32
 %4 = llvm.load %p : !llvm.ptr -> i32
 %5 = llvm.fadd %f, %f {fastmathFlags = #llvm.fastmath<nnan,ninf>} : f32
 %6 = llvm.call @v(%a) vararg(!llvm.func<i32 (i32, ...)>) : (i32) -> i32
 %7 = llvm.call fastcc tail %p(%a) ["a"(%a, %a : i32, i32), "b"()] : !llvm.ptr, (i32 {llvm.x}) -> (i32 {llvm.y})
 %8 = llvm.alloca inalloca %a x i32 {alignment = 0} : (i32) -> !llvm.ptr
 %9 = llvm.fcmp "oeq" %f, %f : f32
 %s = llvm.mlir.undef : !llvm.struct<(i32, array<2 x ptr<1>>, vector<2x!llvm.ptr>)>
 %e = llvm.extractvalue %s[0] {a} : !llvm.struct<(i32, array<2 x ptr<1>>, vector<2x!llvm.ptr>)>
 llvm.inline_asm has_side_effects tail_call_kind = <tail> asm_dialect = intel "a", "b" %a : (i32) -> ()
 llvm.inline_asm asm_dialect = att "a", "b" : () -> ()
 llvm.intr.ubsantrap <{failureKind = 1 : i8}>
 %t = llvm.mlir.constant(true) : i1
 llvm.intr.assume %t : i1
 llvm.intr.assume %t [] : i1
 llvm.switch %a : i32, ^a [-1: ^b(%a : i32), 2: ^a]
^a:
 llvm.switch %a : i32, ^c []
^c:
 llvm.indirectbr %p : !llvm.ptr, [^a, ^b(%a : i32)]
^b(%x: i32):
 llvm.return %0 : i32
}
llvm.mlir.global @g(1 : i32) : i32
llvm.mlir.global private hidden thread_local unnamed_addr constant @s("a") comdat(@c::@a)
llvm.comdat @c { llvm.comdat_selector @a any }
llvm.mlir.alias external @al : i32 {
 %0 = llvm.mlir.addressof @g : !llvm.ptr
 llvm.return %0 : !llvm.ptr
}
llvm.func internal hidden unnamed_addr fastcc @x() vscale_range(1,2) comdat(@c::@a) attributes {sym_visibility="private", frame_pointer = #llvm.framePointerKind<"non-leaf">} { llvm.return }
// CHECK:      llvm.func @v(i32, ...) -> i32
// CHECK-NEXT: llvm.func @f(%arg0: i32, %arg1: !llvm.ptr, %arg2: f32) -> i32 {
// CHECK-NEXT: %0 = llvm.add %arg0, %arg0 : i32
// CHECK-NEXT: %1 = llvm.add %arg0, %arg0 overflow<nsw, nuw> : i32
// CHECK-NEXT: %2 = llvm.getelementptr inbounds|nuw %arg1[%arg0, 1] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i32, i32)>
// CHECK-NEXT: %3 = llvm.getelementptr %arg1[1] : (!llvm.ptr) -> !llvm.ptr, i32
// CHECK-NEXT: %4 = llvm.getelementptr nusw|nuw %arg1[1] : (!llvm.ptr) -> !llvm.ptr, i32
// CHECK-NEXT: %5 = llvm.load %arg1 : !llvm.ptr -> i32
// CHECK-NEXT: %6 = llvm.fadd %arg2, %arg2 {fastmathFlags = #llvm.fastmath<nnan, ninf>} : f32
// CHECK-NEXT: %7 = llvm.call @v(%arg0) vararg(!llvm.func<i32 (i32, ...)>) : (i32) -> i32
// CHECK-NEXT: %8 = llvm.call fastcc tail %arg1(%arg0) ["a"(%arg0, %arg0 : i32, i32), "b"()] : !llvm.ptr, (i32 {llvm.x}) -> (i32 {llvm.y})
// CHECK-NEXT: %9 = llvm.alloca inalloca %arg0 x i32 : (i32) -> !llvm.ptr
// CHECK-NEXT: %10 = llvm.fcmp "oeq" %arg2, %arg2 : f32
// CHECK-NEXT: %11 = llvm.mlir.undef : !llvm.struct<(i32, array<2 x ptr<1>>, vector<2x!llvm.ptr>)>
// CHECK-NEXT: %12 = llvm.extractvalue %11[0] {a} : !llvm.struct<(i32, array<2 x ptr<1>>, vector<2x!llvm.ptr>)>
// CHECK-NEXT: llvm.inline_asm has_side_effects tail_call_kind = <tail> asm_dialect = intel "a", "b" %arg0 : (i32) -> ()
// CHECK-NEXT: llvm.inline_asm asm_dialect = att "a", "b"  : () -> ()
// CHECK-NEXT: llvm.intr.ubsantrap <{failureKind = 1 : i8}>
// CHECK-NEXT: %13 = llvm.mlir.constant(true) : i1
// CHECK-NEXT: llvm.intr.assume %13 : i1
// CHECK-NEXT: llvm.intr.assume %13 : i1
// CHECK-NEXT: llvm.switch %arg0 : i32, ^bb1 [
// CHECK-NEXT: -1: ^bb3(%arg0 : i32),
// CHECK-NEXT: 2: ^bb1
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: llvm.switch %arg0 : i32, ^bb2 [
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: llvm.indirectbr %arg1 : !llvm.ptr, [
// CHECK-NEXT: ^bb1,
// CHECK-NEXT: ^bb3(%arg0 : i32)
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb3(%14: i32):
// CHECK-NEXT: llvm.return %0 : i32
// CHECK-NEXT: }
// CHECK-NEXT: llvm.mlir.global external @g(1 : i32) {addr_space = 0 : i32} : i32
// CHECK-NEXT: llvm.mlir.global private hidden thread_local unnamed_addr constant @s("a") comdat(@c::@a) {addr_space = 0 : i32}
// CHECK-NEXT: llvm.comdat @c {
// CHECK-NEXT: llvm.comdat_selector @a any
// CHECK-NEXT: }
// CHECK-NEXT: llvm.mlir.alias external @al : i32 {
// CHECK-NEXT: %0 = llvm.mlir.addressof @g : !llvm.ptr
// CHECK-NEXT: llvm.return %0 : !llvm.ptr
// CHECK-NEXT: }
// CHECK-NEXT: llvm.func internal hidden unnamed_addr fastcc @x() vscale_range(1, 2) comdat(@c::@a) attributes {frame_pointer = #llvm.framePointerKind<"non-leaf">, sym_visibility = "private"} {
// CHECK-NEXT: llvm.return
// CHECK-NEXT: }

// -----

// Exceptions, flags and intrinsics.
llvm.func @personality(...) -> i32
llvm.func @g(i32) -> i32
llvm.func @resolver() -> !llvm.ptr {
  %0 = llvm.mlir.addressof @g : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.mlir.ifunc internal hidden local_unnamed_addr @picked : !llvm.func<i32 (i32)>, !llvm.ptr @resolver {dso_local}
llvm.mlir.ifunc @plain : !llvm.func<i32 (i32)>, !llvm.ptr @resolver
llvm.mlir.global_ctors ctors = [@resolver], priorities = [1 : i32], data = [#llvm.zero]
llvm.func @f(%a: i32, %p: !llvm.ptr, %c: i1, %x: f32, %v: vector<4xf32>, %m: vector<4xi1>, %ps: vector<4x!llvm.ptr>) attributes {personality = @personality} {
  %null = llvm.mlir.zero : !llvm.ptr
  %none = llvm.mlir.undef : !llvm.array<1 x ptr>
  %0 = llvm.invoke fastcc @g(%a) to ^a(%a : i32) unwind ^b ["t"(%a : i32)] {branch_weights = array<i32: 1, 2>} : (i32 {llvm.noundef}) -> i32
^a(%i: i32):
  llvm.blocktag <id = 3>
  %1 = llvm.blockaddress <function = @f, tag = <id = 3>> : !llvm.ptr
  %2 = llvm.dso_local_equivalent @g : !llvm.ptr
  %3 = llvm.call @picked(%a) {fastmathFlags = #llvm.fastmath<fast>, no_unwind} : (i32) -> i32
  %4 = llvm.call_intrinsic "llvm.sin"(%x) ["t"()] {fastmathFlags = #llvm.fastmath<afn>} : (f32) -> f32
  llvm.call_intrinsic "llvm.trap"() : () -> ()
  llvm.intr.assume %c ["align"(%p, %a : !llvm.ptr, i32)] : i1
  %5 = llvm.load volatile %p atomic syncscope("agent") acquire invariant invariant_group dereferenceable<bytes = 4, mayBeNull = true> {alignment = 8} : !llvm.ptr -> !llvm.ptr
  llvm.store volatile %a, %p atomic release invariant_group {alignment = 4, nontemporal} : i32, !llvm.ptr
  %6 = llvm.atomicrmw volatile fmax %p, %v syncscope("") seq_cst : !llvm.ptr, vector<4xf32>
  %7 = llvm.cmpxchg weak volatile %p, %a, %a acq_rel monotonic : !llvm.ptr, i32
  llvm.fence syncscope("agent") seq_cst
  %8 = llvm.inttoptr %a dereferenceable<bytes = 4> : i32 to !llvm.ptr
  %9 = llvm.trunc %a overflow<nuw> : i32 to i8
  %10 = llvm.zext nneg %a : i32 to i64
  %11 = llvm.or disjoint %a, %a : i32
  %12 = llvm.sdiv exact %a, %a : i32
  %13 = llvm.select %c, %x, %x {fastmathFlags = #llvm.fastmath<nnan>} : i1, f32
  %14 = llvm.va_arg %p : (!llvm.ptr) -> i32
  %15 = llvm.intr.masked.load %p, %m, %v {alignment = 4 : i32} : (!llvm.ptr, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
  %16 = llvm.intr.masked.gather %ps, %m {alignment = 4 : i32} : (vector<4x!llvm.ptr>, vector<4xi1>) -> vector<4xf32>
  llvm.intr.masked.scatter %v, %ps, %m {alignment = 4 : i32} : vector<4xf32>, vector<4xi1> into vector<4x!llvm.ptr>
  %17 = llvm.intr.matrix.column.major.load %p, <stride = %a> {isVolatile = false, rows = 2 : i32, columns = 2 : i32} : vector<4xf32> from !llvm.ptr stride i32
  %18 = llvm.intr.matrix.multiply %v, %v {lhs_rows = 2 : i32, lhs_columns = 2 : i32, rhs_columns = 2 : i32} : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  %19 = llvm.intr.experimental.constrained.fptrunc %x towardzero strict : f32 to f16
  %20 = llvm.intr.expect.with.probability %a, %a, 0.25 : i32
  %21 = llvm.intr.invariant.start 16, %p : !llvm.ptr
  llvm.intr.invariant.end %21, 16, %p : !llvm.ptr
  llvm.intr.vacopy %p to %p : !llvm.ptr, !llvm.ptr
  %22 = llvm.intr.vector.extract %v[2] : vector<2xf32> from vector<4xf32>
  %23 = llvm.shufflevector %v, %v [0, 5, -1] : vector<4xf32>
  %24 = llvm.intr.coro.id %a, %p, %p, %p : (i32, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> !llvm.token
  %25 = llvm.intr.coro.suspend %24, %c : i8
  %26 = llvm.mlir.none : !llvm.token
  %27 = llvm.getelementptr %ps[-1] : (vector<4x!llvm.ptr>) -> vector<4x!llvm.ptr>, f32
  %28 = llvm.icmp "ult" %ps, %ps {note} : vector<4x!llvm.ptr>
  %29 = llvm.intr.stacksave : !llvm.ptr<5>
  %30 = llvm.inline_asm is_align_stack operand_attrs = [{elementtype = i32}] "nop", "=r,r" %p : (!llvm.ptr) -> i32
  llvm.switch %c : i1, ^c [1: ^c] {branch_weights = array<i32: 1, 2>}
^c:
  llvm.indirectbr %p : !llvm.ptr, []
^b:
  %zero = llvm.landingpad cleanup (catch %null : !llvm.ptr) (filter %none : !llvm.array<1 x ptr>) : !llvm.struct<(ptr, i32)>
  llvm.resume %zero : !llvm.struct<(ptr, i32)>
}
// CHECK:      llvm.func @personality(...) -> i32
// CHECK-NEXT: llvm.func @g(i32) -> i32
// CHECK-NEXT: llvm.func @resolver() -> !llvm.ptr {
// CHECK-NEXT: %0 = llvm.mlir.addressof @g : !llvm.ptr
// CHECK-NEXT: llvm.return %0 : !llvm.ptr
// CHECK-NEXT: }
// CHECK-NEXT: llvm.mlir.ifunc internal hidden local_unnamed_addr @picked : !llvm.func<i32 (i32)>, !llvm.ptr @resolver {dso_local}
// CHECK-NEXT: llvm.mlir.ifunc external @plain : !llvm.func<i32 (i32)>, !llvm.ptr @resolver
// CHECK-NEXT: llvm.mlir.global_ctors ctors = [@resolver], priorities = [1 : i32], data = [#llvm.zero]
// CHECK-NEXT: llvm.func @f(%arg0: i32, %arg1: !llvm.ptr, %arg2: i1, %arg3: f32, %arg4: vector<4xf32>, %arg5: vector<4xi1>, %arg6: vector<4x!llvm.ptr>) attributes {personality = @personality} {
// CHECK-NEXT: %0 = llvm.mlir.zero : !llvm.ptr
// CHECK-NEXT: %1 = llvm.mlir.undef : !llvm.array<1 x ptr>
// CHECK-NEXT: %2 = llvm.invoke fastcc @g(%arg0) to ^bb1(%arg0 : i32) unwind ^bb3 ["t"(%arg0 : i32)] {branch_weights = array<i32: 1, 2>} : (i32 {llvm.noundef}) -> i32
// CHECK-NEXT: ^bb1(%3: i32):
// CHECK-NEXT: llvm.blocktag <id = 3>
// CHECK-NEXT: %4 = llvm.blockaddress <function = @f, tag = <id = 3>> : !llvm.ptr
// CHECK-NEXT: %5 = llvm.dso_local_equivalent @g : !llvm.ptr
// CHECK-NEXT: %6 = llvm.call @picked(%arg0) {fastmathFlags = #llvm.fastmath<fast>, no_unwind} : (i32) -> i32
// CHECK-NEXT: %7 = llvm.call_intrinsic "llvm.sin"(%arg3) ["t"()] {fastmathFlags = #llvm.fastmath<afn>} : (f32) -> f32
// CHECK-NEXT: llvm.call_intrinsic "llvm.trap"() : () -> ()
// CHECK-NEXT: llvm.intr.assume %arg2 ["align"(%arg1, %arg0 : !llvm.ptr, i32)] : i1
// CHECK-NEXT: %8 = llvm.load volatile %arg1 atomic syncscope("agent") acquire invariant invariant_group dereferenceable<bytes = 4, mayBeNull = true> {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
// CHECK-NEXT: llvm.store volatile %arg0, %arg1 atomic release invariant_group {alignment = 4 : i64, nontemporal} : i32, !llvm.ptr
// CHECK-NEXT: %9 = llvm.atomicrmw volatile fmax %arg1, %arg4 syncscope("") seq_cst : !llvm.ptr, vector<4xf32>
// CHECK-NEXT: %10 = llvm.cmpxchg weak volatile %arg1, %arg0, %arg0 acq_rel monotonic : !llvm.ptr, i32
// CHECK-NEXT: llvm.fence syncscope("agent") seq_cst
// CHECK-NEXT: %11 = llvm.inttoptr %arg0 dereferenceable<bytes = 4> : i32 to !llvm.ptr
// CHECK-NEXT: %12 = llvm.trunc %arg0 overflow<nuw> : i32 to i8
// CHECK-NEXT: %13 = llvm.zext nneg %arg0 : i32 to i64
// CHECK-NEXT: %14 = llvm.or disjoint %arg0, %arg0 : i32
// CHECK-NEXT: %15 = llvm.sdiv exact %arg0, %arg0 : i32
// CHECK-NEXT: %16 = llvm.select %arg2, %arg3, %arg3 {fastmathFlags = #llvm.fastmath<nnan>} : i1, f32
// CHECK-NEXT: %17 = llvm.va_arg %arg1 : (!llvm.ptr) -> i32
// CHECK-NEXT: %18 = llvm.intr.masked.load %arg1, %arg5, %arg4 {alignment = 4 : i32} : (!llvm.ptr, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
// CHECK-NEXT: %19 = llvm.intr.masked.gather %arg6, %arg5 {alignment = 4 : i32} : (vector<4x!llvm.ptr>, vector<4xi1>) -> vector<4xf32>
// CHECK-NEXT: llvm.intr.masked.scatter %arg4, %arg6, %arg5 {alignment = 4 : i32} : vector<4xf32>, vector<4xi1> into vector<4x!llvm.ptr>
// CHECK-NEXT: %20 = llvm.intr.matrix.column.major.load %arg1, <stride = %arg0> {columns = 2 : i32, isVolatile = false, rows = 2 : i32} : vector<4xf32> from !llvm.ptr stride i32
// CHECK-NEXT: %21 = llvm.intr.matrix.multiply %arg4, %arg4 {lhs_columns = 2 : i32, lhs_rows = 2 : i32, rhs_columns = 2 : i32} : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
// CHECK-NEXT: %22 = llvm.intr.experimental.constrained.fptrunc %arg3 towardzero strict : f32 to f16
// CHECK-NEXT: %23 = llvm.intr.expect.with.probability %arg0, %arg0, 2.500000e-01 : i32
// CHECK-NEXT: %24 = llvm.intr.invariant.start 16, %arg1 : !llvm.ptr
// CHECK-NEXT: llvm.intr.invariant.end %24, 16, %arg1 : !llvm.ptr
// CHECK-NEXT: llvm.intr.vacopy %arg1 to %arg1 : !llvm.ptr, !llvm.ptr
// CHECK-NEXT: %25 = llvm.intr.vector.extract %arg4[2] : vector<2xf32> from vector<4xf32>
// CHECK-NEXT: %26 = llvm.shufflevector %arg4, %arg4 [0, 5, -1] : vector<4xf32>
// CHECK-NEXT: %27 = llvm.intr.coro.id %arg0, %arg1, %arg1, %arg1 : (i32, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> !llvm.token
// CHECK-NEXT: %28 = llvm.intr.coro.suspend %27, %arg2 : i8
// CHECK-NEXT: %29 = llvm.mlir.none : !llvm.token
// CHECK-NEXT: %30 = llvm.getelementptr %arg6[-1] : (vector<4x!llvm.ptr>) -> vector<4x!llvm.ptr>, f32
// CHECK-NEXT: %31 = llvm.icmp "ult" %arg6, %arg6 {note} : vector<4x!llvm.ptr>
// CHECK-NEXT: %32 = llvm.intr.stacksave : !llvm.ptr<5>
// CHECK-NEXT: %33 = llvm.inline_asm is_align_stack operand_attrs = [{elementtype = i32}] "nop", "=r,r" %arg1 : (!llvm.ptr) -> i32
// CHECK-NEXT: llvm.switch %arg2 : i1, ^bb2 [
// CHECK-NEXT: -1: ^bb2
// CHECK-NEXT: ] {branch_weights = array<i32: 1, 2>}
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: llvm.indirectbr %arg1 : !llvm.ptr, []
// CHECK-NEXT: ^bb3:
// CHECK-NEXT: %34 = llvm.landingpad cleanup (catch %0 : !llvm.ptr) (filter %1 : !llvm.array<1 x ptr>) : !llvm.struct<(ptr, i32)>
// CHECK-NEXT: llvm.resume %34 : !llvm.struct<(ptr, i32)>
// CHECK-NEXT: }

// -----

// An op that the dialect does not have passes through.
// CHECK: "llvm.newer"() <{a}> : () -> ()
"llvm.newer"() <{a}> : () -> ()
