// RUN: pyasyncopt %s -run | FileCheck %s

func.func private @printMemrefI32(tensor<*xi32>)

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %nine = arith.constant 9 : i32
  %t = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %true = arith.constant true
  %buffer = bufferization.to_buffer %t read_only : tensor<2x3xi32> to memref<2x3xi32>
  %copy = bufferization.clone %buffer : memref<2x3xi32> to memref<2x3xi32>
  memref.store %nine, %copy[%c0, %c1] : memref<2x3xi32>
  %value = bufferization.to_tensor %copy restrict : memref<2x3xi32> to tensor<2x3xi32>
  %own = bufferization.alloc_tensor() copy(%value) : tensor<2x3xi32>
  bufferization.materialize_in_destination %t in writable %copy : (tensor<2x3xi32>, memref<2x3xi32>) -> ()
  %own_any = tensor.cast %own : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%own_any) : (tensor<*xi32>) -> ()
  %kept:2 = bufferization.dealloc (%copy : memref<2x3xi32>) if (%true) retain (%copy, %buffer : memref<2x3xi32>, memref<2x3xi32>)
  vector.print %kept#0 : i1
  vector.print %kept#1 : i1
  %element = memref.load %copy[%c0, %c1] : memref<2x3xi32>
  vector.print %element : i32
  bufferization.dealloc (%copy, %copy : memref<2x3xi32>, memref<2x3xi32>) if (%kept#0, %true)
  return
}

// CHECK: sizes = [2, 3]
// CHECK-NEXT{LITERAL}: [[1, 9, 3],
// CHECK-NEXT: [4, 5, 6]]
// CHECK-NEXT: 1
// CHECK-NEXT: 0
// CHECK-NEXT: 2
