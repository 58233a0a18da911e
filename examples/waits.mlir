// A copy to the GPU, with the spare waits that a lowering leaves behind. Try -canonicalize.
func.func @upload(%host: memref<1024xf32>, %device: memref<1024xf32>) {
  %start = gpu.wait async
  %copied = gpu.memcpy async [%start] %device, %host : memref<1024xf32>, memref<1024xf32>
  %joined = gpu.wait async [%copied]
  %unused = gpu.wait async [%start, %joined]
  %nothing = gpu.wait async
  gpu.wait [%nothing]
  gpu.wait [%joined]
  return
}
