// RUN: pyasyncopt %s -run | FileCheck %s --match-full-lines

func.func private @printI64(i64)
func.func private @printU64(i64)
func.func private @printF32(f32)
func.func private @printOpen()
func.func private @printComma()
func.func private @printClose()
func.func private @printNewline()
func.func private @printMemref1dI64(memref<?xi64>) attributes {llvm.emit_c_interface}
func.func private @printMemrefShapeI64(memref<*xi64>) attributes {llvm.emit_c_interface}
func.func private @verifyMemRefI64(memref<*xi64>, memref<*xi64>) -> i64 attributes {llvm.emit_c_interface}

func.func @main() {
  %minus = arith.constant -2 : i64
  %third = arith.constant 0.333333343 : f32
  // CHECK: ( -2, 18446744073709551614, 0.333333 )
  call @printOpen() : () -> ()
  call @printI64(%minus) : (i64) -> ()
  call @printComma() : () -> ()
  call @printU64(%minus) : (i64) -> ()
  call @printComma() : () -> ()
  call @printF32(%third) : (f32) -> ()
  call @printClose() : () -> ()
  call @printNewline() : () -> ()

  // CHECK-NEXT: a half: 0.333252, -nan
  vector.print str "a half: "
  %half = arith.truncf %third : f32 to f16
  vector.print %half : f16 punctuation <comma>
  %negative_nan = arith.constant 0xFFC00000 : f32
  vector.print %negative_nan : f32

  %matrix = arith.constant dense<[[1.0, -4.0], [9.0, 2.5e10]]> : vector<2x2xf32>
  %splat = arith.constant dense<2.0> : vector<2x2xf32>
  %is_less = arith.cmpf olt, %matrix, %splat : vector<2x2xf32>
  %roots = math.sqrt %matrix : vector<2x2xf32>
  %mixed = arith.select %is_less, %splat, %roots : vector<2x2xi1>, vector<2x2xf32>
  // CHECK-NEXT: ( ( 1, 1 ), ( 0, 0 ) )
  vector.print %is_less : vector<2x2xi1>
  // CHECK-NEXT: ( ( 2, 2 ), ( 3, 158114 ) )
  vector.print %mixed : vector<2x2xf32>
  %bytes = arith.constant dense<[100, -1]> : vector<2xi8>
  %low, %high = arith.mului_extended %bytes, %bytes : vector<2xi8>
  // CHECK-NEXT: ( 39, -2 )
  vector.print %high : vector<2xi8>

  %c3 = arith.constant 3 : index
  %buffer = memref.alloc(%c3) : memref<?xi64>
  linalg.fill ins(%minus : i64) outs(%buffer : memref<?xi64>)
  // CHECK-NEXT: Memref base@ = {{0x[0-9a-f]+}} rank = 1 offset = 0 sizes = [3] strides = [1] data =
  // CHECK-NEXT: [-2,  -2,  -2]
  call @printMemref1dI64(%buffer) : (memref<?xi64>) -> ()
  %any = memref.cast %buffer : memref<?xi64> to memref<*xi64>
  // CHECK-NEXT: Unranked Memref base@ = {{0x[0-9a-f]+}} rank = 1 offset = 0 sizes = [3] strides = [1]
  call @printMemrefShapeI64(%any) : (memref<*xi64>) -> ()
  %differences = call @verifyMemRefI64(%any, %any) : (memref<*xi64>, memref<*xi64>) -> i64
  // CHECK-NEXT: 0
  vector.print %differences : i64
  return
}
