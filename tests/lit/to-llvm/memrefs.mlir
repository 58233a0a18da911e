// RUN: pyasyncopt %s -finalize-memref-to-llvm | FileCheck %s
// RUN: pyasyncopt %s -finalize-memref-to-llvm='use-aligned-alloc use-generic-functions' | FileCheck %s --check-prefix=OWN

// CHECK: llvm.mlir.global private constant @table(dense<[1, 2]> : tensor<2xi8>) {addr_space = 0 : i32} : !llvm.array<2 x i8>
memref.global "private" constant @table : memref<2xi8> = dense<[1, 2]>

// CHECK-LABEL: func @heap
// CHECK: %[[ALLOCATED:.*]] = llvm.call @malloc
// CHECK: llvm.urem
// CHECK: %[[ALIGNED:.*]] = llvm.inttoptr
// CHECK: llvm.insertvalue %[[ALLOCATED]], %{{.*}}[0]
// CHECK: llvm.insertvalue %[[ALIGNED]], %{{.*}}[1]
// CHECK: llvm.call @free
// OWN: llvm.call @_mlir_memref_to_llvm_aligned_alloc
// OWN: llvm.call @_mlir_memref_to_llvm_free
func.func @heap(%n: index) {
  %m = memref.alloc(%n) {alignment = 32} : memref<?x3xf32>
  memref.dealloc %m : memref<?x3xf32>
  return
}

// CHECK-LABEL: func @accesses
// CHECK: llvm.mul %{{.*}} overflow<nsw, nuw>
// CHECK: %[[FORWARDS:.*]] = llvm.getelementptr inbounds|nuw
// CHECK: llvm.load %[[FORWARDS]] {nontemporal}
// CHECK-NOT: nuw
// CHECK: llvm.store
func.func @accesses(%m: memref<?x3xf32>, %backwards: memref<4xf32, strided<[-1], offset: 3>>, %i: index) {
  %x = memref.load %m[%i, %i] {nontemporal = true} : memref<?x3xf32>
  memref.store %x, %backwards[%i] : memref<4xf32, strided<[-1], offset: 3>>
  return
}

// CHECK-LABEL: func @copies
// CHECK: llvm.intr.memcpy
// CHECK: llvm.intr.stacksave
// CHECK: llvm.call @memrefCopy
// CHECK: llvm.intr.stackrestore
func.func @copies(%a: memref<4xf32>, %b: memref<4xf32>, %gaps: memref<4xf32, strided<[2]>>) {
  memref.copy %a, %b : memref<4xf32> to memref<4xf32>
  memref.copy %a, %gaps : memref<4xf32> to memref<4xf32, strided<[2]>>
  return
}

// CHECK-LABEL: func @atomics
// CHECK: llvm.atomicrmw fadd {{.*}} acq_rel
// CHECK: ^[[RETRY:.*]](%[[OLD:.*]]: f32):
// CHECK: arith.mulf %[[OLD]], %arg1
// CHECK: llvm.cmpxchg {{.*}} : !llvm.ptr, i32
// CHECK: llvm.cond_br %{{.*}}, ^{{.*}}, ^[[RETRY]](
func.func @atomics(%m: memref<f32>, %x: f32) {
  %0 = memref.atomic_rmw addf %x, %m[] : (f32, memref<f32>) -> f32
  %1 = memref.atomic_rmw mulf %x, %m[] : (f32, memref<f32>) -> f32
  return
}

// CHECK-LABEL: func @narrow_sizes
// CHECK: %[[SIZE:.*]] = llvm.load %{{.*}} : !llvm.ptr -> i32
// CHECK: llvm.sext %[[SIZE]] : i32 to i64
func.func @narrow_sizes(%m: memref<?xf32>, %shape: memref<?xi32>) -> memref<*xf32> {
  %0 = memref.reshape %m(%shape) : (memref<?xf32>, memref<?xi32>) -> memref<*xf32>
  return %0 : memref<*xf32>
}

// CHECK-LABEL: func @scope_in_a_loop
// CHECK: scf.for
// CHECK-NEXT: %[[SAVED:.*]] = llvm.intr.stacksave
// CHECK: llvm.alloca
// CHECK: llvm.intr.stackrestore %[[SAVED]]
func.func @scope_in_a_loop(%n: index) {
  scf.for %i = %n to %n step %n {
    memref.alloca_scope {
      %m = memref.alloca() : memref<f32>
    }
  }
  return
}
