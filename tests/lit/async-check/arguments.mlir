// RUN: pyasyncopt %s -split-input-file -async-check -verify-diagnostics

func.func @second_iteration(%m: memref<f32>, %n: index, %x: f32) {
  affine.for %i = 0 to %n step 256 {
    // expected-error @below {{in no fixed order, when %n = 1024}}
    // expected-note @below {{wait for the one before}}
    %t = gpu.memset async %m, %x : memref<f32>, f32
  }
  return
}

// -----

!tile = memref<?xf32, strided<[1], offset: ?>>
func.func @tiles_that_overlap_by_one(%m: memref<?xf32>, %size: index, %x: f32) {
  %c1 = arith.constant 1 : index
  %more = arith.addi %size, %c1 : index
  %low = memref.subview %m[0] [%more] [1] : memref<?xf32> to memref<?xf32, strided<[1]>>
  %high = memref.subview %m[%size] [%size] [1] : memref<?xf32> to !tile
  // expected-note @below {{writes %m here}}
  %0 = gpu.memset async %low, %x : memref<?xf32, strided<[1]>>, f32
  // expected-error @below {{when %size = 2}}
  %1 = gpu.memset async %high, %x : !tile, f32
  return
}

// -----

!tile = memref<?xf32, strided<[1], offset: ?>>
func.func @tiles_that_fit(%m: memref<?xf32>, %step: index, %x: f32) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %m, %c0 : memref<?xf32>
  scf.for %i = %c0 to %n step %step {
    %size = affine.min affine_map<(i)[n, s] -> (s, n - i)>(%i)[%n, %step]
    %tile = memref.subview %m[%i] [%size] [1] : memref<?xf32> to !tile
    %t = gpu.memset async %tile, %x : !tile, f32
  }
  return
}

// -----

// Rows of more than four elements would overlap, but they would not fit the source either.
!row = memref<?xf32, strided<[1], offset: ?>>
func.func @sizes_that_are_not_meant(%m: memref<?xf32>, %source: memref<4xf32>, %n: index) {
  affine.for %i = 0 to 8 step 4 {
    %row = memref.subview %m[%i] [%n] [1] : memref<?xf32> to !row
    %t = gpu.memcpy async %row, %source : !row, memref<4xf32>
  }
  return
}

// -----

func.func @flag(%m: memref<f32>, %peek: i1, %x: f32) {
  // expected-note @below {{writes %m here}}
  %t = gpu.memset async %m, %x : memref<f32>, f32
  scf.if %peek {
    // expected-error @below {{when %peek is true}}
    %y = memref.load %m[] : memref<f32>
  }
  return
}

// -----

func.func @a_wait_on_one_path_only(%m: memref<f32>, %sync: i1, %x: f32) {
  // expected-note @below {{writes %m here}}
  %t = gpu.memset async %m, %x : memref<f32>, f32
  scf.if %sync {
    gpu.wait [%t]
  }
  // expected-error @below {{when %sync is false}}
  %y = memref.load %m[] : memref<f32>
  return
}

// -----

func.func @a_case_without_its_wait(%m: memref<f32>, %mode: index, %x: f32) {
  // expected-note @below {{writes %m here}}
  %t = gpu.memset async %m, %x : memref<f32>, f32
  scf.index_switch %mode
  case 17 {
    scf.yield
  }
  default {
    gpu.wait [%t]
  }
  // expected-error @below {{when %mode = 17}}
  %y = memref.load %m[] : memref<f32>
  return
}

// -----

func.func @conditions_that_meet_or_not(%m: memref<f32>, %o: memref<f32>, %n: index, %x: f32) {
  affine.if affine_set<()[n] : (n - 100 >= 0)>()[%n] {
    %0 = gpu.memset async %m, %x : memref<f32>, f32
    // expected-note @below {{writes %o here}}
    %1 = gpu.memset async %o, %x : memref<f32>, f32
    affine.if affine_set<()[n] : (99 - n >= 0)>()[%n] {
      %2 = gpu.memset async %m, %x : memref<f32>, f32
    }
  }
  affine.if affine_set<()[n] : (100 - n >= 0)>()[%n] {
    // expected-error @below {{when %n = 100}}
    %3 = gpu.memset async %o, %x : memref<f32>, f32
  }
  return
}

