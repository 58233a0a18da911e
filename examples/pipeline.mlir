// Doubles %input into %output on the GPU, 256 numbers at a time, through two device buffers that take turns.
// One dependency is missing: an upload may overwrite a buffer that is still being downloaded.

!chunk = memref<256xf32, strided<[1], offset: ?>>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @double(%data: memref<256xf32>) kernel {
      %i = gpu.thread_id x
      %x = memref.load %data[%i] : memref<256xf32>
      %y = arith.addf %x, %x : f32
      memref.store %y, %data[%i] : memref<256xf32>
      gpu.return
    }
  }

  // The arguments never overlap. Without `llvm.noalias`, a repair would have to order each upload after each download.
  func.func @main(%input: memref<?xf32> {llvm.noalias}, %output: memref<?xf32> {llvm.noalias}) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c256 = arith.constant 256 : index
    %c512 = arith.constant 512 : index
    %size = memref.dim %input, %c0 : memref<?xf32>
    %start = gpu.wait async
    %ping, %has_ping = gpu.alloc async [%start] () : memref<256xf32>
    %pong, %has_pong = gpu.alloc async [%start] () : memref<256xf32>

    %last:2 = scf.for %at = %c0 to %size step %c512 iter_args(%ping_free = %has_ping, %pong_free = %has_pong)
        -> (!gpu.async.token, !gpu.async.token) {
      %in0 = memref.subview %input[%at] [256] [1] : memref<?xf32> to !chunk
      %out0 = memref.subview %output[%at] [256] [1] : memref<?xf32> to !chunk
      %up0 = gpu.memcpy async [%ping_free] %ping, %in0 : memref<256xf32>, !chunk
      %run0 = gpu.launch_func async [%up0] @kernels::@double
          blocks in (%c1, %c1, %c1) threads in (%c256, %c1, %c1) args(%ping : memref<256xf32>)
      %down0 = gpu.memcpy async [%run0] %out0, %ping : !chunk, memref<256xf32>

      %next = arith.addi %at, %c256 : index
      %in1 = memref.subview %input[%next] [256] [1] : memref<?xf32> to !chunk
      %out1 = memref.subview %output[%next] [256] [1] : memref<?xf32> to !chunk
      %up1 = gpu.memcpy async [%pong_free] %pong, %in1 : memref<256xf32>, !chunk
      %run1 = gpu.launch_func async [%up1] @kernels::@double
          blocks in (%c1, %c1, %c1) threads in (%c256, %c1, %c1) args(%pong : memref<256xf32>)
      %down1 = gpu.memcpy async [%run1] %out1, %pong : !chunk, memref<256xf32>
      scf.yield %down0, %run1 : !gpu.async.token, !gpu.async.token
    }

    %freed0 = gpu.dealloc async [%last#0] %ping : memref<256xf32>
    %freed1 = gpu.dealloc async [%last#1] %pong : memref<256xf32>
    gpu.wait [%freed0, %freed1]
    return
  }
}
