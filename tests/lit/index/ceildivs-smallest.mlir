// RUN: pyasyncopt %s -canonicalize | FileCheck %s

// mlir-opt negates the dividend, which overflows, and gives a positive quotient.

// CHECK: index.constant -2305843009213693952
func.func @smallest() -> index {
  %smallest = index.constant -9223372036854775808
  %four = index.constant 4
  %0 = index.ceildivs %smallest, %four
  return %0 : index
}
