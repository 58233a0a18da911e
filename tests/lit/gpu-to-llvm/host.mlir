// RUN: pyasyncopt %s -gpu-to-llvm | FileCheck %s
// RUN: pyasyncopt %s -gpu-to-llvm='use-bare-pointers-for-kernels intersperse-sizes-for-kernels' | FileCheck %s --check-prefix=BARE

module attributes {gpu.container_module} {
  gpu.binary @kernels [#gpu.object<#nvvm.target, "">]

  // CHECK-LABEL: llvm.func @round_trip
  // CHECK:       %[[STREAM:.*]] = llvm.call @mgpuStreamCreate()
  // CHECK:       llvm.call @mgpuMemAlloc(%{{.*}}, %[[STREAM]], %{{.*}})
  // CHECK:       %[[START:.*]] = llvm.extractvalue %{{.*}}[1]
  // CHECK-NEXT:  %[[OFFSET:.*]] = llvm.mlir.constant(2 : index)
  // CHECK-NEXT:  %[[SOURCE:.*]] = llvm.getelementptr %[[START]][%[[OFFSET]]]
  // CHECK:       llvm.call @mgpuMemcpy(%{{.*}}, %[[SOURCE]], %{{.*}}, %[[STREAM]])
  // CHECK:       gpu.launch_func <%[[STREAM]] : !llvm.ptr> @kernels::@scale
  // CHECK-SAME:  args(%{{.*}} : !llvm.ptr, %{{.*}} : !llvm.ptr, %{{.*}} : i64, %{{.*}} : i64, %{{.*}} : i64)
  // CHECK:       llvm.call @mgpuMemFree(%{{.*}}, %[[STREAM]])
  // CHECK-NEXT:  llvm.call @mgpuStreamSynchronize(%[[STREAM]])
  // CHECK-NEXT:  llvm.call @mgpuStreamDestroy(%[[STREAM]])
  // BARE:        %[[BYTES:.*]] = llvm.mlir.constant(16 : index)
  // BARE-NEXT:   gpu.launch_func {{.*}} args(%{{[0-9]+}} : !llvm.ptr, %[[BYTES]] : i64)
  func.func @round_trip(%host: memref<4xf32, strided<[1], offset: 2>>, %n: index) {
    %device, %a = gpu.alloc async () : memref<4xf32>
    %b = gpu.memcpy async [%a] %device, %host : memref<4xf32>, memref<4xf32, strided<[1], offset: 2>>
    %c = gpu.launch_func async [%b] @kernels::@scale blocks in (%n, %n, %n) threads in (%n, %n, %n)
        args(%device : memref<4xf32>)
    %d = gpu.dealloc async [%c] %device : memref<4xf32>
    gpu.wait [%d]
    return
  }

  // CHECK-LABEL: llvm.func @device
  // CHECK:       llvm.call @mgpuSetDefaultDevice(%arg2)
  // CHECK:       llvm.call @mgpuMemHostRegisterMemRef
  // CHECK:       llvm.call @mgpuMemHostUnregisterMemRef
  func.func @device(%m: memref<*xf32>, %number: i32) {
    gpu.set_default_device %number
    gpu.host_register %m : memref<*xf32>
    gpu.host_unregister %m : memref<*xf32>
    return
  }

  // CHECK-LABEL: llvm.func @sparse
  // CHECK:       %[[MATRIX:.*]] = llvm.call @mgpuCreateCsr
  // CHECK:       %[[VECTOR:.*]] = llvm.call @mgpuCreateDnVec
  // CHECK:       llvm.call @mgpuSpMV(%{{.*}}, %[[MATRIX]], %[[VECTOR]], %[[VECTOR]],
  // CHECK:       llvm.call @mgpuSpMatGetSize(%[[MATRIX]],
  // CHECK:       llvm.call @mgpuDestroyDnVec(%[[VECTOR]],
  func.func @sparse(%n: index, %i: memref<?xindex>, %v: memref<?xf64>) {
    %matrix, %a = gpu.create_csr async %n, %n, %n, %i, %i, %v : memref<?xindex>, memref<?xindex>, memref<?xf64>
    %vector, %b = gpu.create_dn_tensor async [%a] %v, %n : index into memref<?xf64>
    %c = gpu.spmv async [%b] %matrix, %vector, %vector, %v : memref<?xf64> into f64
    %rows, %columns, %entries, %d = gpu.spmat_get_size async [%c] %matrix
    %e = gpu.destroy_dn_tensor async [%d] %vector
    gpu.wait [%e]
    return
  }

  // CHECK-LABEL: llvm.func @two_of_four
  // CHECK:       llvm.call @mgpuCusparseLtCreate2To4SpMat(%[[MATRIX:[0-9]+]],
  // CHECK:       llvm.call @mgpuCreateCuSparseLtDnMat(%[[DENSE:[0-9]+]],
  // CHECK:       llvm.call @mgpuCuSparseLtSpMMBufferSize
  // CHECK:       llvm.call @mgpuCuSparseLtSpMM(%[[MATRIX]], %[[DENSE]], %[[DENSE]],
  // CHECK:       llvm.call @mgpuDestroyCuSparseLtSpMat(%[[MATRIX]],
  func.func @two_of_four(%n: index, %h: memref<?xf16>) {
    %matrix, %a = gpu.create_2to4_spmat async {PRUNE_AND_CHECK} %n, %n, %h : memref<?xf16>
    %dense, %b = gpu.create_dn_tensor async [%a] %h, %n, %n : index, index into memref<?xf16>
    %sizes:3, %c = gpu.spmm_buffer_size async [%b] %matrix, %dense, %dense : index, index, index into f16
    %d = gpu.spmm async [%c] %matrix, %dense, %dense, %h, %h, %h : memref<?xf16>, memref<?xf16>, memref<?xf16> into f16
    %e = gpu.destroy_sp_mat async [%d] %matrix
    gpu.wait [%e]
    return
  }
  // CHECK: llvm.func @mgpuStreamCreate() -> !llvm.ptr
}

// CHECK-LABEL: @payloads
// CHECK-NOT: unrealized_conversion_cast
// CHECK: async.execute -> !async.value<i64>
// CHECK: llvm.store %{{.*}} {alignment = 4 : i64} : vector<2xf32>, !llvm.ptr
func.func @payloads(%i: index, %m: memref<8xf32>, %v: vector<2xf32>) {
  %done, %later = async.execute -> !async.value<index> { async.yield %i : index }
  %at = async.await %later : !async.value<index>
  vector.transfer_write %v, %m[%at] {in_bounds = [true]} : vector<2xf32>, memref<8xf32>
  return
}
