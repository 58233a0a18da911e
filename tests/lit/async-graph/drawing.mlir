// RUN: pyasyncopt %s -async-graph=%t.dot -o %t.mlir
// RUN: FileCheck %s < %t.dot

// CHECK: digraph tokens {
// CHECK: label="@a \"quoted\" <b>name</b> &amp; \\N"
// CHECK: label="tasks"
// CHECK: [[FIRST:n[0-9]+]] [label="%first = async.execute\nline 22"
// CHECK: [[SECOND:n[0-9]+]] [label="%second = async.execute\nline 23"
// CHECK: [[THIRD:n[0-9]+]] [label="%third = async.execute\n%m, line 24\ndata race on %m"{{.*}} color="#d1242f"
// CHECK: label="device"
// CHECK: label="scf.for on line 29"
// CHECK: [[SET:n[0-9]+]] [label="%set = gpu.memset\n%m, line 30\ndata race on %m"
// CHECK: label="host"
// CHECK: [[WAIT:n[0-9]+]] [label="gpu.wait\n%last, line 33"
// CHECK: [[FIRST]] -> [[SECOND]] [{{.*}}style=bold
// CHECK: [[FIRST]] -> [[THIRD]] [style=dashed]
// CHECK: [[SECOND]] -> [[THIRD]] [{{.*}}style=bold
// CHECK: [[SET]] -> [[SET]] [{{.*}}next
// CHECK: [[SET]] -> [[WAIT]]
// CHECK: [[THIRD]] -> [[SET]] [color="#d1242f", dir=both
func.func @"a \"quoted\" <b>name</b> & \\N"(%m: memref<f32>, %x: f32, %n: index, %step: index) {
  %first = async.execute { async.yield }
  %second = async.execute [%first] { async.yield }
  %third = async.execute [%first, %second] {
    memref.store %x, %m[] : memref<f32>
    async.yield
  }
  %start = gpu.wait async
  %last = scf.for %i = %step to %n step %step iter_args(%previous = %start) -> !gpu.async.token {
    %set = gpu.memset async [%previous] %m, %x : memref<f32>, f32
    scf.yield %set : !gpu.async.token
  }
  gpu.wait [%last]
  return
}
