// RUN: pyasyncopt %s -split-input-file -canonicalize | FileCheck %s

// CHECK: @casts(
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: %c4 = arith.constant 4 : index
// CHECK-NEXT: %cast = tensor.cast %arg0 : tensor<4x?xf32> to tensor<4x8xf32>
// CHECK-NEXT: %cast_0 = tensor.cast %arg1 : tensor<*xf32> to tensor<4x?xf32>
// CHECK-NEXT: %cast_1 = tensor.cast %cast_0 : tensor<4x?xf32> to tensor<?x?xf32>
// CHECK-NEXT: return %cast, %cast_1, %arg0, %c4, %c2 : tensor<4x8xf32>, tensor<?x?xf32>, tensor<4x?xf32>, index, index
func.func @casts(%a: tensor<4x?xf32>, %u: tensor<*xf32>) -> (tensor<4x8xf32>, tensor<?x?xf32>, tensor<4x?xf32>, index, index) {
  %0 = tensor.cast %a : tensor<4x?xf32> to tensor<?x?xf32>
  %1 = tensor.cast %0 : tensor<?x?xf32> to tensor<4x8xf32>
  %2 = tensor.cast %u : tensor<*xf32> to tensor<4x?xf32>
  %3 = tensor.cast %2 : tensor<4x?xf32> to tensor<?x?xf32>
  %4 = tensor.cast %a : tensor<4x?xf32> to tensor<*xf32>
  %5 = tensor.cast %4 : tensor<*xf32> to tensor<4x?xf32>
  %c0 = arith.constant 0 : index
  %6 = tensor.dim %4, %c0 : tensor<*xf32>
  %7 = tensor.rank %0 : tensor<?x?xf32>
  return %1, %3, %5, %6, %7 : tensor<4x8xf32>, tensor<?x?xf32>, tensor<4x?xf32>, index, index
}

// -----

// CHECK: @elements(
// CHECK-NEXT: %cst = arith.constant dense<1.000000e+00> : tensor<3xf32>
// CHECK-NEXT: %cst_0 = arith.constant dense<[1.000000e+00, 4.000000e+00]> : tensor<2xf32>
// CHECK-NEXT: %c7_i32 = arith.constant 7 : i32
// CHECK-NEXT: %cst_1 = arith.constant 4.000000e+00 : f32
// CHECK-NEXT: %inserted = tensor.insert %arg0 into %arg2[%arg1] : tensor<4xf32>
// CHECK-NEXT: %extracted = tensor.extract %inserted[%arg1] : tensor<4xf32>
// CHECK-NEXT: %extracted_2 = tensor.extract %arg3[%arg1] : tensor<4xi32>
// CHECK-NEXT: %0 = arith.index_cast %extracted_2 : i32 to index
// CHECK-NEXT: %splat = tensor.splat %arg0 : tensor<3xf32>
// CHECK-NEXT: %extracted_3 = tensor.extract %splat[%arg1] : tensor<3xf32>
// CHECK-NEXT: return %cst_1, %arg0, %extracted, %arg0, %0, %c7_i32, %cst_0, %cst, %extracted_3 : f32, f32, f32, f32, index, i32, tensor<2xf32>, tensor<3xf32>, f32
func.func @elements(%x: f32, %i: index, %t: tensor<4xf32>, %n: tensor<4xi32>) -> (f32, f32, f32, f32, index, i32, tensor<2xf32>, tensor<3xf32>, f32) {
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f32
  %table = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %sparse = arith.constant sparse<[[1, 1]], [7]> : tensor<2x2xi32>
  %0 = tensor.extract %table[%c1, %c1] : tensor<2x2xf32>
  %pair = tensor.from_elements %one, %x : tensor<2xf32>
  %1 = tensor.extract %pair[%c1] : tensor<2xf32>
  %new = tensor.insert %x into %t[%i] : tensor<4xf32>
  %2 = tensor.extract %new[%i] : tensor<4xf32>
  %other = tensor.insert %x into %t[%c1] : tensor<4xf32>
  %3 = tensor.extract %other[%c1] : tensor<4xf32>
  %wide = arith.index_cast %n : tensor<4xi32> to tensor<4xindex>
  %4 = tensor.extract %wide[%i] : tensor<4xindex>
  %5 = tensor.extract %sparse[%c1, %c1] : tensor<2x2xi32>
  %6 = tensor.from_elements %one, %0 : tensor<2xf32>
  %7 = tensor.splat %one : tensor<3xf32>
  %s = tensor.splat %x : tensor<3xf32>
  %8 = tensor.extract %s[%i] : tensor<3xf32>
  return %0, %1, %2, %3, %4, %5, %6, %7, %8 : f32, f32, f32, f32, index, i32, tensor<2xf32>, tensor<3xf32>, f32
}

