// RUN: pyasyncopt %s -load-plugin=%examples/plugin/dma.py -async-check -verify-diagnostics -o /dev/null
// RUN: pyasyncopt %s -load-plugin=%examples/plugin/dma.py -async-simplify-deps | FileCheck %s
// RUN: pyasyncopt %s -load-plugin=%examples/plugin/dma.py -async-graph=%t.dot -o /dev/null
// RUN: FileCheck %s --check-prefix=GRAPH < %t.dot
// RUN: pyasyncopt %s -load-plugin=%examples/plugin/dma.py -run | FileCheck %s --check-prefix=OUTPUT
// RUN: not pyasyncopt %examples/plugin/dma.mlir -load-plugin=%examples/plugin/dma.py -run 2>&1 | FileCheck %s --check-prefix=RACE

// GRAPH: dma.copy
// GRAPH: ->
// RACE: error: data race on %staged

// CHECK-LABEL: func.func @main
// CHECK:      %[[FIRST:.*]] = dma.copy async %
// CHECK:      %[[SECOND:.*]] = dma.copy async [%[[FIRST]]] %
// CHECK-NEXT: %[[THIRD:.*]] = dma.copy async [%[[SECOND]]] %
// CHECK-NEXT: gpu.wait [%[[THIRD]]]
func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %a = memref.alloc() : memref<4xi32>
  %b = memref.alloc() : memref<4xi32>
  %c = memref.alloc() : memref<4xi32>
  %five = arith.constant 5 : i32
  %nine = arith.constant 9 : i32
  linalg.fill ins(%five : i32) outs(%a : memref<4xi32>)
  %first = dma.copy async %c2 from %a to %b : memref<4xi32>, memref<4xi32>
  // Past what the copy writes, so this is no race.
  memref.store %nine, %b[%c2] : memref<4xi32>
  %second = dma.copy async [%first] %c2 from %b to %c : memref<4xi32>, memref<4xi32>
  %third = dma.copy async [%first, %second] %c1 from %c to %a : memref<4xi32>, memref<4xi32>
  gpu.wait [%second, %third]
  // OUTPUT: 5
  %copied = memref.load %c[%c1] : memref<4xi32>
  vector.print %copied : i32
  // OUTPUT-NEXT: 9
  %kept = memref.load %b[%c2] : memref<4xi32>
  vector.print %kept : i32
  return
}
