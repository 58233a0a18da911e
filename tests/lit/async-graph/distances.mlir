// RUN: pyasyncopt %s -async-graph=%t.dot -o %t.mlir
// RUN: FileCheck %s < %t.dot
// RUN: not grep "next iteration" %t.dot

!token = !gpu.async.token

// The outer loop only hands the queue on.
// CHECK: 2 iterations later
func.func @nested(%n: index, %start: !token) {
  affine.for %i = 0 to %n iter_args(%a = %start, %b = %start) -> (!token, !token) {
    %last:2 = affine.for %j = 0 to %n iter_args(%older = %a, %newer = %b) -> (!token, !token) {
      %t = gpu.wait async [%older]
      affine.yield %newer, %t : !token, !token
    }
    affine.yield %last#0, %last#1 : !token, !token
  }
  return
}

// How long a token is held depends on the conditions.
// CHECK: a later iteration
func.func @held(%n: index, %start: !token, %renew: i1) {
  affine.for %i = 0 to %n iter_args(%held = %start) -> !token {
    %t = gpu.wait async [%held]
    %next = arith.select %renew, %t, %held : !token
    affine.yield %next : !token
  }
  return
}
