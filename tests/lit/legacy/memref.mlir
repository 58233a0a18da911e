// RUN: pyasyncopt %s -split-input-file | FileCheck %s
// RUN: pyasyncopt %s -split-input-file -allow-unregistered-dialect | FileCheck %s

// CHECK-LABEL: func.func @unprefixed
// CHECK-NEXT:    %alloc = memref.alloc(%arg0) : memref<?xf32>
// CHECK-NEXT:    %alloca = memref.alloca() : memref<8xf32>
// CHECK-NEXT:    %0 = memref.load %alloc[%arg0] : memref<?xf32>
// CHECK-NEXT:    memref.store %0, %alloca[%arg0] : memref<8xf32>
// CHECK-NEXT:    %dim = memref.dim %alloc, %arg0 : memref<?xf32>
// CHECK-NEXT:    %subview = memref.subview %alloca[2] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 2>>
// CHECK-NEXT:    %cast = memref.cast %alloc : memref<?xf32> to memref<*xf32>
// CHECK-NEXT:    %1 = memref.rank %cast : memref<*xf32>
// CHECK-NEXT:    %2 = memref.atomic_rmw addf %0, %alloc[%arg0]
// CHECK-NEXT:    %3 = memref.atomic_rmw maximumf %0, %alloc[%arg0]
// CHECK-NEXT:    %4 = memref.atomic_rmw minimumf %0, %alloc[%arg0]
// CHECK-NEXT:    %5 = memref.generic_atomic_rmw %alloc[%arg0] : memref<?xf32> {
// CHECK:           memref.atomic_yield
// CHECK:         %assume_align = memref.assume_alignment %alloc, 16 : memref<?xf32>
// CHECK-NEXT:    memref.dealloc %alloc : memref<?xf32>
func @unprefixed(%i: index) {
  %heap = alloc(%i) : memref<?xf32>
  %stack = alloca() : memref<8xf32>
  %x = load %heap[%i] : memref<?xf32>
  store %x, %stack[%i] : memref<8xf32>
  %n = dim %heap, %i : memref<?xf32>
  %part = subview %stack[2] [4] [1] : memref<8xf32> to memref<4xf32, offset: 2, strides: [1]>
  %any = memref_cast %heap : memref<?xf32> to memref<*xf32>
  %rank = rank %any : memref<*xf32>
  %a = atomic_rmw addf %x, %heap[%i] : (f32, memref<?xf32>) -> f32
  %b = atomic_rmw "maxf" %x, %heap[%i] : (f32, memref<?xf32>) -> f32
  %c = memref.atomic_rmw minf %x, %heap[%i] : (f32, memref<?xf32>) -> f32
  %d = generic_atomic_rmw %heap[%i] : memref<?xf32> {
  ^bb0(%old: f32):
    atomic_yield %x : f32
  }
  memref.assume_alignment %heap, 16 : memref<?xf32>
  dealloc %heap : memref<?xf32>
  return
}

// -----

// CHECK:      #map = affine_map<(d0)[s0] -> (d0 + s0)>
// CHECK:      @dynamic(memref<8xf32, strided<[1], offset: ?>>, memref<?x?xf32, strided<[?, 1]>, 3>)
// CHECK-NEXT: @contiguous(memref<8xf32>, memref<?x4xf32>, memref<f32>, memref<2xf32, 3>)
// CHECK-NEXT: @padded(memref<2x4xf32, strided<[8, 1]>>)
// CHECK-NEXT: @printed(memref<8xf32, #map>)
func.func private @dynamic(memref<8xf32, offset: ?, strides: [1]>, memref<?x?xf32, offset: 0, strides: [?, 1], 3>)
func.func private @contiguous(memref<8xf32, offset: 0, strides: [1]>, memref<?x4xf32, offset: 0, strides: [4, 1]>,
                              memref<f32, offset: 0, strides: []>, memref<2xf32, offset: 0, strides: [1], 3>)
func.func private @padded(memref<2x4xf32, offset: 0, strides: [8, 1]>)
func.func private @printed(memref<8xf32, affine_map<(d0)[s0] -> (d0 + s0)>>)

// -----

