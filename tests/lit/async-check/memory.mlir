// RUN: pyasyncopt %s -split-input-file -async-check -verify-diagnostics

func.func @source_changes_during_dma(%slow: memref<8xf32>, %fast: memref<8xf32, 1>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %tag = memref.alloc() : memref<1xi32>
  // expected-note @below {{it goes on until a wait covers it}}
  memref.dma_start %slow[%c0], %fast[%c0], %c4, %tag[%c0] : memref<8xf32>, memref<8xf32, 1>, memref<1xi32>
  memref.store %x, %slow[%c4] : memref<8xf32>
  // expected-error @below {{data race on %slow[3]}}
  memref.store %x, %slow[%c3] : memref<8xf32>
  memref.dma_wait %tag[%c0], %c4 : memref<1xi32>
  return
}

// -----

func.func @tags(%given: memref<1xi32>) {
  %c0 = arith.constant 0 : index
  %own = memref.alloc() : memref<1xi32>
  // expected-error @below {{deadlock: the host waits for a transfer with the tag %own}}
  memref.dma_wait %own[%c0], %c0 : memref<1xi32>
  return
}
func.func @started_by_the_caller(%given: memref<1xi32>) {
  %c0 = arith.constant 0 : index
  memref.dma_wait %given[%c0], %c0 : memref<1xi32>
  return
}

// -----

func.func @allocation(%x: f32) {
  // expected-note @below {{a gpu.wait for %made on the host first}}
  %m, %made = gpu.alloc async host_shared () : memref<f32>
  // expected-error @below {{use before allocation of %m}}
  memref.store %x, %m[] : memref<f32>
  return
}

// -----

func.func @views(%bytes: memref<16xi8>) {
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %m = memref.alloc(%c3) : memref<?xf32>
  // expected-error @below {{invalid view: a memref with the size 3 in dimension 0 cannot be cast to memref<4xf32>}}
  %four = memref.cast %m : memref<?xf32> to memref<4xf32>
  // expected-error @below {{invalid view: the result has 8 elements, and its source 3}}
  %pairs = memref.expand_shape %m [[0, 1]] output_shape [%c4, 2] : memref<?xf32> into memref<?x2xf32>
  // expected-error @below {{invalid view: bytes 4 to 20 are not all within the 16}}
  %floats = memref.view %bytes[%c4][] : memref<16xi8> to memref<4xf32>
  return
}
