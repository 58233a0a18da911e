// RUN: pyasyncopt %s | FileCheck %s
// RUN: pyasyncopt %s -mlir-print-op-generic -o %t && pyasyncopt %s | pyasyncopt -mlir-print-op-generic | diff %t -

// CHECK: {denormal = 0x7FC00000 : f80, fine = 0x3FFF0000000000000000000000000001 : f128, plain = 1.500000e+00 : f128}
func.func private @floats() attributes {denormal = 0x7FC00000 : f80, fine = 0x3FFF0000000000000000000000000001 : f128, plain = 1.5 : f128}

func.func @terminators(%n: index) {
  // CHECK: "scf.reduce"() {tag}
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    "scf.reduce"() {tag} : () -> ()
  }
  // CHECK: scf.yield {tag}
  scf.for %i = %n to %n step %n {
    scf.yield {tag}
  }
  return
}

func.func @transfers(%m: memref<4xf32>, %flag: memref<i32>, %n: index) {
  // CHECK: "memref.dma_start"({{.*}}) {tag}
  "memref.dma_start"(%m, %n, %m, %n, %n, %flag) {tag} : (memref<4xf32>, index, memref<4xf32>, index, index, memref<i32>) -> ()
  // CHECK: "affine.dma_wait"({{.*}}) {tag, tag_map
  "affine.dma_wait"(%flag, %n) {tag, tag_map = affine_map<() -> ()>} : (memref<i32>, index) -> ()
  return
}

func.func @wide_case(%key: i128) {
  // CHECK: "cf.switch"
  cf.switch %key : i128, [default: ^end, -1: ^end]
^end:
  return
}
