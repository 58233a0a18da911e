// RUN: pyasyncopt %s -run | filecheck %s --match-full-lines

// The llvm dialect runs where it needs no memory.
// CHECK:      5040
// CHECK-NEXT: -14
// CHECK-NEXT: 2
// CHECK-NEXT: 418
// CHECK-NEXT: 23
// CHECK-NEXT: 46.5
// CHECK-NEXT: 5264.35
// CHECK-NEXT: 3
// CHECK-NEXT: A
llvm.func @putchar(i32) -> i32
llvm.func @printI64(i64)
llvm.func @printF32(f32)
llvm.func @printNewline()
llvm.func @show(%x: i32) {
  %wide = llvm.sext %x : i32 to i64
  llvm.call @printI64(%wide) : (i64) -> ()
  llvm.call @printNewline() : () -> ()
  llvm.return
}
llvm.func @show_float(%x: f32) {
  llvm.call @printF32(%x) : (f32) -> ()
  llvm.call @printNewline() : () -> ()
  llvm.return
}
llvm.func @divide(%a: i32, %b: i32) -> !llvm.struct<(i32, array<2 x i32>)> {
  %quotient = llvm.sdiv %a, %b : i32
  %remainder = llvm.urem %a, %b : i32
  %none = llvm.mlir.poison : !llvm.struct<(i32, array<2 x i32>)>
  %half = llvm.insertvalue %quotient, %none[0] : !llvm.struct<(i32, array<2 x i32>)>
  %both = llvm.insertvalue %remainder, %half[1, 1] : !llvm.struct<(i32, array<2 x i32>)>
  llvm.return %both : !llvm.struct<(i32, array<2 x i32>)>
}
llvm.func @main() {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : index) : i32
  %seven = llvm.mlir.constant(7 : i32) : i32
  %minus = llvm.mlir.constant(-100 : i32) : i32
  llvm.br ^loop(%one, %one : i32, i32)
^loop(%i: i32, %product: i32):
  %more = llvm.mul %product, %i : i32
  %next = llvm.add %i, %one : i32
  %goes_on = llvm.icmp "ule" %next, %seven : i32
  llvm.cond_br %goes_on, ^loop(%next, %more : i32, i32), ^choose
^choose:
  llvm.switch %i : i32, ^never [6: ^never, 7: ^rest(%more : i32)]
^never:
  llvm.unreachable
^rest(%factorial: i32):
  llvm.call @show(%factorial) : (i32) -> ()
  %pair = llvm.call @divide(%minus, %seven) : (i32, i32) -> !llvm.struct<(i32, array<2 x i32>)>
  %quotient = llvm.extractvalue %pair[0] : !llvm.struct<(i32, array<2 x i32>)>
  %remainder = llvm.extractvalue %pair[1, 1] : !llvm.struct<(i32, array<2 x i32>)>
  llvm.call @show(%quotient) : (i32) -> ()
  llvm.call @show(%remainder) : (i32) -> ()

  %bytes = llvm.bitcast %minus : i32 to vector<4xi8>
  %wide = llvm.zext %bytes : vector<4xi8> to vector<4xi32>
  %changed = llvm.insertelement %seven, %wide[%one : i32] : vector<4xi32>
  %picked = llvm.shufflevector %changed, %wide [1, 4, 7] : vector<4xi32>
  %sum = "llvm.intr.vector.reduce.add"(%picked) : (vector<3xi32>) -> i32
  llvm.call @show(%sum) : (i32) -> ()
  %zeros = "llvm.intr.ctlz"(%sum) <{is_zero_poison = false}> : (i32) -> i32
  llvm.call @show(%zeros) : (i32) -> ()

  %floats = llvm.mlir.constant(dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.5]> : vector<6xf32>) : vector<6xf32>
  %turned = llvm.intr.matrix.transpose %floats {rows = 2 : i32, columns = 3 : i32} : vector<6xf32> into vector<6xf32>
  %square = llvm.intr.matrix.multiply %floats, %turned {lhs_rows = 2 : i32, lhs_columns = 3 : i32, rhs_columns = 2 : i32}
      : (vector<6xf32>, vector<6xf32>) -> vector<4xf32>
  %corner = llvm.extractelement %square[%one : i32] : vector<4xf32>
  llvm.call @show_float(%corner) : (f32) -> ()
  %start = llvm.sitofp %minus : i32 to f32
  %roots = llvm.intr.sqrt(%square) : (vector<4xf32>) -> vector<4xf32>
  %total = "llvm.intr.vector.reduce.fadd"(%start, %roots) : (f32, vector<4xf32>) -> f32
  %cubed = llvm.intr.powi(%total, %remainder) : (f32, i32) -> f32
  %is_less = llvm.fcmp "olt" %total, %corner : f32
  %chosen = llvm.select %is_less, %cubed, %corner : i1, f32
  llvm.call @show_float(%chosen) : (f32) -> ()

  %rows = llvm.mlir.constant(dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>) : !llvm.array<2 x vector<2xi32>>
  %row = llvm.extractvalue %rows[1] : !llvm.array<2 x vector<2xi32>>
  %three = llvm.extractelement %row[%zero : i32] : vector<2xi32>
  llvm.call @show(%three) : (i32) -> ()
  %wrapped = llvm.mlir.constant(321 : index) : i8
  %letter = llvm.zext %wrapped : i8 to i32
  %written = llvm.call @putchar(%letter) : (i32) -> i32
  llvm.return
}
