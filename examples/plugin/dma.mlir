// Two copies through a staging row. The second lacks its dependency on the first.
func.func @main() {
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %input = memref.alloc() : memref<8xi32>
  %staged = memref.alloc() : memref<8xi32>
  %output = memref.alloc() : memref<8xi32>
  %seven = arith.constant 7 : i32
  linalg.fill ins(%seven : i32) outs(%input : memref<8xi32>)

  %first = dma.copy async %c4 from %input to %staged : memref<8xi32>, memref<8xi32>
  %second = dma.copy async %c4 from %staged to %output : memref<8xi32>, memref<8xi32>
  gpu.wait [%first, %second]

  %x = memref.load %output[%c3] : memref<8xi32>
  vector.print %x : i32
  return
}
