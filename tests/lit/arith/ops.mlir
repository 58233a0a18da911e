// RUN: pyasyncopt %s | FileCheck %s
// RUN: pyasyncopt %s -mlir-print-op-generic | pyasyncopt | FileCheck %s

// CHECK-LABEL: @integers(
// CHECK-NEXT: arith.addi %arg0, %arg0 : i32
// CHECK-NEXT: arith.subi %arg0, %arg0 : i32
// CHECK-NEXT: arith.muli %arg0, %arg0 : i32
// CHECK-NEXT: arith.divui %arg0, %arg0 : i32
// CHECK-NEXT: arith.divsi %arg0, %arg0 : i32
// CHECK-NEXT: arith.ceildivui %arg0, %arg0 : i32
// CHECK-NEXT: arith.ceildivsi %arg0, %arg0 : i32
// CHECK-NEXT: arith.floordivsi %arg0, %arg0 : i32
// CHECK-NEXT: arith.remui %arg0, %arg0 : i32
// CHECK-NEXT: arith.remsi %arg0, %arg0 : i32
// CHECK-NEXT: arith.andi %arg0, %arg0 : i32
// CHECK-NEXT: arith.ori %arg0, %arg0 : i32
// CHECK-NEXT: arith.xori %arg0, %arg0 : i32
// CHECK-NEXT: arith.shli %arg0, %arg0 : i32
// CHECK-NEXT: arith.shrui %arg0, %arg0 : i32
// CHECK-NEXT: arith.shrsi %arg0, %arg0 : i32
// CHECK-NEXT: arith.maxsi %arg0, %arg0 : i32
// CHECK-NEXT: arith.maxui %arg0, %arg0 : i32
// CHECK-NEXT: arith.minsi %arg0, %arg0 : i32
// CHECK-NEXT: arith.minui %arg0, %arg0 : i32
// CHECK-NEXT: arith.mulsi_extended %arg0, %arg0 : i32
// CHECK-NEXT: arith.mului_extended %arg0, %arg0 : i32
// CHECK-NEXT: arith.addui_extended %arg1, %arg1 : vector<[4]xi8>, vector<[4]xi1>
// CHECK-NEXT: arith.addi %arg2, %arg2 {note} : tensor<?xindex>
func.func @integers(%a: i32, %v: vector<[4]xi8>, %t: tensor<?xindex>) {
  %0 = arith.addi %a, %a : i32
  %1 = arith.subi %a, %a : i32
  %2 = arith.muli %a, %a : i32
  %3 = arith.divui %a, %a : i32
  %4 = arith.divsi %a, %a : i32
  %5 = arith.ceildivui %a, %a : i32
  %6 = arith.ceildivsi %a, %a : i32
  %7 = arith.floordivsi %a, %a : i32
  %8 = arith.remui %a, %a : i32
  %9 = arith.remsi %a, %a : i32
  %10 = arith.andi %a, %a : i32
  %11 = arith.ori %a, %a : i32
  %12 = arith.xori %a, %a : i32
  %13 = arith.shli %a, %a : i32
  %14 = arith.shrui %a, %a : i32
  %15 = arith.shrsi %a, %a : i32
  %16 = arith.maxsi %a, %a : i32
  %17 = arith.maxui %a, %a : i32
  %18 = arith.minsi %a, %a : i32
  %19 = arith.minui %a, %a : i32
  %20:2 = arith.mulsi_extended %a, %a : i32
  %21:2 = arith.mului_extended %a, %a : i32
  %22:2 = arith.addui_extended %v, %v : vector<[4]xi8>, vector<[4]xi1>
  %23 = arith.addi %t, %t {note} : tensor<?xindex>
  return
}

// CHECK-LABEL: @floats(
// CHECK-NEXT: arith.addf %arg0, %arg0 : f32
// CHECK-NEXT: arith.subf %arg0, %arg0 : f32
// CHECK-NEXT: arith.mulf %arg0, %arg0 : f32
// CHECK-NEXT: arith.divf %arg0, %arg0 : f32
// CHECK-NEXT: arith.remf %arg0, %arg0 : f32
// CHECK-NEXT: arith.maximumf %arg0, %arg0 : f32
// CHECK-NEXT: arith.minimumf %arg0, %arg0 : f32
// CHECK-NEXT: arith.maxnumf %arg0, %arg0 : f32
// CHECK-NEXT: arith.minnumf %arg0, %arg0 : f32
// CHECK-NEXT: arith.negf %arg0 : f32
func.func @floats(%x: f32) {
  %0 = arith.addf %x, %x : f32
  %1 = arith.subf %x, %x : f32
  %2 = arith.mulf %x, %x : f32
  %3 = arith.divf %x, %x : f32
  %4 = arith.remf %x, %x : f32
  %5 = arith.maximumf %x, %x : f32
  %6 = arith.minimumf %x, %x : f32
  %7 = arith.maxnumf %x, %x : f32
  %8 = arith.minnumf %x, %x : f32
  %9 = arith.negf %x : f32
  return
}

