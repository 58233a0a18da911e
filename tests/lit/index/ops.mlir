// RUN: pyasyncopt %s | FileCheck %s
// RUN: pyasyncopt %s -mlir-print-op-generic | pyasyncopt | FileCheck %s

// CHECK-LABEL: @all(
// CHECK-NEXT: index.add %arg0, %arg0
// CHECK-NEXT: index.sub %arg0, %arg0
// CHECK-NEXT: index.mul %arg0, %arg0
// CHECK-NEXT: index.divs %arg0, %arg0
// CHECK-NEXT: index.divu %arg0, %arg0
// CHECK-NEXT: index.ceildivs %arg0, %arg0
// CHECK-NEXT: index.ceildivu %arg0, %arg0
// CHECK-NEXT: index.floordivs %arg0, %arg0
// CHECK-NEXT: index.rems %arg0, %arg0
// CHECK-NEXT: index.remu %arg0, %arg0
// CHECK-NEXT: index.maxs %arg0, %arg0
// CHECK-NEXT: index.maxu %arg0, %arg0
// CHECK-NEXT: index.mins %arg0, %arg0
// CHECK-NEXT: index.minu %arg0, %arg0
// CHECK-NEXT: index.shl %arg0, %arg0
// CHECK-NEXT: index.shrs %arg0, %arg0
// CHECK-NEXT: index.shru %arg0, %arg0
// CHECK-NEXT: index.and %arg0, %arg0
// CHECK-NEXT: index.or %arg0, %arg0
// CHECK-NEXT: index.xor %arg0, %arg0
// CHECK-NEXT: index.cmp ule(%arg0, %arg0)
// CHECK-NEXT: index.casts %arg0 : index to i32
// CHECK-NEXT: index.castu %arg1 : ui8 to index
// CHECK-NEXT: index.sizeof
// CHECK-NEXT: index.constant -3
// CHECK-NEXT: index.bool.constant true
func.func @all(%i: index, %a: ui8) {
  %0 = index.add %i, %i
  %1 = index.sub %i, %i
  %2 = index.mul %i, %i
  %3 = index.divs %i, %i
  %4 = index.divu %i, %i
  %5 = index.ceildivs %i, %i
  %6 = index.ceildivu %i, %i
  %7 = index.floordivs %i, %i
  %8 = index.rems %i, %i
  %9 = index.remu %i, %i
  %10 = index.maxs %i, %i
  %11 = index.maxu %i, %i
  %12 = index.mins %i, %i
  %13 = index.minu %i, %i
  %14 = index.shl %i, %i
  %15 = index.shrs %i, %i
  %16 = index.shru %i, %i
  %17 = index.and %i, %i
  %18 = index.or %i, %i
  %19 = index.xor %i, %i
  %20 = index.cmp ule(%i, %i)
  %21 = index.casts %i : index to i32
  %22 = index.castu %a : ui8 to index
  %23 = index.sizeof
  %24 = index.constant -3
  %25 = index.bool.constant true
  return
}
