// RUN: pyasyncopt %s -run | filecheck %s --match-full-lines

// Random numbers, shuffles and sorts are those of mlir-runner.
// CHECK:      5341
// CHECK-NEXT: 28066666037785
// CHECK-NEXT: ( 0, 1, 3, 4, 2, 5, 6 )
// CHECK-NEXT: ( 0, 6, 7, 2, 4, 5, 1 )
// CHECK-NEXT: ( 37809, 55508, 68726, 21711, 46471, 40520, 62937 )
func.func private @rtsrand(index) -> !llvm.ptr
func.func private @rtrand(!llvm.ptr, index) -> index
func.func private @rtdrand(!llvm.ptr)
func.func private @shuffle(memref<?xi64>, !llvm.ptr) attributes {llvm.emit_c_interface}
func.func private @stdSortI64(index, memref<?xi64>) attributes {llvm.emit_c_interface}
func.func @shuffled(%size: index, %generator: !llvm.ptr) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %numbers = memref.alloc(%size) : memref<?xi64>
  call @shuffle(%numbers, %generator) : (memref<?xi64>, !llvm.ptr) -> ()
  call @stdSortI64(%c3, %numbers) : (index, memref<?xi64>) -> ()
  %first = vector.load %numbers[%c0] : memref<?xi64>, vector<7xi64>
  vector.print %first : vector<7xi64>
  return
}
func.func @main() {
  %c7 = arith.constant 7 : index
  %c8 = arith.constant 8 : index
  %many = arith.constant 70000 : index
  %huge = arith.constant 123456789012345 : index
  %generator = call @rtsrand(%c7) : (index) -> !llvm.ptr
  %small = call @rtrand(%generator, %many) : (!llvm.ptr, index) -> index
  %large = call @rtrand(%generator, %huge) : (!llvm.ptr, index) -> index
  vector.print %small : index
  vector.print %large : index
  call @shuffled(%c7, %generator) : (index, !llvm.ptr) -> ()
  call @shuffled(%c8, %generator) : (index, !llvm.ptr) -> ()
  call @shuffled(%many, %generator) : (index, !llvm.ptr) -> ()
  call @rtdrand(%generator) : (!llvm.ptr) -> ()
  return
}
