// RUN: pyasyncopt %s -split-input-file -run -verify-diagnostics | filecheck %s --match-full-lines

// A DMA runs until its wait, which may be in another task. The stride is that of the slower memory.
// CHECK: ( 1, 2, 5, 6 )
memref.global constant @slow : memref<8xi32> = dense<[1, 2, 3, 4, 5, 6, 7, 8]>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %slow = memref.get_global @slow : memref<8xi32>
  %fast = memref.alloc() : memref<4xi32, 1>
  %tag = memref.alloc() : memref<1xi32>
  %reader = async.execute {
    memref.dma_wait %tag[%c0], %c4 : memref<1xi32>
    %all = vector.load %fast[%c0] : memref<4xi32, 1>, vector<4xi32>
    vector.print %all : vector<4xi32>
    async.yield
  }
  memref.dma_start %slow[%c0], %fast[%c0], %c4, %tag[%c0], %c4, %c2 : memref<8xi32>, memref<4xi32, 1>, memref<1xi32>
  return
}

// -----

// Until then its source may not change.
func.func @main() {
  %c2 = arith.constant 2 : index
  %slow = memref.alloc() : memref<2xindex>
  %fast = memref.alloc() : memref<2xindex, 1>
  %tag = memref.alloc() : memref<1xi32>
  // expected-note @below {{it goes on until a wait covers it}}
  affine.dma_start %slow[0], %fast[0], %tag[0], %c2 : memref<2xindex>, memref<2xindex, 1>, memref<1xi32>
  // expected-error @below {{data race on %slow[1]: the host writes it and the affine.dma_start}}
  affine.store %c2, %slow[1] : memref<2xindex>
  affine.dma_wait %tag[0], %c2 : memref<1xi32>
  return
}

// -----

func.func @main() {
  %c2 = arith.constant 2 : index
  %tag = memref.alloc() : memref<1xi32>
  // expected-error @below {{deadlock: the host waits for %tag, but no transfer signals it}}
  affine.dma_wait %tag[0], %c2 : memref<1xi32>
  return
}

// -----

// A wait covers all but the latest `numGroups` groups. What is not read is filled with zeros.
// CHECK: 1 0
!tile = memref<2x4xi32, 3>
memref.global constant @rows : memref<4xi32> = dense<[1, 2, 3, 4]>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.get_global @rows : memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) workgroup(%tile : !tile) {
    %first = nvgpu.device_async_copy %rows[%c0], %tile[%c0, %c0], 4, %c1 : memref<4xi32> to !tile
    %early = nvgpu.device_async_create_group %first
    // expected-note @below {{it goes on until a wait covers it}}
    %second = nvgpu.device_async_copy %rows[%c0], %tile[%c1, %c0], 4 : memref<4xi32> to !tile
    %late = nvgpu.device_async_create_group %second
    nvgpu.device_async_wait %late {numGroups = 1 : i32}
    %copied = memref.load %tile[%c0, %c0] : !tile
    %filled = memref.load %tile[%c0, %c1] : !tile
    gpu.printf "%d %d\n", %copied, %filled : i32, i32
    // expected-error @below {{data race on %tile[1, 0]}}
    %pending = memref.load %tile[%c1, %c0] : !tile
    gpu.terminator
  }
  return
}
