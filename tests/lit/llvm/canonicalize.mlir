// RUN: pyasyncopt %s -canonicalize -cse | FileCheck %s

llvm.mlir.global @g() : i32
llvm.func @use(...)

llvm.func @integers(%x: i32, %v: vector<2xi32>) {
  %one = llvm.mlir.constant(1 : index) : i32
  %four = llvm.mlir.constant(4 : i32) : i32
  %wide = llvm.mlir.constant(32 : i32) : i32
  %minus = llvm.mlir.constant(-1 : i32) : i32
  %0 = llvm.or %four, %wide : i32
  %1 = llvm.shl %four, %four : i32
  %2 = llvm.shl %four, %wide : i32
  %3 = llvm.zext %minus : i32 to i64
  %4 = llvm.add %one, %x : i32
  %5 = llvm.icmp "ne" %x, %x : i32
  %6 = llvm.icmp "eq" %v, %v : vector<2xi32>
  llvm.call @use(%0, %1, %2, %3, %4, %5, %6) vararg(!llvm.func<void (...)>) : (i32, i32, i32, i64, i32, i1, vector<2xi1>) -> ()
  llvm.return
}

llvm.func @pointers(%p: !llvm.ptr, %n: i64) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %two = llvm.mlir.constant(2 : index) : i64
  %far = llvm.mlir.constant(1073741824 : i64) : i64
  %0 = llvm.getelementptr %p[%zero] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  %1 = llvm.getelementptr inbounds %p[%far, %two] : (!llvm.ptr, i64, i64) -> !llvm.ptr, !llvm.array<4 x i8>
  %2 = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<1>
  %3 = llvm.addrspacecast %2 : !llvm.ptr<1> to !llvm.ptr
  %4 = llvm.bitcast %n : i64 to f64
  %5 = llvm.bitcast %4 : f64 to vector<2xf32>
  %slot = llvm.alloca %two x i8 : (i64) -> !llvm.ptr
  %null = llvm.mlir.zero : !llvm.ptr
  %6 = llvm.icmp "eq" %null, %slot : !llvm.ptr
  %7 = llvm.mlir.addressof @g : !llvm.ptr
  %8 = llvm.mlir.addressof @g : !llvm.ptr
  %9 = llvm.dso_local_equivalent @use : !llvm.ptr
  %10 = llvm.mlir.addressof @use : !llvm.ptr
  llvm.call @use(%0, %1, %3, %5, %6, %7, %8, %9, %10) vararg(!llvm.func<void (...)>) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, vector<2xf32>, i1, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> ()
  llvm.return
}

!pair = !llvm.array<2 x i32>
!nest = !llvm.struct<(i32, array<2 x i32>)>
llvm.func @aggregates(%s: !nest, %x: i32, %a: !pair, %v: vector<1xi32>) {
  %0 = llvm.insertvalue %x, %s[0] : !nest
  %1 = llvm.insertvalue %a, %0[1] : !nest
  %2 = llvm.insertvalue %x, %1[1, 0] : !nest
  %past = llvm.extractvalue %2[0] : !nest
  %inside = llvm.extractvalue %2[1, 1] : !nest
  %whole = llvm.extractvalue %2[1] : !nest
  %outer = llvm.extractvalue %s[1] : !nest
  %inner = llvm.extractvalue %outer[1] : !pair
  %undef = llvm.mlir.undef : !nest
  %poison = llvm.mlir.poison : !nest
  %zero = llvm.mlir.zero : !nest
  %dense = llvm.mlir.constant(dense<[5, 6]> : tensor<2xi32>) : !pair
  %list = llvm.mlir.constant([1 : i32, 2.0 : f32]) : !llvm.struct<(i32, f32)>
  %3 = llvm.extractvalue %undef[0] : !nest
  %4 = llvm.extractvalue %poison[1, 0] : !nest
  %5 = llvm.extractvalue %zero[1] : !nest
  %6 = llvm.extractvalue %dense[1] : !pair
  %7 = llvm.extractvalue %list[1] : !llvm.struct<(i32, f32)>
  %8 = llvm.shufflevector %v, %v [0] : vector<1xi32>
  llvm.call @use(%past, %inside, %whole, %inner, %3, %4, %5, %6, %7, %8) vararg(!llvm.func<void (...)>) : (i32, i32, !pair, i32, i32, i32, !pair, i32, f32, vector<1xi32>) -> ()
  llvm.return
}

llvm.func @effects(%p: !llvm.ptr, %n: i32) {
  %0 = llvm.load %p : !llvm.ptr -> i32
  %1 = llvm.load volatile %p : !llvm.ptr -> i8
  %2 = llvm.load %p atomic unordered {alignment = 2} : !llvm.ptr -> i16
  %3 = llvm.load %p atomic monotonic {alignment = 8} : !llvm.ptr -> i64
  %4 = llvm.alloca %n x i32 : (i32) -> !llvm.ptr
  %5 = llvm.inline_asm "pure", "=r" : () -> i32
  %6 = llvm.inline_asm has_side_effects "kept", "=r" : () -> i32
  %7 = llvm.sdiv %n, %n : i32
  llvm.return
}

