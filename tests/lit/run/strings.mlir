// RUN: pyasyncopt %s -run -split-input-file -verify-diagnostics | filecheck %s --match-full-lines

llvm.mlir.global internal constant @format("%s has %.3s %d, %4.1f\0A\00")
llvm.mlir.global internal constant @word("a kernel\00")
llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func @puts(!llvm.ptr) -> i32
func.func private @printString(!llvm.ptr)
func.func private @fillResource1DInt(memref<2xi32>, i32)

func.func @main() {
  %format = llvm.mlir.addressof @format : !llvm.ptr
  %word = llvm.mlir.addressof @word : !llvm.ptr
  %two = llvm.mlir.constant(2 : index) : i64
  %rest = llvm.getelementptr %word[0, %two] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<9 x i8>
  %seven = arith.constant 7 : i32
  %half = llvm.mlir.constant(0.5 : f64) : f64
  // CHECK: a kernel has ker 7, 0.5
  %count = llvm.call @printf(%format, %word, %rest, %seven, %half) vararg(!llvm.func<i32 (ptr, ...)>)
    : (!llvm.ptr, !llvm.ptr, !llvm.ptr, i32, f64) -> i32
  // CHECK-NEXT: kernela kernel
  call @printString(%rest) : (!llvm.ptr) -> ()
  %status = llvm.call @puts(%word) : (!llvm.ptr) -> i32

  %pair = memref.alloca() : memref<2xi32>
  call @fillResource1DInt(%pair, %count) : (memref<2xi32>, i32) -> ()
  %last = affine.load %pair[1] : memref<2xi32>
  // CHECK-NEXT: 25
  vector.print %last : i32
  return
}

// -----

llvm.mlir.global internal constant @endless("abc")
llvm.func @puts(!llvm.ptr) -> i32

func.func @main() {
  %text = llvm.mlir.addressof @endless : !llvm.ptr
  // expected-error @+1 {{out-of-bounds access: no zero ends this string within its global}}
  %status = llvm.call @puts(%text) : (!llvm.ptr) -> i32
  return
}