// -----

// CHECK: @sizes(
// CHECK-NEXT: %c5 = arith.constant 5 : index
// CHECK-NEXT: %generated = tensor.generate %arg0 {
// CHECK-NEXT: ^bb0(%arg4: index, %arg5: index):
// CHECK-NEXT: %4 = arith.addi %arg4, %arg5 : index
// CHECK-NEXT: tensor.yield %4 : index
// CHECK-NEXT: } : tensor<5x?xindex>
// CHECK-NEXT: %cast = tensor.cast %generated : tensor<5x?xindex> to tensor<?x?xindex>
// CHECK-NEXT: %0 = arith.addi %arg1, %arg0 : index
// CHECK-NEXT: %1 = tensor.empty(%arg0) : tensor<?x5xf32>
// CHECK-NEXT: %cast_0 = tensor.cast %1 : tensor<?x5xf32> to tensor<?x?xf32>
// CHECK-NEXT: %2 = tensor.empty() : tensor<4x5xf32>
// CHECK-NEXT: %extracted = tensor.extract %arg3[%arg1] : tensor<2xi32>
// CHECK-NEXT: %3 = arith.index_cast %extracted : i32 to index
// CHECK-NEXT: return %cast, %arg0, %0, %cast_0, %2, %c5, %3 : tensor<?x?xindex>, index, index, tensor<?x?xf32>, tensor<4x5xf32>, index, index
func.func @sizes(%n: index, %i: index, %t: tensor<?xf32>, %shape: tensor<2xi32>) -> (tensor<?x?xindex>, index, index, tensor<?x?xf32>, tensor<4x5xf32>, index, index) {
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %g = tensor.generate %c5, %n {
  ^bb0(%r: index, %c: index):
    %sum = arith.addi %r, %c : index
    tensor.yield %sum : index
  } : tensor<?x?xindex>
  %0 = tensor.dim %g, %c1 : tensor<?x?xindex>
  %1 = tensor.extract %g[%i, %n] : tensor<?x?xindex>
  %e = tensor.empty(%n, %c5) : tensor<?x?xf32>
  %known = tensor.cast %e : tensor<?x?xf32> to tensor<4x5xf32>
  %2 = tensor.dim %e, %c1 : tensor<?x?xf32>
  %r = tensor.reshape %t(%shape) : (tensor<?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %3 = tensor.dim %r, %i : tensor<?x?xf32>
  return %g, %0, %1, %e, %known, %2, %3 : tensor<?x?xindex>, index, index, tensor<?x?xf32>, tensor<4x5xf32>, index, index
}

// -----

// CHECK: @slices(
// CHECK-NEXT: %extracted_slice = tensor.extract_slice %arg0[1, %arg2] [2, %arg2] [1, 2] : tensor<8x8xf32> to tensor<2x?xf32>
// CHECK-NEXT: %cast = tensor.cast %extracted_slice : tensor<2x?xf32> to tensor<?x?xf32>
// CHECK-NEXT: %cast_0 = tensor.cast %arg1 : tensor<2x?xf32> to tensor<2x4xf32>
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %cast_0 into %arg0[%arg2, 0] [2, 4] [1, 1] : tensor<2x4xf32> into tensor<8x8xf32>
// CHECK-NEXT: %cast_1 = tensor.cast %inserted_slice : tensor<8x8xf32> to tensor<?x?xf32>
// CHECK-NEXT: %extracted_slice_2 = tensor.extract_slice %arg0[%arg2, 0] [2, 4] [1, 1] : tensor<8x8xf32> to tensor<2x4xf32>
// CHECK-NEXT: return %cast, %cast_1, %arg0, %extracted_slice_2, %arg0 : tensor<?x?xf32>, tensor<?x?xf32>, tensor<8x8xf32>, tensor<2x4xf32>, tensor<8x8xf32>
func.func @slices(%t: tensor<8x8xf32>, %s: tensor<2x?xf32>, %i: index) -> (tensor<?x?xf32>, tensor<?x?xf32>, tensor<8x8xf32>, tensor<2x4xf32>, tensor<8x8xf32>) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %any = tensor.cast %t : tensor<8x8xf32> to tensor<?x?xf32>
  %0 = tensor.extract_slice %any[%c1, %i] [%c2, %i] [%c1, %c2] : tensor<?x?xf32> to tensor<?x?xf32>
  %loose = tensor.cast %s : tensor<2x?xf32> to tensor<?x?xf32>
  %1 = tensor.insert_slice %loose into %any[%i, 0] [%c2, %c4] [1, %c1] : tensor<?x?xf32> into tensor<?x?xf32>
  %part = tensor.extract_slice %t[%i, 0] [2, 4] [1, 1] : tensor<8x8xf32> to tensor<2x4xf32>
  %2 = tensor.insert_slice %part into %t[%i, 0] [2, 4] [1, 1] : tensor<2x4xf32> into tensor<8x8xf32>
  %moved = tensor.insert_slice %part into %t[0, %i] [2, 4] [1, 1] : tensor<2x4xf32> into tensor<8x8xf32>
  %3 = tensor.extract_slice %moved[0, %i] [2, 4] [1, 1] : tensor<8x8xf32> to tensor<2x4xf32>
  %4 = tensor.extract_slice %t[0, 0] [8, 8] [1, 1] : tensor<8x8xf32> to tensor<8x8xf32>
  return %0, %1, %2, %3, %4 : tensor<?x?xf32>, tensor<?x?xf32>, tensor<8x8xf32>, tensor<2x4xf32>, tensor<8x8xf32>
}

