// Squares 32 numbers on the GPU, four at a time, through two device buffers. While one buffer is being computed on or
// downloaded, the other can be filled.
//
//   pyasyncopt examples/double_buffer.mlir -async-check -async-graph=double-buffer.svg -run

!chunk = memref<4xi32, strided<[1], offset: ?>>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @square(%data: memref<4xi32>) kernel {
      %i = gpu.thread_id x
      %x = memref.load %data[%i] : memref<4xi32>
      %y = arith.muli %x, %x : i32
      memref.store %y, %data[%i] : memref<4xi32>
      gpu.return
    }
  }

  func.func @main() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %c8 = arith.constant 8 : index
    %c32 = arith.constant 32 : index
    %numbers = memref.alloc() : memref<32xi32>
    scf.for %i = %c0 to %c32 step %c1 {
      %x = arith.index_cast %i : index to i32
      memref.store %x, %numbers[%i] : memref<32xi32>
    }

    %ping, %has_ping = gpu.alloc async () : memref<4xi32>
    %pong, %has_pong = gpu.alloc async () : memref<4xi32>
    %last:2 = scf.for %at = %c0 to %c32 step %c8 iter_args(%ping_free = %has_ping, %pong_free = %has_pong)
        -> (!gpu.async.token, !gpu.async.token) {
      %next = arith.addi %at, %c4 : index
      %even = memref.subview %numbers[%at] [4] [1] : memref<32xi32> to !chunk
      %odd = memref.subview %numbers[%next] [4] [1] : memref<32xi32> to !chunk

      %up0 = gpu.memcpy async [%ping_free] %ping, %even : memref<4xi32>, !chunk
      %run0 = gpu.launch_func async [%up0] @kernels::@square
          blocks in (%c1, %c1, %c1) threads in (%c4, %c1, %c1) args(%ping : memref<4xi32>)
      %down0 = gpu.memcpy async [%run0] %even, %ping : !chunk, memref<4xi32>

      // One upload at a time: this one overlaps the kernel above.
      %up1 = gpu.memcpy async [%pong_free, %up0] %pong, %odd : memref<4xi32>, !chunk
      %run1 = gpu.launch_func async [%up1] @kernels::@square
          blocks in (%c1, %c1, %c1) threads in (%c4, %c1, %c1) args(%pong : memref<4xi32>)
      // %run1 already comes after %up1, so -async-simplify-deps removes that dependency.
      %down1 = gpu.memcpy async [%run1, %up1] %odd, %pong : !chunk, memref<4xi32>
      scf.yield %down0, %down1 : !gpu.async.token, !gpu.async.token
    }
    %freed0 = gpu.dealloc async [%last#0] %ping : memref<4xi32>
    %freed1 = gpu.dealloc async [%last#1] %pong : memref<4xi32>
    gpu.wait [%freed0, %freed1]

    scf.for %i = %c0 to %c32 step %c8 {
      %x = memref.load %numbers[%i] : memref<32xi32>
      vector.print %x : i32
    }
    memref.dealloc %numbers : memref<32xi32>
    return
  }
}
