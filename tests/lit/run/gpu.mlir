// RUN: pyasyncopt %s -split-input-file -run -schedules=4 | FileCheck %s --match-full-lines

// Each block reverses its row through workgroup memory.
module attributes {gpu.container_module} {
  gpu.module @kernels {
    func.func @mirror(%i: index) -> index {
      %c2 = arith.constant 2 : index
      %mirror = arith.subi %c2, %i : index
      return %mirror : index
    }
    gpu.func @reverse(%rows: memref<2x3xi32>) workgroup(%row: memref<3xi32, #gpu.address_space<workgroup>>)
        private(%own: memref<i32, #gpu.address_space<private>>) kernel {
      %block = gpu.block_id y
      %thread = gpu.thread_id x
      %value = memref.load %rows[%block, %thread] : memref<2x3xi32>
      memref.store %value, %own[] : memref<i32, #gpu.address_space<private>>
      memref.store %value, %row[%thread] : memref<3xi32, #gpu.address_space<workgroup>>
      gpu.barrier
      %mirror = func.call @mirror(%thread) : (index) -> index
      %other = memref.load %row[%mirror] : memref<3xi32, #gpu.address_space<workgroup>>
      %kept = memref.load %own[] : memref<i32, #gpu.address_space<private>>
      %difference = arith.subi %other, %kept : i32
      memref.store %difference, %rows[%block, %thread] : memref<2x3xi32>
      gpu.return
    }
  }
  memref.global "private" @input : memref<2x3xi32> = dense<[[1, 2, 4], [10, 30, 90]]>
  func.func private @printMemrefI32(memref<*xi32>)

  func.func @main() {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %host = memref.get_global @input : memref<2x3xi32>
    %device, %allocated = gpu.alloc async () : memref<2x3xi32>
    %uploaded = gpu.memcpy async [%allocated] %device, %host : memref<2x3xi32>, memref<2x3xi32>
    %ran = gpu.launch_func async [%uploaded] @kernels::@reverse blocks in (%c1, %c2, %c1) threads in (%c3, %c1, %c1)
        args(%device : memref<2x3xi32>)
    gpu.memcpy [%ran] %host, %device : memref<2x3xi32>, memref<2x3xi32>
    gpu.dealloc %device : memref<2x3xi32>
    %any = memref.cast %host : memref<2x3xi32> to memref<*xi32>
    // CHECK: {{\[}}[3, 0, -3],
    // CHECK-NEXT: [80, 0, -80]]
    call @printMemrefI32(%any) : (memref<*xi32>) -> ()
    return
  }
}

// -----

// Forty threads are a subgroup of 32 and one of 8. Thread 35 is lane 3 of the second.
func.func @main() {
  %c1 = arith.constant 1 : index
  %c35 = arith.constant 35 : index
  %c40 = arith.constant 40 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c40, %sy = %c1, %sz = %c1) {
    %id = arith.index_cast %tx : index to i32
    %two = arith.constant 2 : i32
    %five = arith.constant 5 : i32
    %eight = arith.constant 8 : i32
    %xor, %xor_valid = gpu.shuffle xor %id, %two, %eight : i32
    %up, %up_valid = gpu.shuffle up %id, %five, %eight : i32
    %down, %down_valid = gpu.shuffle down %id, %two, %eight : i32
    %indexed, %indexed_valid = gpu.shuffle idx %id, %five, %eight : i32
    %rotated, %rotated_valid = gpu.rotate %id, 6, 8 : i32
    %first = gpu.subgroup_broadcast %id, first_active_lane : i32
    %subgroup_sum = gpu.subgroup_reduce add %id : (i32) -> i32
    %cluster_sum = gpu.subgroup_reduce add %id cluster(size = 2, stride = 4) : (i32) -> i32
    %block_sum = gpu.all_reduce add %id uniform {} : (i32) -> i32
    %block_most = gpu.all_reduce %id uniform {
    ^bb0(%a: i32, %b: i32):
      %most = arith.maxsi %a, %b : i32
      gpu.yield %most : i32
    } : (i32) -> i32
    %speaks = arith.cmpi eq, %tx, %c35 : index
    scf.if %speaks {
      // CHECK: shuffles 33 0 37 37 33 32
      gpu.printf "shuffles %d %d %d %d %d %d\n", %xor, %up_valid, %down, %indexed, %rotated, %first : i32, i1, i32, i32, i32, i32
      // CHECK-NEXT: reductions 284 74 780 39
      gpu.printf "reductions %d %d %d %d\n", %subgroup_sum, %cluster_sum, %block_sum, %block_most : i32, i32, i32, i32
      %lane = gpu.lane_id
      %count = gpu.num_subgroups : index
      %minus = arith.constant -1 : i32
      %real = arith.constant 2.5 : f32
      // CHECK-NEXT: lane 003 of 2: ffffffff 4294967295 2.50 2.500000e+00 100%
      gpu.printf "lane %03lld of %zu: %x %u %.2f %e 100%%\n", %lane, %count, %minus, %minus, %real, %real : index, index, i32, i32, f32, f32
    }
    gpu.terminator
  }
  return
}

