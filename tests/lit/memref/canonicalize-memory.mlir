// RUN: pyasyncopt %s -allow-unregistered-dialect -canonicalize | FileCheck %s

// CHECK-LABEL: @constant_sizes(
// CHECK-NEXT: %c-1 = arith.constant -1 : index
// CHECK-NEXT: %alloc = memref.alloc(%arg0) {alignment = 8 : i64} : memref<?x3xf32>
// CHECK-NEXT: %cast = memref.cast %alloc : memref<?x3xf32> to memref<?x?xf32>
// CHECK-NEXT: %alloca = memref.alloca(%c-1) : memref<?xf32>
// CHECK-NEXT: return %cast, %alloca : memref<?x?xf32>, memref<?xf32>
func.func @constant_sizes(%n: index) -> (memref<?x?xf32>, memref<?xf32>) {
  %three = arith.constant 3 : index
  %negative = arith.constant -1 : index
  %0 = memref.alloc(%n, %three) {alignment = 8 : i64, tag} : memref<?x?xf32>
  %1 = memref.alloca(%negative) : memref<?xf32>
  return %0, %1 : memref<?x?xf32>, memref<?xf32>
}

// CHECK-LABEL: @unread_allocations(
// CHECK-NEXT: %alloca = memref.alloca() : memref<f32>
// CHECK-NEXT: memref.store %alloca, %arg2[] : memref<memref<f32>>
// CHECK-NEXT: return
func.func @unread_allocations(%x: f32, %m: memref<2xf32>, %slot: memref<memref<f32>>) {
  %0 = memref.alloc() : memref<f32>
  memref.store %x, %0[] : memref<f32>
  memref.dealloc %0 : memref<f32>
  %1 = memref.realloc %m : memref<2xf32> to memref<4xf32>
  memref.dealloc %1 : memref<4xf32>
  %escapes = memref.alloca() : memref<f32>
  memref.store %escapes, %slot[] : memref<memref<f32>>
  return
}

// CHECK-LABEL: @scopes(
// CHECK-NEXT: %0 = arith.addi %arg0, %arg0 : index
// CHECK-NEXT: memref.alloca_scope {
// CHECK-NEXT: "test.may_allocate"() : () -> ()
// CHECK-NEXT: }
// CHECK-NEXT: %alloca = memref.alloca() : memref<f32>
// CHECK-NEXT: "test.use"(%alloca) : (memref<f32>) -> ()
// CHECK-NEXT: return %0 : index
func.func @scopes(%n: index) -> index {
  %0 = memref.alloca_scope -> index {
    %sum = arith.addi %n, %n : index
    memref.alloca_scope.return %sum : index
  }
  memref.alloca_scope {
    "test.may_allocate"() : () -> ()
  }
  memref.alloca_scope {
    %last = memref.alloca() : memref<f32>
    "test.use"(%last) : (memref<f32>) -> ()
  }
  return %0 : index
}

// CHECK-LABEL: @hoisting(
// CHECK-NEXT: %alloca = memref.alloca(%arg0) : memref<?xf32>
// CHECK-NEXT: scf.if %arg1 {
// CHECK-NEXT: %0 = "test.size"() : () -> index
// CHECK-NEXT: "test.before"() : () -> ()
// CHECK-NEXT: memref.alloca_scope {
// CHECK-NEXT: %alloca_0 = memref.alloca(%0) : memref<?xf32>
// CHECK-NEXT: "test.use"(%alloca, %alloca_0) : (memref<?xf32>, memref<?xf32>) -> ()
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @hoisting(%n: index, %c: i1) {
  scf.if %c {
    %size = "test.size"() : () -> index
    scf.if %c {
      "test.before"() : () -> ()
      memref.alloca_scope {
        %outer = memref.alloca(%n) : memref<?xf32>
        %inner = memref.alloca(%size) : memref<?xf32>
        "test.use"(%outer, %inner) : (memref<?xf32>, memref<?xf32>) -> ()
      }
    }
  }
  return
}

