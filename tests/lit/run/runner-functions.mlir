// RUN: pyasyncopt %s -run | filecheck %s --match-full-lines

func.func private @printMemrefC32(memref<*xcomplex<f32>>)
func.func private @printMemrefI32(tensor<*xi32>)
func.func private @printMemrefVector4x4xf32(memref<1x1xvector<4x4xf32>>)
func.func private @verifyMemRefF32(tensor<2xf32>, tensor<2xf32>) -> i64
func.func private @mgpuMemGetDeviceMemRef1dFloat(memref<?xf32>) -> memref<?xf32>
func.func private @cbrtf(f32) -> f32

func.func @main() {
  %number = complex.constant [1.5 : f32, -2.0 : f32] : complex<f32>
  %cell = memref.alloca() : memref<complex<f32>>
  memref.store %number, %cell[] : memref<complex<f32>>
  %unranked = memref.cast %cell : memref<complex<f32>> to memref<*xcomplex<f32>>
  // CHECK: [(1.5,-2)]
  call @printMemrefC32(%unranked) : (memref<*xcomplex<f32>>) -> ()

  %row = arith.constant dense<[1, 2]> : tensor<2xi32>
  %any = tensor.cast %row : tensor<2xi32> to tensor<*xi32>
  // CHECK-NEXT: Unranked Memref base@ = {{.*}} rank = 1 offset = 0 sizes = [2] strides = [1] data =
  // CHECK-NEXT: [1, 2]
  call @printMemrefI32(%any) : (tensor<*xi32>) -> ()

  %tiles = memref.alloca() : memref<1x1xvector<4x4xf32>>
  // CHECK: {{\[\[}}((0, 0, 0, 0), (0, 0, 0, 0), (0, 0, 0, 0), (0, 0, 0, 0))]]
  call @printMemrefVector4x4xf32(%tiles) : (memref<1x1xvector<4x4xf32>>) -> ()

  %got = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %wanted = arith.constant dense<[1.0, 2.1]> : tensor<2xf32>
  %differences = call @verifyMemRefF32(%got, %wanted) : (tensor<2xf32>, tensor<2xf32>) -> i64
  // CHECK-NEXT: 1
  vector.print %differences : i64

  %c1 = arith.constant 1 : index
  %eight = arith.constant 8.0 : f32
  %host = memref.alloca(%c1) : memref<?xf32>
  affine.store %eight, %host[0] : memref<?xf32>
  %device = call @mgpuMemGetDeviceMemRef1dFloat(%host) : (memref<?xf32>) -> memref<?xf32>
  %seen = affine.load %device[0] : memref<?xf32>
  %root = call @cbrtf(%seen) : (f32) -> f32
  // CHECK-NEXT: 2
  vector.print %root : f32
  return
}
