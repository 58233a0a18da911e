// RUN: pyasyncopt %s -async-graph=%t.dot -o %t.mlir
// RUN: FileCheck %s < %t.dot

// Program order follows the branches, wherever the blocks stand in the text.

// CHECK-DAG: [[LEFT:n[0-9]+]] [label="gpu.wait\n%left,
// CHECK-DAG: [[RIGHT:n[0-9]+]] [label="gpu.wait\n%right,
// CHECK-DAG: [[LAST:n[0-9]+]] [label="gpu.wait\n%last,
// CHECK: grey: program order
// CHECK-NEXT: [[RIGHT]] -> [[LAST]] [{{.*}}arrowhead=open
// CHECK-NEXT: [[LEFT]] -> [[LAST]] [{{.*}}arrowhead=open
// CHECK-NOT: arrowhead=open
func.func @diamond(%p: i1, %left: !gpu.async.token, %right: !gpu.async.token, %last: !gpu.async.token) {
  cf.cond_br %p, ^left, ^right
^end:
  gpu.wait [%last]
  return
^left:
  gpu.wait [%left]
  cf.br ^end
^right:
  gpu.wait [%right]
  cf.br ^end
}