// -----

// CHECK: @reshapes(
// CHECK-NEXT{LITERAL}: %cst = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
// CHECK-NEXT{LITERAL}: %collapsed = tensor.collapse_shape %arg0 [[0, 1, 2]] : tensor<2x3x4xf32> into tensor<24xf32>
// CHECK-NEXT{LITERAL}: %collapsed_0 = tensor.collapse_shape %arg0 [[0, 1, 2]] : tensor<2x3x4xf32> into tensor<24xf32>
// CHECK-NEXT: %cast = tensor.cast %collapsed_0 : tensor<24xf32> to tensor<?xf32>
// CHECK-NEXT{LITERAL}: %expanded = tensor.expand_shape %arg1 [[0, 1]] output_shape [3, 4] : tensor<12xf32> into tensor<3x4xf32>
// CHECK-NEXT: %cast_1 = tensor.cast %expanded : tensor<3x4xf32> to tensor<?x?xf32>
// CHECK-NEXT: %splat = tensor.splat %arg2 : tensor<6xf32>
// CHECK-NEXT: return %collapsed, %cast, %cast_1, %cst, %splat : tensor<24xf32>, tensor<?xf32>, tensor<?x?xf32>, tensor<2x2xi32>, tensor<6xf32>
func.func @reshapes(%t: tensor<2x3x4xf32>, %v: tensor<12xf32>, %x: f32) -> (tensor<24xf32>, tensor<?xf32>, tensor<?x?xf32>, tensor<2x2xi32>, tensor<6xf32>) {
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %a = tensor.collapse_shape %t [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>
  %0 = tensor.collapse_shape %a [[0, 1]] : tensor<6x4xf32> into tensor<24xf32>
  %any = tensor.cast %t : tensor<2x3x4xf32> to tensor<?x?x?xf32>
  %1 = tensor.collapse_shape %any [[0, 1, 2]] : tensor<?x?x?xf32> into tensor<?xf32>
  %flat = tensor.cast %v : tensor<12xf32> to tensor<?xf32>
  %2 = tensor.expand_shape %flat [[0, 1]] output_shape [%c3, %c4] : tensor<?xf32> into tensor<?x?xf32>
  %list = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %3 = tensor.expand_shape %list [[0, 1]] output_shape [2, 2] : tensor<4xi32> into tensor<2x2xi32>
  %s = tensor.splat %x : tensor<2x3xf32>
  %4 = tensor.collapse_shape %s [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
  return %0, %1, %2, %3, %4 : tensor<24xf32>, tensor<?xf32>, tensor<?x?xf32>, tensor<2x2xi32>, tensor<6xf32>
}

// -----

// CHECK: #map = affine_map<()[s0] -> (s0 + 1)>
// CHECK: @pads(
// CHECK-NEXT: %cast = tensor.cast %arg0 : tensor<2x3xf32> to tensor<?x?xf32>
// CHECK-NEXT: %padded = tensor.pad %arg0 low[0, 2] high[2, 1] {
// CHECK-NEXT: ^bb0(%arg3: index, %arg4: index):
// CHECK-NEXT: tensor.yield %arg1 : f32
// CHECK-NEXT: } : tensor<2x3xf32> to tensor<4x6xf32>
// CHECK-NEXT: %cast_0 = tensor.cast %padded : tensor<4x6xf32> to tensor<?x?xf32>
// CHECK-NEXT: %0 = affine.apply #map()[%arg2]
// CHECK-NEXT: %padded_1 = tensor.pad %arg0 low[%0, 1] high[%arg2, 1] {
// CHECK-NEXT: ^bb0(%arg3: index, %arg4: index):
// CHECK-NEXT: tensor.yield %arg1 : f32
// CHECK-NEXT: } : tensor<2x3xf32> to tensor<?x5xf32>
// CHECK-NEXT: %cast_2 = tensor.cast %arg0 : tensor<2x3xf32> to tensor<?x3xf32>
// CHECK-NEXT: %concat = tensor.concat dim(0) %arg0, %cast_2 : (tensor<2x3xf32>, tensor<?x3xf32>) -> tensor<?x3xf32>
// CHECK-NEXT: %cast_3 = tensor.cast %concat : tensor<?x3xf32> to tensor<?x?xf32>
// CHECK-NEXT: return %cast_0, %cast, %padded_1, %cast_3 : tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x5xf32>, tensor<?x?xf32>
func.func @pads(%t: tensor<2x3xf32>, %x: f32, %n: index) -> (tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x5xf32>, tensor<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %any = tensor.cast %t : tensor<2x3xf32> to tensor<?x?xf32>
  %0 = tensor.pad %any low[%c0, %c2] high[%c2, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<?x?xf32> to tensor<?x?xf32>
  %1 = tensor.pad %any low[%c0, 0] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<?x?xf32> to tensor<?x?xf32>
  %once = tensor.pad %t low[%n, 0] high[0, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<2x3xf32> to tensor<?x4xf32>
  %2 = tensor.pad %once low[1, 1] high[%n, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<?x4xf32> to tensor<?x5xf32>
  %3 = tensor.concat dim(0) %t, %any : (tensor<2x3xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  return %0, %1, %2, %3 : tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x5xf32>, tensor<?x?xf32>
}

// -----

// CHECK: @loops(
// CHECK-NEXT: %c8 = arith.constant 8 : index
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %0 = scf.for %arg4 = %c0 to %arg2 step %c1 iter_args(%arg5 = %arg0) -> (tensor<8xf32>) {
// CHECK-NEXT: %inserted = tensor.insert %arg3 into %arg5[%arg4] : tensor<8xf32>
// CHECK-NEXT: scf.yield %inserted : tensor<8xf32>
// CHECK-NEXT: }
// CHECK-NEXT: %cast = tensor.cast %0 : tensor<8xf32> to tensor<?xf32>
// CHECK-NEXT: %1 = scf.forall (%arg4) in (%arg2) shared_outs(%arg5 = %arg0) -> (tensor<8xf32>) {
// CHECK-NEXT: scf.forall.in_parallel {
// CHECK-NEXT: tensor.parallel_insert_slice %arg1 into %arg5[%arg4] [2] [1] : tensor<2xf32> into tensor<8xf32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: %cast_0 = tensor.cast %1 : tensor<8xf32> to tensor<?xf32>
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %arg1 into %arg0[0] [2] [1] : tensor<2xf32> into tensor<8xf32>
// CHECK-NEXT: return %cast, %cast_0, %inserted_slice, %c8 : tensor<?xf32>, tensor<?xf32>, tensor<8xf32>, index
func.func @loops(%t: tensor<8xf32>, %s: tensor<2xf32>, %n: index, %x: f32) -> (tensor<?xf32>, tensor<?xf32>, tensor<8xf32>, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %any = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %0 = scf.for %i = %c0 to %n step %c1 iter_args(%carried = %any) -> tensor<?xf32> {
    %next = tensor.insert %x into %carried[%i] : tensor<?xf32>
    scf.yield %next : tensor<?xf32>
  }
  %1 = scf.forall (%i) in (%n) shared_outs(%out = %any) -> tensor<?xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %s into %out[%i] [2] [%c1] : tensor<2xf32> into tensor<?xf32>
    }
  }
  %2 = scf.forall (%i) in (1) shared_outs(%out = %t) -> tensor<8xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %s into %out[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    }
  }
  %3 = tensor.dim %1, %c0 : tensor<?xf32>
  return %0, %1, %2, %3 : tensor<?xf32>, tensor<?xf32>, tensor<8xf32>, index
}
