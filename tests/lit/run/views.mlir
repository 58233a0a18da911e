// RUN: pyasyncopt %s -split-input-file -run | FileCheck %s

memref.global "private" constant @table : memref<2x3x2xf32> = dense<[[[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]], [[7.0, 8.0], [9.0, 10.0], [11.0, 12.5]]]>
memref.global "private" @calls : memref<i32> = dense<40>
func.func private @printMemrefF32(memref<*xf32>)
func.func private @printMemrefI32(memref<*xi32>)

func.func @count() -> i32 {
  %one = arith.constant 1 : i32
  %calls = memref.get_global @calls : memref<i32>
  %old = memref.atomic_rmw addi %one, %calls[] : (i32, memref<i32>) -> i32
  return %old : i32
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %table = memref.get_global @table : memref<2x3x2xf32>
  %all = memref.cast %table : memref<2x3x2xf32> to memref<*xf32>
  // CHECK: Unranked Memref base@ = {{0x[0-9a-f]+}} rank = 3 offset = 0 sizes = [2, 3, 2] strides = [6, 2, 1] data =
  // CHECK-NEXT: {{\[\[\[}}1,    2],
  // CHECK-NEXT: [3,    4],
  // CHECK-NEXT: [5,    6]],
  // CHECK-NEXT: {{\[\[}}7,    8],
  // CHECK-NEXT: [9,    10],
  // CHECK-NEXT: [11,    12.5]]]
  call @printMemrefF32(%all) : (memref<*xf32>) -> ()

  %column = memref.subview %table[0, 0, %c1] [2, 2, 1] [1, 2, 1] : memref<2x3x2xf32> to memref<2x2xf32, strided<[6, 4], offset: ?>>
  %turned = memref.transpose %column (i, j) -> (j, i) : memref<2x2xf32, strided<[6, 4], offset: ?>> to memref<2x2xf32, strided<[4, 6], offset: ?>>
  %any_turned = memref.cast %turned : memref<2x2xf32, strided<[4, 6], offset: ?>> to memref<*xf32>
  // CHECK-NEXT: Unranked Memref base@ = {{0x[0-9a-f]+}} rank = 2 offset = 1 sizes = [2, 2] strides = [4, 6] data =
  // CHECK-NEXT: {{\[\[}}2,   8],
  // CHECK-NEXT: [6,   12.5]]
  call @printMemrefF32(%any_turned) : (memref<*xf32>) -> ()

  %copy = memref.alloca() : memref<2x2xf32>
  memref.copy %turned, %copy : memref<2x2xf32, strided<[4, 6], offset: ?>> to memref<2x2xf32>
  %flat = memref.collapse_shape %copy [[0, 1]] : memref<2x2xf32> into memref<4xf32>
  %third = memref.load %flat[%c2] : memref<4xf32>
  // CHECK-NEXT: 6
  vector.print %third : f32

  %rows = memref.collapse_shape %table [[0, 1, 2]] : memref<2x3x2xf32> into memref<12xf32>
  %wide = memref.expand_shape %rows [[0, 1]] output_shape [3, 4] : memref<12xf32> into memref<3x4xf32>
  %any_wide = memref.cast %wide : memref<3x4xf32> to memref<*xf32>
  // CHECK-NEXT: Unranked Memref base@ = {{0x[0-9a-f]+}} rank = 2 offset = 0 sizes = [3, 4] strides = [4, 1] data =
  // CHECK-NEXT: {{\[\[}}1,   2,   3,   4],
  // CHECK-NEXT: [5,   6,   7,   8],
  // CHECK-NEXT: [9,   10,   11,   12.5]]
  call @printMemrefF32(%any_wide) : (memref<*xf32>) -> ()

  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %turned : memref<2x2xf32, strided<[4, 6], offset: ?>> -> memref<f32>, index, index, index, index, index
  // CHECK-NEXT: 1
  vector.print %offset : index
  // CHECK-NEXT: 6
  vector.print %strides#1 : index
  %backwards = memref.reinterpret_cast %base to offset: [11], sizes: [3], strides: [-2] : memref<f32> to memref<3xf32, strided<[-2], offset: 11>>
  %last = memref.load %backwards[%c2] : memref<3xf32, strided<[-2], offset: 11>>
  // CHECK-NEXT: 8
  vector.print %last : f32

  // Two views of the same bytes
  %bytes = memref.alloc() : memref<16xi8>
  %floats = memref.view %bytes[%c4][] : memref<16xi8> to memref<2xf32>
  %halves = memref.view %bytes[%c0][%c4] : memref<16xi8> to memref<?x2xi16>
  memref.store %third, %floats[%c1] : memref<2xf32>
  %high = memref.load %halves[%c2, %c1] : memref<?x2xi16>
  // CHECK-NEXT: 16576
  vector.print %high : i16

  %first = call @count() : () -> i32
  %second = call @count() : () -> i32
  %small = memref.alloc() : memref<2xi32>
  linalg.fill ins(%second : i32) outs(%small : memref<2xi32>)
  %large = memref.realloc %small : memref<2xi32> to memref<4xi32>
  %tail = memref.subview %large[2] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1], offset: 2>>
  linalg.fill ins(%first : i32) outs(%tail : memref<2xi32, strided<[1], offset: 2>>)
  %before = memref.generic_atomic_rmw %large[%c1] : memref<4xi32> {
  ^bb0(%current: i32):
    %squared = arith.muli %current, %current : i32
    memref.atomic_yield %squared : i32
  }
  // CHECK-NEXT: 41
  vector.print %before : i32
  %shape = memref.alloca() : memref<2xindex>
  linalg.fill ins(%c2 : index) outs(%shape : memref<2xindex>)
  %square = memref.reshape %large(%shape) : (memref<4xi32>, memref<2xindex>) -> memref<?x?xi32>
  %any_square = memref.cast %square : memref<?x?xi32> to memref<*xi32>
  // CHECK-NEXT: Unranked Memref base@ = {{0x[0-9a-f]+}} rank = 2 offset = 0 sizes = [2, 2] strides = [2, 1] data =
  // CHECK-NEXT: {{\[\[}}41,   1681],
  // CHECK-NEXT: [40,   40]]
  call @printMemrefI32(%any_square) : (memref<*xi32>) -> ()
  %rank = memref.rank %any_square : memref<*xi32>
  // CHECK-NEXT: 2
  vector.print %rank : index
  return
}

// -----

// Of two unit dimensions, the type of a rank-reducing subview says which one it keeps.
// CHECK:      {{^}}6{{$}}
// CHECK-NEXT: {{^}}3{{$}}
func.func @main() {
  %cube = memref.alloc() : memref<2x2x3xf32>
  %outer = memref.subview %cube[0, 0, 0] [1, 1, 2] [1, 1, 1] : memref<2x2x3xf32> to memref<1x2xf32, strided<[6, 1]>>
  %inner = memref.subview %cube[0, 0, 0] [1, 1, 2] [1, 1, 1] : memref<2x2x3xf32> to memref<1x2xf32, strided<[3, 1]>>
  %a:6 = memref.extract_strided_metadata %outer
      : memref<1x2xf32, strided<[6, 1]>> -> memref<f32>, index, index, index, index, index
  %b:6 = memref.extract_strided_metadata %inner
      : memref<1x2xf32, strided<[3, 1]>> -> memref<f32>, index, index, index, index, index
  vector.print %a#4 : index
  vector.print %b#4 : index
  return
}
