// RUN: pyasyncopt %s | FileCheck %s
// RUN: pyasyncopt %s -mlir-print-op-generic | pyasyncopt | FileCheck %s

!I = memref<?xindex>
!V = memref<?xf64>
// CHECK-LABEL: func.func @matrices(
func.func @matrices(%n: index, %i: !I, %v: !V, %t: !gpu.async.token) {
  // CHECK: %spmat, %asyncToken = gpu.create_coo async [%arg3] %arg0, %arg0, %arg0, %arg1, %arg1, %arg2 : memref<?xindex>, memref<?xindex>, memref<?xf64>
  %coo, %t0 = gpu.create_coo async [%t] %n, %n, %n, %i, %i, %v : !I, !I, !V
  // CHECK: %spmat_0 = gpu.create_coo_aos %arg0, %arg0, %arg0, %arg1, %arg2 : memref<?xindex>, memref<?xf64>
  %aos = gpu.create_coo_aos %n, %n, %n, %i, %v : !I, !V
  // CHECK: %spmat_1 = gpu.create_csr %arg0, %arg0, %arg0, %arg1, %arg1, %arg2 : memref<?xindex>, memref<?xindex>, memref<?xf64>
  %csr = gpu.create_csr %n, %n, %n, %i, %i, %v : !I, !I, !V
  // CHECK: %spmat_2 = gpu.create_csc %arg0, %arg0, %arg0, %arg1, %arg1, %arg2 : memref<?xindex>, memref<?xindex>, memref<?xf64>
  %csc = gpu.create_csc %n, %n, %n, %i, %i, %v : !I, !I, !V
  // CHECK: %spmat_3 = gpu.create_bsr %arg0, %arg0, %arg0, %arg0, %arg0, %arg1, %arg1, %arg2 : memref<?xindex>, memref<?xindex>, memref<?xf64>
  %bsr = gpu.create_bsr %n, %n, %n, %n, %n, %i, %i, %v : !I, !I, !V
  // CHECK: %spMat, %asyncToken_4 = gpu.create_2to4_spmat async{ PRUNE_ONLY} %arg0, %arg0, %arg2 : memref<?xf64>
  %half, %t1 = gpu.create_2to4_spmat async {PRUNE_ONLY} %n, %n, %v : !V
  // CHECK: %rows, %cols, %nnz = gpu.spmat_get_size %spmat_1
  %rows, %columns, %count = gpu.spmat_get_size %csr
  // CHECK: gpu.set_csr_pointers %spmat_1, %arg1, %arg1, %arg2 : memref<?xindex>, memref<?xindex>, memref<?xf64>
  gpu.set_csr_pointers %csr, %i, %i, %v : !I, !I, !V
  // CHECK: gpu.destroy_sp_mat [%asyncToken, %asyncToken_4] %spmat
  gpu.destroy_sp_mat [%t0, %t1] %coo
  // CHECK: %dnTensor = gpu.create_dn_tensor %arg2, %arg0, %arg0 : index, index into memref<?xf64>
  %dense = gpu.create_dn_tensor %v, %n, %n : index, index into !V
  // CHECK: gpu.destroy_dn_tensor %dnTensor
  gpu.destroy_dn_tensor %dense
  return
}

// CHECK-LABEL: func.func @products(
func.func @products(%s: !gpu.sparse.spmat_handle, %d: !gpu.sparse.dntensor_handle, %v: !V) {
  // CHECK: %bufferSz = gpu.spmv_buffer_size %arg0{ TRANSPOSE}, %arg1, %arg1 into f64
  %n = gpu.spmv_buffer_size %s{TRANSPOSE}, %d, %d into f64
  // CHECK: gpu.spmv %arg0, %arg1, %arg1, %arg2 : memref<?xf64> into f64
  gpu.spmv %s{NON_TRANSPOSE}, %d, %d, %v : !V into f64
  // CHECK: %bufferSzs:2, %asyncToken = gpu.spmm_buffer_size async %arg0, %arg1{ CONJUGATE_TRANSPOSE}, %arg1 : index, index into f64
  %sizes:2, %t0 = gpu.spmm_buffer_size async %s, %d{CONJUGATE_TRANSPOSE}, %d : index, index into f64
  // CHECK: gpu.spmm [%asyncToken] %arg0, %arg1, %arg1, %arg2, %arg2 : memref<?xf64>, memref<?xf64> into f64
  gpu.spmm [%t0] %s, %d, %d, %v, %v : !V, !V into f64
  // CHECK: %bufferSz_0 = gpu.sddmm_buffer_size %arg1, %arg1, %arg0 into f64
  %m = gpu.sddmm_buffer_size %d, %d, %s into f64
  // CHECK: gpu.sddmm %arg1{ TRANSPOSE}, %arg1{ TRANSPOSE}, %arg0, %arg2 : memref<?xf64> into f64
  gpu.sddmm %d{TRANSPOSE}, %d{TRANSPOSE}, %s, %v : !V into f64
  // CHECK: %desc = gpu.spgemm_create_descr
  %plan = gpu.spgemm_create_descr
  // CHECK: %bufferSzNew = gpu.spgemm_work_estimation_or_compute { COMPUTE} %arg0, %arg0, %arg0, %desc, %bufferSz, %arg2 : f64 into memref<?xf64>
  %more = gpu.spgemm_work_estimation_or_compute {COMPUTE} %s, %s, %s, %plan, %n, %v : f64 into !V
  // CHECK: gpu.spgemm_copy %arg0, %arg0, %arg0, %desc : f64
  gpu.spgemm_copy %s, %s, %s, %plan : f64
  // CHECK: gpu.spgemm_destroy_descr %desc
  gpu.spgemm_destroy_descr %plan
  return
}