llvm.func @loads(%p: !llvm.ptr) {
  %0 = llvm.load %p : !llvm.ptr -> i32
  %1 = llvm.load %p : !llvm.ptr -> i32
  %2 = llvm.load volatile %p : !llvm.ptr -> i32
  %3 = llvm.load %p : !llvm.ptr -> i32
  llvm.call @use(%0, %1, %2, %3) vararg(!llvm.func<void (...)>) : (i32, i32, i32, i32) -> ()
  llvm.return
}
// CHECK:      llvm.mlir.global external @g() {addr_space = 0 : i32} : i32
// CHECK-NEXT: llvm.func @use(...)
// CHECK-NEXT: llvm.func @integers(%arg0: i32, %arg1: vector<2xi32>) {
// CHECK-NEXT: %0 = llvm.mlir.constant(dense<true> : vector<2xi1>) : vector<2xi1>
// CHECK-NEXT: %1 = llvm.mlir.constant(false) : i1
// CHECK-NEXT: %2 = llvm.mlir.constant(4294967295 : i64) : i64
// CHECK-NEXT: %3 = llvm.mlir.constant(1 : index) : i32
// CHECK-NEXT: %4 = llvm.mlir.constant(4 : i32) : i32
// CHECK-NEXT: %5 = llvm.mlir.constant(32 : i32) : i32
// CHECK-NEXT: %6 = llvm.mlir.constant(36 : i32) : i32
// CHECK-NEXT: %7 = llvm.mlir.constant(64 : i32) : i32
// CHECK-NEXT: %8 = llvm.shl %4, %5 : i32
// CHECK-NEXT: %9 = llvm.add %arg0, %3 : i32
// CHECK-NEXT: llvm.call @use(%6, %7, %8, %2, %9, %1, %0) vararg(!llvm.func<void (...)>) : (i32, i32, i32, i64, i32, i1, vector<2xi1>) -> ()
// CHECK-NEXT: llvm.return
// CHECK-NEXT: }
// CHECK-NEXT: llvm.func @pointers(%arg0: !llvm.ptr, %arg1: i64) {
// CHECK-NEXT: %0 = llvm.mlir.constant(false) : i1
// CHECK-NEXT: %1 = llvm.mlir.addressof @use : !llvm.ptr
// CHECK-NEXT: %2 = llvm.dso_local_equivalent @use : !llvm.ptr
// CHECK-NEXT: %3 = llvm.mlir.addressof @g : !llvm.ptr
// CHECK-NEXT: %4 = llvm.mlir.constant(1073741824 : i64) : i64
// CHECK-NEXT: %5 = llvm.getelementptr inbounds %arg0[%4, 2] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
// CHECK-NEXT: %6 = llvm.bitcast %arg1 : i64 to vector<2xf32>
// CHECK-NEXT: llvm.call @use(%arg0, %5, %arg0, %6, %0, %3, %3, %2, %1) vararg(!llvm.func<void (...)>) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, vector<2xf32>, i1, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> ()
// CHECK-NEXT: llvm.return
// CHECK-NEXT: }
// CHECK-NEXT: llvm.func @aggregates(%arg0: !llvm.struct<(i32, array<2 x i32>)>, %arg1: i32, %arg2: !llvm.array<2 x i32>, %arg3: vector<1xi32>) {
// CHECK-NEXT: %0 = llvm.mlir.constant(2.000000e+00 : f32) : f32
// CHECK-NEXT: %1 = llvm.mlir.constant(6 : i32) : i32
// CHECK-NEXT: %2 = llvm.mlir.zero : !llvm.array<2 x i32>
// CHECK-NEXT: %3 = llvm.mlir.poison : i32
// CHECK-NEXT: %4 = llvm.mlir.undef : i32
// CHECK-NEXT: %5 = llvm.insertvalue %arg1, %arg0[0] : !llvm.struct<(i32, array<2 x i32>)>
// CHECK-NEXT: %6 = llvm.insertvalue %arg2, %5[1] : !llvm.struct<(i32, array<2 x i32>)>
// CHECK-NEXT: %7 = llvm.insertvalue %arg1, %6[1, 0] : !llvm.struct<(i32, array<2 x i32>)>
// CHECK-NEXT: %8 = llvm.extractvalue %6[1, 1] : !llvm.struct<(i32, array<2 x i32>)>
// CHECK-NEXT: %9 = llvm.extractvalue %7[1] : !llvm.struct<(i32, array<2 x i32>)>
// CHECK-NEXT: %10 = llvm.extractvalue %arg0[1, 1] : !llvm.struct<(i32, array<2 x i32>)>
// CHECK-NEXT: llvm.call @use(%arg1, %8, %9, %10, %4, %3, %2, %1, %0, %arg3) vararg(!llvm.func<void (...)>) : (i32, i32, !llvm.array<2 x i32>, i32, i32, i32, !llvm.array<2 x i32>, i32, f32, vector<1xi32>) -> ()
// CHECK-NEXT: llvm.return
// CHECK-NEXT: }
// CHECK-NEXT: llvm.func @effects(%arg0: !llvm.ptr, %arg1: i32) {
// CHECK-NEXT: %0 = llvm.load volatile %arg0 : !llvm.ptr -> i8
// CHECK-NEXT: %1 = llvm.load %arg0 atomic monotonic {alignment = 8 : i64} : !llvm.ptr -> i64
// CHECK-NEXT: %2 = llvm.inline_asm has_side_effects "kept", "=r"  : () -> i32
// CHECK-NEXT: llvm.return
// CHECK-NEXT: }
// CHECK-NEXT: llvm.func @loads(%arg0: !llvm.ptr) {
// CHECK-NEXT: %0 = llvm.load %arg0 : !llvm.ptr -> i32
// CHECK-NEXT: %1 = llvm.load volatile %arg0 : !llvm.ptr -> i32
// CHECK-NEXT: %2 = llvm.load %arg0 : !llvm.ptr -> i32
// CHECK-NEXT: llvm.call @use(%0, %0, %1, %2) vararg(!llvm.func<void (...)>) : (i32, i32, i32, i32) -> ()
// CHECK-NEXT: llvm.return
// CHECK-NEXT: }