// CHECK-LABEL: @flags(
// CHECK-NEXT: arith.addi %arg0, %arg0 overflow<nsw, nuw> : i32
// CHECK-NEXT: arith.shli %arg0, %arg0 : i32
// CHECK-NEXT: arith.trunci %arg0 overflow<nuw> : i32 to i8
// CHECK-NEXT: arith.divsi %arg0, %arg0 exact : i32
// CHECK-NEXT: arith.addf %arg1, %arg1 fastmath<nnan,afn> : f32
// CHECK-NEXT: arith.mulf %arg1, %arg1 fastmath<fast> : f32
// CHECK-NEXT: arith.extf %arg1 fastmath<none> : f32 to f64
// CHECK-NEXT: arith.truncf %arg1 toward_zero fastmath<contract> : f32 to bf16
func.func @flags(%a: i32, %x: f32) {
  %0 = arith.addi %a, %a overflow<nuw, nsw> : i32
  %1 = arith.shli %a, %a overflow<none> : i32
  %2 = arith.trunci %a overflow<nuw> : i32 to i8
  %3 = arith.divsi %a, %a exact : i32
  %4 = arith.addf %x, %x fastmath<afn, nnan> : f32
  %5 = arith.mulf %x, %x fastmath<reassoc,nnan,ninf,nsz,arcp,contract,afn> : f32
  %6 = arith.extf %x fastmath<none> : f32 to f64
  %7 = arith.truncf %x toward_zero fastmath<contract> : f32 to bf16
  return
}

// CHECK-LABEL: @casts(
// CHECK-NEXT: arith.extui %arg0 : i32 to i64
// CHECK-NEXT: arith.extsi %arg0 : i32 to i33
// CHECK-NEXT: arith.uitofp %arg0 : i32 to f16
// CHECK-NEXT: arith.sitofp %arg0 : i32 to f80
// CHECK-NEXT: arith.fptoui %arg1 : f32 to i1
// CHECK-NEXT: arith.fptosi %arg1 : f32 to i64
// CHECK-NEXT: arith.index_cast %arg3 : memref<?xi32> to memref<?xindex>
// CHECK-NEXT: arith.index_castui %arg0 : i32 to index
// CHECK-NEXT: arith.bitcast %arg1 : f32 to i32
// CHECK-NEXT: arith.scaling_extf %arg1, %arg2 : f32, f8E8M0FNU to f64
// CHECK-NEXT: arith.scaling_truncf %arg1, %arg2 upward : f32, f8E8M0FNU to f4E2M1FN
func.func @casts(%a: i32, %x: f32, %s: f8E8M0FNU, %m: memref<?xi32>) {
  %0 = arith.extui %a : i32 to i64
  %1 = arith.extsi %a : i32 to i33
  %2 = arith.uitofp %a : i32 to f16
  %3 = arith.sitofp %a : i32 to f80
  %4 = arith.fptoui %x : f32 to i1
  %5 = arith.fptosi %x : f32 to i64
  %6 = arith.index_cast %m : memref<?xi32> to memref<?xindex>
  %7 = arith.index_castui %a : i32 to index
  %8 = arith.bitcast %x : f32 to i32
  %9 = arith.scaling_extf %x, %s : f32, f8E8M0FNU to f64
  %10 = arith.scaling_truncf %x, %s upward : f32, f8E8M0FNU to f4E2M1FN
  return
}

// CHECK-LABEL: @choices(
// CHECK-NEXT: arith.cmpi uge, %arg3, %arg3 : index
// CHECK-NEXT: arith.cmpi ne, %arg0, %arg0 : i1
// CHECK-NEXT: arith.cmpf une, %arg2, %arg2 fastmath<ninf> : vector<2xf32>
// CHECK-NEXT: arith.select %arg0, %arg2, %arg2 : vector<2xf32>
// CHECK-NEXT: arith.select %arg1, %arg2, %arg2 {note} : vector<2xi1>, vector<2xf32>
func.func @choices(%c: i1, %mask: vector<2xi1>, %v: vector<2xf32>, %i: index) {
  %0 = arith.cmpi uge, %i, %i : index
  %1 = arith.cmpi "ne", %c, %c : i1
  %2 = arith.cmpf une, %v, %v fastmath<ninf> : vector<2xf32>
  %3 = arith.select %c, %v, %v : vector<2xf32>
  %4 = arith.select %mask, %v, %v {note} : vector<2xi1>, vector<2xf32>
  return
}
