// RUN: pyasyncopt %s -split-input-file -verify-diagnostics

func.func @f(%t: tensor<4xf32>) {
  // expected-error@below {{'tensor.cast' op operand type 'tensor<4xf32>' and result type 'tensor<5xf32>' are cast incompatible}}
  %0 = tensor.cast %t : tensor<4xf32> to tensor<5xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error@below {{'tensor.bitcast' op operand type 'tensor<4xf32>' and result type 'tensor<4xi16>' are cast incompatible}}
  %0 = tensor.bitcast %t : tensor<4xf32> to tensor<4xi16>
  return
}

// -----

func.func @f() {
  // expected-error@below {{'tensor.concat' op requires at least one input}}
  %0 = tensor.concat dim(0) : () -> tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<3xf32>) {
  // expected-error@below {{'tensor.concat' op concatenation dim must be less than the tensor rank}}
  %0 = tensor.concat dim(1) %t : (tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<3x2xf32>, %u: tensor<3x4xf32>) {
  // expected-error@below {{'tensor.concat' op static concatenation size mismatch along non-concatenated dimension 1}}
  %0 = tensor.concat dim(0) %t, %u : (tensor<3x2xf32>, tensor<3x4xf32>) -> tensor<6x?xf32>
  return
}

// -----

func.func @f(%t: tensor<3xf32>) {
  // expected-error@below {{'tensor.concat' op result type 'tensor<7xf32>'does not match inferred shape 'tensor<6xf32>' static sizes}}
  %0 = tensor.concat dim(0) %t, %t : (tensor<3xf32>, tensor<3xf32>) -> tensor<7xf32>
  return
}

// -----

func.func @f(%t: tensor<f32>, %i: index) {
  // expected-error@below {{'tensor.dim' op operand #0 must be non-0-ranked or unranked tensor, but got 'tensor<f32>'}}
  %0 = tensor.dim %t, %i : tensor<f32>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error@below {{'tensor.empty' op incorrect number of dynamic sizes, has 1, expected 0}}
  %0 = tensor.empty(%i) : tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<3xf32>) {
  // expected-error@below {{'tensor.extract' op incorrect number of indices for extract_element}}
  %0 = tensor.extract %t[] : tensor<3xf32>
  return
}

// -----

func.func @f(%x: f32, %t: tensor<3xf32>) {
  // expected-error@below {{'tensor.insert' op incorrect number of indices}}
  %0 = tensor.insert %x into %t[] : tensor<3xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@below {{custom op 'tensor.from_elements' number of operands and types do not match: got 1 operands and 2 types}}
  %0 = tensor.from_elements %x : tensor<2xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@below {{custom op 'tensor.from_elements' 'result' must be statically shaped tensor of any type values, but got 'tensor<?xf32>'}}
  %0 = tensor.from_elements %x : tensor<?xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@below {{'tensor.from_elements' op failed to verify that operand types match result element type}}
  %0 = "tensor.from_elements"(%x) : (f32) -> tensor<1xi32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@below {{'tensor.splat' op incorrect number of dynamic sizes, has 0, expected 1}}
  %0 = tensor.splat %x : tensor<?xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@below {{'tensor.splat' op failed to verify that operand type matches element type of result}}
  %0 = "tensor.splat"(%x) : (f32) -> tensor<2xi32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@below {{custom op 'tensor.splat' invalid kind of type specified: expected builtin.tensor, but found 'memref<2xf32>'}}
  %0 = tensor.splat %x : memref<2xf32>
  return
}

// -----

func.func @f() {
  // expected-error@below {{all body arguments must be index}}
  %0 = tensor.generate { ^bb0(%i: i32): tensor.yield %i : i32 } : tensor<3xi32>
  return
}

// -----

func.func @f() {
  // expected-error@below {{must have one body argument per input dimension}}
  %0 = tensor.generate { ^bb0(%i: index): tensor.yield %i : index } : tensor<3x3xindex>
  return
}

// -----

func.func @f() {
  // expected-error@below {{'tensor.generate' op body must be terminated with a `yield` operation of the tensor element type}}
  %0 = tensor.generate { ^bb0(%i: index): tensor.yield %i : index } : tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<6xf32>, %s: tensor<2xi32>) {
  // expected-error@below {{'tensor.reshape' op source and destination tensor should have the same number of elements}}
  %0 = tensor.reshape %t(%s) : (tensor<6xf32>, tensor<2xi32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @f(%t: tensor<6xf32>, %s: tensor<?xi32>) {
  // expected-error@below {{'tensor.reshape' op cannot use shape operand with dynamic length to reshape to statically-ranked tensor type}}
  %0 = tensor.reshape %t(%s) : (tensor<6xf32>, tensor<?xi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%t: tensor<6xf32>, %s: tensor<2xf32>) {
  // expected-error@below {{'tensor.reshape' op operand #1 must be 1D tensor of signless integer or index values, but got 'tensor<2xf32>'}}
  %0 = tensor.reshape %t(%s) : (tensor<6xf32>, tensor<2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%t: tensor<2x3xf32>) {
  // expected-error@below {{'tensor.collapse_shape' op expected dimension 0 of collapsed type to be static value of 6}}
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<2x3xf32> into tensor<5xf32>
  return
}

// -----

func.func @f(%t: tensor<?x3xf32>) {
  // expected-error@below {{'tensor.collapse_shape' op expected dimension 0 of collapsed type to be dynamic since one or more of the corresponding dimensions in the expanded type is dynamic}}
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<?x3xf32> into tensor<6xf32>
  return
}

// -----

func.func @f(%t: tensor<2x3xf32>) {
  // expected-error@below {{'tensor.collapse_shape' op expected reassociation map #0 to be valid and contiguous.}}
  %0 = tensor.collapse_shape %t [[1], [0]] : tensor<2x3xf32> into tensor<3x2xf32>
  return
}

// -----

func.func @f(%t: tensor<2x3xf32>) {
  // expected-error@below {{'tensor.collapse_shape' op reassociation indices must not be empty}}
  %0 = tensor.collapse_shape %t [[0, 1], []] : tensor<2x3xf32> into tensor<6x1xf32>
  return
}

// -----

func.func @f(%t: tensor<2x3xf32>) {
  // expected-error@below {{'tensor.collapse_shape' op expected collapsed type to be 'tensor<6xf32>', but got 'tensor<6xi32>'}}
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<2x3xf32> into tensor<6xi32>
  return
}

// -----

func.func @f(%t: tensor<6xf32>) {
  // expected-error@below {{'tensor.collapse_shape' op expected the expanded type, 'tensor<6xf32>' to have a higher (or same) rank than the collapsed type, 'tensor<2x3xf32>'.}}
  %0 = tensor.collapse_shape %t [[0]] : tensor<6xf32> into tensor<2x3xf32>
  return
}

// -----

func.func @f(%t: tensor<6xf32>) {
  // expected-error@below {{'tensor.expand_shape' op expected number of static shape dims to be equal to the output rank (2) but found 1 inputs instead}}
  %0 = tensor.expand_shape %t [[0, 1]] output_shape [6] : tensor<6xf32> into tensor<2x3xf32>
  return
}

// -----

func.func @f(%t: tensor<6xf32>) {
  // expected-error@below {{'tensor.expand_shape' op expected collapsed rank (1) to equal the number of reassociation maps (2).}}
  %0 = tensor.expand_shape %t [[0], [1]] output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>
  return
}

// -----

func.func @f(%t: tensor<8xf32>) {
  // expected-error@below {{expected type to be 'tensor<4xf32>' or a rank-reduced version. (size mismatch)}}
  %0 = tensor.extract_slice %t[0] [4] [1] : tensor<8xf32> to tensor<5xf32>
  return
}

// -----

func.func @f(%t: tensor<8xf32>) {
  // expected-error@below {{slice along dimension 0 runs out-of-bounds: 9 >= 8}}
  %0 = tensor.extract_slice %t[6] [4] [1] : tensor<8xf32> to tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<8xf32>) {
  // expected-error@below {{expected offsets to be non-negative, but got -1}}
  %0 = tensor.extract_slice %t[-1] [4] [1] : tensor<8xf32> to tensor<4xf32>
  return
}

// -----

func.func @f(%s: tensor<4x1xf32>, %t: tensor<8xf32>) {
  // expected-error@below {{expected rank to be smaller or equal to the other rank.}}
  %0 = tensor.insert_slice %s into %t[0] [4] [1] : tensor<4x1xf32> into tensor<8xf32>
  return
}

// -----

func.func @f(%s: tensor<4xi32>, %t: tensor<8xf32>) {
  // expected-error@below {{expected element type to be 'f32'}}
  %0 = tensor.insert_slice %s into %t[0] [4] [1] : tensor<4xi32> into tensor<8xf32>
  return
}

// -----

func.func @f(%t: tensor<8xf32>, %s: tensor<4xf32>) {
  // expected-error@below {{'tensor.parallel_insert_slice' op may only insert into an output block argument}}
  %0 = scf.forall (%i) in (2) shared_outs(%o = %t) -> tensor<8xf32> { scf.forall.in_parallel { tensor.parallel_insert_slice %s into %t[0] [4] [1] : tensor<4xf32> into tensor<8xf32> } }
  return
}

// -----

func.func @f(%t: tensor<3xf32>, %x: f32) {
  // expected-error@below {{specified type 'tensor<4xf32>' does not match the inferred type 'tensor<5xf32>'}}
  %0 = tensor.pad %t low[1] high[1] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<3xf32> to tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<3xf32>, %x: f32) {
  // expected-error@below {{failed to infer expectedType from sourceType 'tensor<3xf32>', specified resultType is 'tensor<5xf32>'}}
  %0 = tensor.pad %t low[1, 1] high[1] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<3xf32> to tensor<5xf32>
  return
}

// -----

func.func @f(%t: tensor<3xf32>, %x: f32) {
  // expected-error@below {{'tensor.pad' op expected block argument 1 to be an index}}
  %0 = tensor.pad %t low[1] high[1] { ^bb0(%i: i32): tensor.yield %x : f32 } : tensor<3xf32> to tensor<5xf32>
  return
}

// -----

func.func @f(%t: tensor<4x5xf32>, %at: tensor<3x1xindex>) {
  // expected-error@below {{'tensor.gather' op result type mismatch: expected 'tensor<3x1x5xf32>' or its rank-reduced variant 'tensor<3x5xf32>' (got: 'tensor<3xf32>')}}
  %0 = tensor.gather %t[%at] gather_dims([0]) : (tensor<4x5xf32>, tensor<3x1xindex>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<4x5xf32>, %at: tensor<3x2xindex>) {
  // expected-error@below {{'tensor.gather' op gather_dims values must be strictly increasing}}
  %0 = tensor.gather %t[%at] gather_dims([1, 0]) : (tensor<4x5xf32>, tensor<3x2xindex>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%s: tensor<3xf32>, %t: tensor<4xf32>, %at: tensor<3x1xindex>) {
  // expected-error@below {{'tensor.scatter' op requires 'unique' attribute to be set}}
  %0 = tensor.scatter %s into %t[%at] scatter_dims([0]) : (tensor<3xf32>, tensor<4xf32>, tensor<3x1xindex>) -> tensor<4xf32>
  return
}