// -----

!slot = memref<f32, strided<[], offset: ?>>
func.func @a_ring_that_comes_round(%ring: memref<8xf32>, %n: index, %x: f32) {
  affine.for %i = 0 to %n {
    %at = affine.apply affine_map<(i) -> (i mod 8)>(%i)
    %slot = memref.subview %ring[%at] [1] [1] : memref<8xf32> to !slot
    // expected-error @below {{when %n = 18}}
    // expected-note @below {{wait for the one before}}
    %t = gpu.memset async %slot, %x : !slot, f32
  }
  return
}

// -----

func.func @a_cast_says_which_size_is_meant(%m: memref<?xindex>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %m, %c0 : memref<?xindex>
  %all = memref.cast %m : memref<?xindex> to memref<48xindex>
  affine.parallel (%i) = (0) to (symbol(%n)) {
    // expected-error @below {{when dim(%m, 0) = 48}}
    // expected-note @below {{nothing orders the iterations}}
    affine.store %i, %all[%i mod 40] : memref<48xindex>
  }
  return
}

// -----

// With fewer than 32 elements the last wait would have no transfer, but then the loop has nothing to do either.
func.func @sizes_too_small_for_one_chunk(%from: memref<?xf32>, %n: index) {
  %c32 = arith.constant 32 : index
  %to = memref.alloc() : memref<2x32xf32, 1>
  %tag = memref.alloc() : memref<2xi32>
  affine.dma_start %from[0], %to[0, 0], %tag[0], %c32 : memref<?xf32>, memref<2x32xf32, 1>, memref<2xi32>
  affine.for %i = 1 to affine_map<()[n] -> (n floordiv 32)>()[%n] {
    affine.dma_start %from[%i * 32], %to[%i mod 2, 0], %tag[%i mod 2], %c32
      : memref<?xf32>, memref<2x32xf32, 1>, memref<2xi32>
    affine.dma_wait %tag[(%i - 1) mod 2], %c32 : memref<2xi32>
  }
  affine.dma_wait %tag[(symbol(%n) floordiv 32 - 1) mod 2], %c32 : memref<2xi32>
  return
}

// -----

func.func @an_assertion_says_which_size_is_meant(%m: memref<f32>, %n: index, %x: f32) {
  %c40 = arith.constant 40 : index
  %ok = arith.cmpi eq, %n, %c40 : index
  cf.assert %ok, "made for 40"
  affine.for %i = 0 to %n {
    // expected-error @below {{when %n = 40}}
    // expected-note @below {{wait for the one before}}
    %t = gpu.memset async %m, %x : memref<f32>, f32
  }
  return
}

// -----

func.func @freed_in_each_iteration(%m: memref<f32>, %n: index) {
  affine.for %i = 0 to %n {
    // expected-error @below {{frees it again after the host has freed it, when %n = 2}}
    // expected-note @below {{frees it here}}
    memref.dealloc %m : memref<f32>
  }
  return
}

// -----

func.func @a_last_vector_that_runs_into_the_next_row(%m: memref<?xindex>, %width: index) {
  %all = vector.create_mask %width : vector<8xi1>
  affine.parallel (%row) = (0) to (2) {
    %v = vector.broadcast %row : index to vector<8xindex>
    affine.for %i = 0 to %width step 8 {
      %start = arith.muli %row, %width : index
      %at = arith.addi %start, %i : index
      // expected-error @below {{when %width = 17}}
      // expected-note @below {{nothing orders the iterations}}
      vector.transfer_write %v, %m[%at], %all : vector<8xindex>, memref<?xindex>
    }
  }
  return
}