// CHECK-LABEL: @no_hoisting_past_later_ops(
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT: memref.alloca_scope {
// CHECK-NEXT: %alloca = memref.alloca() : memref<f32>
// CHECK-NEXT: "test.use"(%alloca) : (memref<f32>) -> ()
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: "test.after"() : () -> ()
// CHECK-NEXT: return
func.func @no_hoisting_past_later_ops(%c: i1) {
  scf.if %c {
    memref.alloca_scope {
      %0 = memref.alloca() : memref<f32>
      "test.use"(%0) : (memref<f32>) -> ()
    }
  }
  "test.after"() : () -> ()
  return
}

// CHECK-LABEL: @accesses_through_casts(
// CHECK-NEXT: %cast = memref.cast %arg0 : memref<4xf32> to memref<?xf32>
// CHECK-NEXT: %0 = memref.load %arg0[%arg1] : memref<4xf32>
// CHECK-NEXT: memref.store %0, %arg0[%arg1] : memref<4xf32>
// CHECK-NEXT: memref.store %cast, %arg2[] : memref<memref<?xf32>>
// CHECK-NEXT: %1 = memref.atomic_rmw addf %0, %arg0[%arg1] : (f32, memref<4xf32>) -> f32
// CHECK-NEXT: memref.prefetch %arg0[%arg1], read, locality<1>, data : memref<4xf32>
// CHECK-NEXT: memref.dma_start %arg0[%arg1], %arg0[%arg1], %arg1, %arg0[%arg1] : memref<4xf32>, memref<4xf32>, memref<4xf32>
// CHECK-NEXT: memref.dma_wait %arg0[%arg1], %arg1 : memref<4xf32>
// CHECK-NEXT: memref.dealloc %arg0 : memref<4xf32>
// CHECK-NEXT: return
func.func @accesses_through_casts(%m: memref<4xf32>, %i: index, %slot: memref<memref<?xf32>>) {
  %0 = memref.cast %m : memref<4xf32> to memref<?xf32>
  %x = memref.load %0[%i] : memref<?xf32>
  memref.store %x, %0[%i] : memref<?xf32>
  memref.store %0, %slot[] : memref<memref<?xf32>>
  %y = memref.atomic_rmw addf %x, %0[%i] : (f32, memref<?xf32>) -> f32
  memref.prefetch %0[%i], read, locality<1>, data : memref<?xf32>
  memref.dma_start %0[%i], %0[%i], %i, %0[%i] : memref<?xf32>, memref<?xf32>, memref<?xf32>
  memref.dma_wait %0[%i], %i : memref<?xf32>
  memref.dealloc %0 : memref<?xf32>
  return
}

// CHECK-LABEL: @copies(
// CHECK-NEXT: %cast = memref.cast %arg1 : memref<?xf32> to memref<4xf32>
// CHECK-NEXT: memref.copy %arg0, %cast : memref<4xf32> to memref<4xf32>
// CHECK-NEXT: %cast_0 = memref.cast %arg0 : memref<4xf32> to memref<*xf32>
// CHECK-NEXT: memref.copy %cast_0, %arg3 : memref<*xf32> to memref<*xf32>
// CHECK-NEXT: return
func.func @copies(%m: memref<4xf32>, %d: memref<?xf32>, %empty: memref<0xf32>, %any: memref<*xf32>) {
  memref.copy %m, %m : memref<4xf32> to memref<4xf32>
  memref.copy %d, %empty : memref<?xf32> to memref<0xf32>
  %vaguer = memref.cast %m : memref<4xf32> to memref<?xf32>
  %sharper = memref.cast %d : memref<?xf32> to memref<4xf32>
  memref.copy %vaguer, %sharper : memref<?xf32> to memref<4xf32>
  %unranked = memref.cast %m : memref<4xf32> to memref<*xf32>
  memref.copy %unranked, %any : memref<*xf32> to memref<*xf32>
  return
}

// CHECK-LABEL: @cast_chains(
// CHECK-NEXT: %memspacecast = memref.memory_space_cast %arg0 : memref<4xf32> to memref<4xf32, 2>
// CHECK-NEXT: %assume_align = memref.assume_alignment %arg0, 8 : memref<4xf32>
// CHECK-NEXT: %assume_align_0 = memref.assume_alignment %assume_align, 16 : memref<4xf32>
// CHECK-NEXT: return %arg0, %memspacecast, %arg0, %assume_align_0 : memref<4xf32>, memref<4xf32, 2>, memref<4xf32>, memref<4xf32>
func.func @cast_chains(%m: memref<4xf32>) -> (memref<4xf32>, memref<4xf32, 2>, memref<4xf32>, memref<4xf32>) {
  %0 = memref.cast %m : memref<4xf32> to memref<*xf32>
  %1 = memref.cast %0 : memref<*xf32> to memref<4xf32>
  %2 = memref.memory_space_cast %m : memref<4xf32> to memref<4xf32, 1>
  %3 = memref.memory_space_cast %2 : memref<4xf32, 1> to memref<4xf32, 2>
  %4 = memref.memory_space_cast %2 : memref<4xf32, 1> to memref<4xf32>
  %5 = memref.assume_alignment %m, 8 : memref<4xf32>
  %6 = memref.assume_alignment %5, 8 : memref<4xf32>
  %7 = memref.assume_alignment %6, 16 : memref<4xf32>
  return %1, %3, %4, %7 : memref<4xf32>, memref<4xf32, 2>, memref<4xf32>, memref<4xf32>
}
