// RUN: pyasyncopt %s -split-input-file -async-insert-deps | FileCheck %s

// Each upload waits for the download two iterations back, and at first for its buffer's allocation.

// CHECK-LABEL: @double_buffer
// CHECK: %{{.*}}, %[[PING:.*]] = gpu.alloc async
// CHECK: %{{.*}}, %[[PONG:.*]] = gpu.alloc async
// CHECK: scf.for {{.*}}, %[[OLDER:arg[0-9]+]] = %[[PING]], %[[NEWER:arg[0-9]+]] = %[[PONG]])
// CHECK: %[[UP:.*]] = gpu.memcpy async [%[[OLDER]]] %
// CHECK: %[[DOWN:.*]] = gpu.memcpy async [%[[UP]]] %
// CHECK-NEXT: scf.yield %{{.*}}, %{{.*}}, %[[NEWER]], %[[DOWN]] :
// CHECK: gpu.dealloc async [%[[END:[0-9]+]]#2] %[[END]]#0
// CHECK-NEXT: gpu.dealloc async [%[[END]]#3] %[[END]]#1
!row = memref<4xf32, strided<[1], offset: ?>>
!stage = memref<4xf32>
func.func @double_buffer(%rows: memref<?x4xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %ping, %0 = gpu.alloc async () : !stage
  %pong, %1 = gpu.alloc async () : !stage
  %end:2 = scf.for %i = %c0 to %n step %c1 iter_args(%front = %ping, %back = %pong) -> (!stage, !stage) {
    %row = memref.subview %rows[%i, 0] [1, 4] [1, 1] : memref<?x4xf32> to !row
    %up = gpu.memcpy async %front, %row : !stage, !row
    %down = gpu.memcpy async %row, %front : !row, !stage
    scf.yield %back, %front : !stage, !stage
  }
  %2 = gpu.dealloc async %end#0 : !stage
  %3 = gpu.dealloc async %end#1 : !stage
  return
}

// -----

// CHECK-LABEL: @slots
// CHECK: affine.for {{.*}} iter_args(%[[THIRD:[a-z0-9]+]] = %{{[0-9]+}}, %[[SECOND:[a-z0-9]+]] = %{{[0-9]+}}, %[[FIRST:[a-z0-9]+]] =
// CHECK: %[[SET:.*]] = gpu.memset async [%[[THIRD]]] %
// CHECK-NEXT: affine.yield %[[SECOND]], %[[FIRST]], %[[SET]]
!row = memref<4xf32, strided<[1], offset: ?>>
func.func @slots(%ring: memref<3x4xf32>, %n: index, %x: f32) {
  affine.for %i = 0 to %n {
    %slot = affine.apply affine_map<(i) -> (i mod 3)>(%i)
    %row = memref.subview %ring[%slot, 0] [1, 4] [1, 1] : memref<3x4xf32> to !row
    %set = gpu.memset async %row, %x : !row, f32
  }
  return
}

// -----

// Tiles need no order among themselves. One token gathers them for the host.

// CHECK-LABEL: @tiles
// CHECK: %[[END:.*]] = scf.for {{.*}} iter_args(%[[SO_FAR:.*]] = %
// CHECK: %[[TILE:.*]] = async.execute {
// CHECK: %[[ALL:.*]] = async.execute [%[[SO_FAR]], %[[TILE]]] {
// CHECK: scf.yield %[[ALL]]
// CHECK: async.await %[[END]]
// CHECK-NEXT: memref.dealloc
!tile = memref<?xf32, strided<[1], offset: ?>>
func.func @tiles(%m: memref<?xf32>, %n: index, %step: index, %x: f32) {
  %c0 = arith.constant 0 : index
  scf.for %i = %c0 to %n step %step {
    %size = affine.min affine_map<(i)[n, s] -> (s, n - i)>(%i)[%n, %step]
    %tile = memref.subview %m[%i] [%size] [1] : memref<?xf32> to !tile
    %t = async.execute {
      linalg.fill ins(%x : f32) outs(%tile : !tile)
      async.yield
    }
  }
  memref.dealloc %m : memref<?xf32>
  return
}

// -----

// A consumer needs the producer of the iteration before, and no other.

// CHECK-LABEL: @one_behind
// CHECK: affine.for {{.*}} iter_args(%[[BEFORE:[a-z0-9]+]] = %{{[a-z_0-9]+}}) ->
// CHECK: %[[MADE:.*]] = async.execute {
// CHECK: async.execute [%[[BEFORE]]] {
// CHECK: affine.yield %[[MADE]]
func.func @one_behind(%m: memref<64xindex>) {
  affine.for %i = 1 to 64 {
    %made = async.execute {
      memref.store %i, %m[%i] : memref<64xindex>
      async.yield
    }
    %last = affine.apply affine_map<(i) -> (i - 1)>(%i)
    %used = async.execute {
      %x = memref.load %m[%last] : memref<64xindex>
      async.yield
    }
  }
  return
}

// -----

// CHECK-LABEL: @branch
// CHECK: %[[NONE:.*]] = gpu.wait async
// CHECK: %[[MAYBE:.*]] = scf.if
// CHECK-NEXT: %[[SET:.*]] = gpu.memset async %
// CHECK-NEXT: scf.yield %[[SET]]
// CHECK-NEXT: else
// CHECK-NEXT: scf.yield %[[NONE]]
// CHECK: gpu.dealloc async [%[[MAYBE]]]
func.func @branch(%m: memref<f32>, %p: i1, %x: f32) {
  scf.if %p {
    %set = gpu.memset async %m, %x : memref<f32>, f32
  }
  %freed = gpu.dealloc async %m : memref<f32>
  return
}

// -----

// CHECK-LABEL: @blocks
// CHECK: %[[NONE:.*]] = gpu.wait async
// CHECK: cf.br ^bb1(%[[NONE]] :
// CHECK: ^bb1(%[[BEFORE:.*]]: !gpu.async.token):
// CHECK-NEXT: %[[SET:.*]] = gpu.memset async [%[[BEFORE]]]
// CHECK: cf.cond_br %{{.*}}, ^bb1(%[[SET]] : !gpu.async.token), ^bb2
// CHECK: gpu.dealloc async [%[[SET]]]
func.func @blocks(%m: memref<f32>, %x: f32, %more: memref<i1> {llvm.noalias}) {
  cf.br ^again
^again:
  %set = gpu.memset async %m, %x : memref<f32>, f32
  %p = memref.load %more[] : memref<i1>
  cf.cond_br %p, ^again, ^done
^done:
  %freed = gpu.dealloc async %m : memref<f32>
  return
}
