// RUN: pyasyncopt %s -split-input-file | FileCheck %s
// RUN: pyasyncopt %s -split-input-file -allow-unregistered-dialect | FileCheck %s

// CHECK-LABEL: func.func @renamed
func @renamed(%i: i32, %f: f32) {
  %0 = addi %i, %i : i32                      // CHECK-NEXT: arith.addi %arg0, %arg0 : i32
  %1 = subi %i, %i : i32                      // CHECK-NEXT: arith.subi %arg0, %arg0 : i32
  %2 = muli %i, %i : i32                      // CHECK-NEXT: arith.muli %arg0, %arg0 : i32
  %3 = divi_signed %i, %i : i32               // CHECK-NEXT: arith.divsi %arg0, %arg0 : i32
  %4 = divi_unsigned %i, %i : i32             // CHECK-NEXT: arith.divui %arg0, %arg0 : i32
  %5 = remi_signed %i, %i : i32               // CHECK-NEXT: arith.remsi %arg0, %arg0 : i32
  %6 = remi_unsigned %i, %i : i32             // CHECK-NEXT: arith.remui %arg0, %arg0 : i32
  %7 = ceildivi_signed %i, %i : i32           // CHECK-NEXT: arith.ceildivsi %arg0, %arg0 : i32
  %8 = floordivi_signed %i, %i : i32          // CHECK-NEXT: arith.floordivsi %arg0, %arg0 : i32
  %9 = and %i, %i : i32                       // CHECK-NEXT: arith.andi %arg0, %arg0 : i32
  %10 = or %i, %i : i32                       // CHECK-NEXT: arith.ori %arg0, %arg0 : i32
  %11 = xor %i, %i : i32                      // CHECK-NEXT: arith.xori %arg0, %arg0 : i32
  %12 = shift_left %i, %i : i32               // CHECK-NEXT: arith.shli %arg0, %arg0 : i32
  %13 = shift_right_signed %i, %i : i32       // CHECK-NEXT: arith.shrsi %arg0, %arg0 : i32
  %14 = shift_right_unsigned %i, %i : i32     // CHECK-NEXT: arith.shrui %arg0, %arg0 : i32
  %15 = addf %f, %f : f32                     // CHECK-NEXT: arith.addf %arg1, %arg1 : f32
  %16 = subf %f, %f : f32                     // CHECK-NEXT: arith.subf %arg1, %arg1 : f32
  %17 = mulf %f, %f : f32                     // CHECK-NEXT: arith.mulf %arg1, %arg1 : f32
  %18 = divf %f, %f : f32                     // CHECK-NEXT: arith.divf %arg1, %arg1 : f32
  %19 = remf %f, %f : f32                     // CHECK-NEXT: arith.remf %arg1, %arg1 : f32
  %20 = negf %f : f32                         // CHECK-NEXT: arith.negf %arg1 : f32
  %21 = arith.maxf %f, %f : f32               // CHECK-NEXT: arith.maximumf %arg1, %arg1 : f32
  %22 = arith.minf %f, %f : f32               // CHECK-NEXT: arith.minimumf %arg1, %arg1 : f32
  %23 = index_cast %i : i32 to index          // CHECK-NEXT: arith.index_cast %arg0 : i32 to index
  %24 = trunci %i : i32 to i8                 // CHECK-NEXT: arith.trunci %arg0 : i32 to i8
  %25 = sexti %i : i32 to i64                 // CHECK-NEXT: arith.extsi %arg0 : i32 to i64
  %26 = zexti %i : i32 to i64                 // CHECK-NEXT: arith.extui %arg0 : i32 to i64
  %27 = sitofp %i : i32 to f32                // CHECK-NEXT: arith.sitofp %arg0 : i32 to f32
  %28 = uitofp %i : i32 to f32                // CHECK-NEXT: arith.uitofp %arg0 : i32 to f32
  %29 = fptosi %f : f32 to i32                // CHECK-NEXT: arith.fptosi %arg1 : f32 to i32
  %30 = fptoui %f : f32 to i32                // CHECK-NEXT: arith.fptoui %arg1 : f32 to i32
  %31 = fpext %f : f32 to f64                 // CHECK-NEXT: arith.extf %arg1 : f32 to f64
  %32 = fptrunc %f : f32 to f16               // CHECK-NEXT: arith.truncf %arg1 : f32 to f16
  %33 = absf %f : f32                         // CHECK-NEXT: math.absf %arg1 : f32
  %34 = math.abs %f : f32                     // CHECK-NEXT: math.absf %arg1 : f32
  %35 = ceilf %f : f32                        // CHECK-NEXT: math.ceil %arg1 : f32
  %36 = floorf %f : f32                       // CHECK-NEXT: math.floor %arg1 : f32
  %37 = sqrt %f : f32                         // CHECK-NEXT: math.sqrt %arg1 : f32
  %38 = rsqrt %f : f32                        // CHECK-NEXT: math.rsqrt %arg1 : f32
  %39 = exp %f : f32                          // CHECK-NEXT: math.exp %arg1 : f32
  %40 = log %f : f32                          // CHECK-NEXT: math.log %arg1 : f32
  %41 = tanh %f : f32                         // CHECK-NEXT: math.tanh %arg1 : f32
  %42 = sin %f : f32                          // CHECK-NEXT: math.sin %arg1 : f32
  %43 = cos %f : f32                          // CHECK-NEXT: math.cos %arg1 : f32
  %44 = copysign %f, %f : f32                 // CHECK-NEXT: math.copysign %arg1, %arg1 : f32
  %45 = fmaf %f, %f, %f : f32                 // CHECK-NEXT: math.fma %arg1, %arg1, %arg1 : f32
  %46 = std.addi %i, %i : i32                 // CHECK-NEXT: arith.addi %arg0, %arg0 : i32
  return
}