// -----

// Dynamic shared memory, and a reduction among only the lanes that take a branch.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %bytes = arith.constant 16 : i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) dynamic_shared_memory_size %bytes {
    %raw = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    %shared = memref.view %raw[%c0][] : memref<?xi8, #gpu.address_space<workgroup>> to memref<4xi32, #gpu.address_space<workgroup>>
    %id = arith.index_cast %tx : index to i32
    %takes_part = arith.cmpi ult, %tx, %c3 : index
    %part = scf.if %takes_part -> i32 {
      %sum = gpu.subgroup_reduce add %id : (i32) -> i32
      scf.yield %sum : i32
    } else {
      scf.yield %bytes : i32
    }
    %whole = gpu.subgroup_reduce add %part : (i32) -> i32
    memref.store %whole, %shared[%tx] : memref<4xi32, #gpu.address_space<workgroup>>
    gpu.barrier
    %speaks = arith.cmpi eq, %tx, %c0 : index
    scf.if %speaks {
      %last = memref.load %shared[%c3] : memref<4xi32, #gpu.address_space<workgroup>>
      // CHECK: total 25
      gpu.printf "total %d\n", %last : i32
    }
    gpu.terminator
  }
  return
}

// -----

// Unless it is `uniform`, a reduction is over the threads that reach it, though the others are back at the barrier.
// CHECK:      3 6
// CHECK-NEXT: 3 6
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %is_first = arith.cmpi eq, %tx, %c0 : index
    %takes_part = arith.cmpi ult, %tx, %c3 : index
    scf.for %round = %c0 to %c2 step %c1 {
      gpu.barrier
      %lanes = gpu.subgroup_reduce add %one uniform : (i32) -> i32
      scf.if %takes_part {
        %count = gpu.all_reduce add %one {} : (i32) -> i32
        %sum = gpu.all_reduce %two {
        ^bb0(%a: i32, %b: i32):
          %c = arith.addi %a, %b : i32
          gpu.yield %c : i32
        } : (i32) -> i32
        scf.if %is_first {
          gpu.printf "%d %d\n", %count, %sum : i32, i32
        }
      }
    }
    gpu.terminator
  }
  return
}

// -----

// The lanes that skip the inner reduction wait in the next round for those that do not.
// CHECK:      4 of 4, then 1
// CHECK-NEXT: 4 of 4, then 1
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %one = arith.constant 1 : i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %is_first = arith.cmpi eq, %tx, %c0 : index
    scf.for %round = %c0 to %c2 step %c1 {
      %all = gpu.subgroup_reduce add %one uniform : (i32) -> i32
      scf.if %is_first {
        %some = gpu.subgroup_reduce add %one : (i32) -> i32
        gpu.printf "%d of 4, then %d\n", %all, %some : i32, i32
      }
    }
    gpu.terminator
  }
  return
}

// -----

// The lanes in the callee are behind the others, though it stands later in the file.
// CHECK: callee 1, then 4
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %one = arith.constant 1 : i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %is_first = arith.cmpi eq, %tx, %c0 : index
    %some = scf.if %is_first -> i32 {
      %sum = func.call @sum(%one) : (i32) -> i32
      scf.yield %sum : i32
    } else {
      scf.yield %one : i32
    }
    %all = gpu.subgroup_reduce add %one : (i32) -> i32
    scf.if %is_first {
      gpu.printf "callee %d, then %d\n", %some, %all : i32, i32
    }
    gpu.terminator
  }
  return
}

func.func @sum(%value: i32) -> i32 {
  %sum = gpu.subgroup_reduce add %value : (i32) -> i32
  return %sum : i32
}