// CHECK-LABEL: func.func @expand
// CHECK-NEXT:    memref.expand_shape %arg0 {{\[\[}}0, 1]] output_shape [8, 8] : memref<64xf32> into memref<8x8xf32>
// CHECK-NEXT:    memref.expand_shape %arg0 {{\[\[}}0, 1]] output_shape [4, 16] : memref<64xf32> into memref<4x16xf32>
// CHECK-NEXT:    %c0 = arith.constant 0 : index
// CHECK-NEXT:    %dim = memref.dim %arg1, %c0 : memref<?xf32>
// CHECK-NEXT:    %c4 = arith.constant 4 : index
// CHECK-NEXT:    %0 = arith.divsi %dim, %c4 : index
// CHECK-NEXT:    memref.expand_shape %arg1 {{\[\[}}0, 1]] output_shape [%0, 4]
func.func @expand(%fixed: memref<64xf32>, %open: memref<?xf32>) {
  %a = memref.expand_shape %fixed [[0, 1]] : memref<64xf32> into memref<8x8xf32>
  %b = "memref.expand_shape"(%fixed) {reassociation = [[0, 1]]} : (memref<64xf32>) -> memref<4x16xf32>
  %c = memref.expand_shape %open [[0, 1]] : memref<?xf32> into memref<?x4xf32>
  return
}

// -----

// CHECK-LABEL: func.func @fill
// CHECK-NEXT:    linalg.fill ins(%arg0 : f32) outs(%arg1 : memref<4xf32>)
// CHECK-NEXT:    linalg.fill ins(%arg0 : f32) outs(%arg1 : memref<4xf32>)
// CHECK-NEXT:    %0 = linalg.fill ins(%arg0 : f32) outs(%arg2 : tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT:    linalg.fill ins(%arg0 : f32) outs(%arg1 : memref<4xf32>)
func.func @fill(%x: f32, %m: memref<4xf32>, %t: tensor<4xf32>) {
  linalg.fill(%x, %m) : f32, memref<4xf32>
  linalg.fill(%m, %x) : memref<4xf32>, f32
  %filled = linalg.fill(%x, %t) : f32, tensor<4xf32> -> tensor<4xf32>
  "linalg.fill"(%x, %m) ( {
  ^bb0(%in: f32, %out: f32):
    "linalg.yield"(%in) : (f32) -> ()
  }) : (f32, memref<4xf32>) -> ()
  return
}

// -----

// CHECK:       memref.global "private" @count : memref<i32> = dense<0>
// CHECK-LABEL: func.func @generic
// CHECK-NEXT:    memref.atomic_rmw assign %arg2, %arg0[%arg1]
// CHECK-NEXT:    memref.atomic_rmw mulf %arg2, %arg0[%arg1]
// CHECK-NEXT:    memref.subview %arg0[%arg1] [%arg1] [%arg1] : memref<?xf32> to memref<?xf32, strided<[?], offset: ?>>
// CHECK-NEXT:    memref.reinterpret_cast %arg0 to offset: [0], sizes: [%arg1, 2], strides: [2, 1]
// CHECK-NEXT:    %assume_align = memref.assume_alignment %arg0, 8
// CHECK-NEXT:    memref.alloc(%arg1) : memref<?xf32>
// CHECK-NEXT:    memref.alloca(%arg1) : memref<?xf32>
"memref.global"() {initial_value = dense<0> : tensor<i32>, sym_name = "count", sym_visibility = "private", type = memref<i32>} : () -> ()
func.func @generic(%m: memref<?xf32>, %i: index, %x: f32) {
  %0 = "memref.atomic_rmw"(%x, %m, %i) {kind = 2 : i64} : (f32, memref<?xf32>, index) -> f32
  %1 = "std.atomic_rmw"(%x, %m, %i) {kind = 9 : i64} : (f32, memref<?xf32>, index) -> f32
  %2 = "memref.subview"(%m, %i, %i, %i) {operand_segment_sizes = dense<1> : vector<4xi32>, static_offsets = [-9223372036854775808], static_sizes = [-1], static_strides = [-9223372036854775808]} : (memref<?xf32>, index, index, index) -> memref<?xf32, offset: ?, strides: [?]>
  %3 = "memref.reinterpret_cast"(%m, %i) {operand_segment_sizes = dense<[1, 0, 1, 0]> : vector<4xi32>, static_offsets = [0], static_sizes = [-1, 2], static_strides = [2, 1]} : (memref<?xf32>, index) -> memref<?x2xf32>
  "memref.assume_alignment"(%m) {alignment = 8 : i32} : (memref<?xf32>) -> ()
  %4 = "memref.alloc"(%i) {operand_segment_sizes = dense<[1, 0]> : vector<2xi32>} : (index) -> memref<?xf32>
  %5 = "std.alloca"(%i) : (index) -> memref<?xf32>
  return
}