// -----

// CHECK-LABEL: func.func @choices
// CHECK-NEXT:    %c1_i32 = arith.constant 1 : i32
// CHECK-NEXT:    %cst = arith.constant dense<2.000000e+00> : vector<2xf32>
// CHECK-NEXT:    %true = arith.constant true
// CHECK-NEXT:    %0 = arith.cmpi slt, %arg0, %c1_i32 : i32
// CHECK-NEXT:    %1 = arith.cmpf oge, %cst, %cst : vector<2xf32>
// CHECK-NEXT:    %2 = arith.select %0, %arg0, %c1_i32 : i32
// CHECK-NEXT:    %3 = arith.select %1, %cst, %cst : vector<2xi1>, vector<2xf32>
func.func @choices(%x: i32) {
  %one = constant 1 : i32
  %twos = constant dense<2.0> : vector<2xf32>
  %yes = std.constant true
  %less = cmpi "slt", %x, %one : i32
  %mask = cmpf oge, %twos, %twos : vector<2xf32>
  %min = select %less, %x, %one : i32
  %mixed = select %mask, %twos, %twos : vector<2xi1>, vector<2xf32>
  return
}

// -----

// The first op is old only because a later one shows that the file is.
// CHECK-LABEL: func.func @generic
// CHECK-NEXT:    %0 = arith.shrui %arg0, %arg0 : i32
// CHECK-NEXT:    %1 = arith.cmpi ult, %arg0, %0 : i32
// CHECK-NEXT:    %2 = arith.select %1, %arg1, %arg1 : f32
// CHECK-NEXT:    %3 = math.absf %2 : f32
// CHECK-NEXT:    %4 = arith.minimumf %2, %3 : f32
func.func @generic(%i: i32, %f: f32) {
  %0 = "std.shift_right_unsigned"(%i, %i) : (i32, i32) -> i32
  %1 = "std.cmpi"(%i, %0) {predicate = 6 : i64} : (i32, i32) -> i1
  %2 = "std.select"(%1, %f, %f) : (i1, f32, f32) -> f32
  %3 = "math.abs"(%2) : (f32) -> f32
  %4 = "arith.minf"(%2, %3) : (f32, f32) -> f32
  return
}
