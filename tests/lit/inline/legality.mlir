// RUN: pyasyncopt %s -inline=default-pipeline= -allow-unregistered-dialect | FileCheck %s

func.func @plain() {
  return
}
func.func @marked() attributes {no_inline} {
  return
}
func.func @foreign() {
  "some.work"() : () -> ()
  return
}
func.func @awaits(%t: !async.token) {
  async.await %t : !async.token
  return
}
func.func @branches() {
  cf.br ^exit
^exit:
  return
}
func.func @recursive() {
  call @recursive() : () -> ()
  return
}
func.func private @declared()

// CHECK-LABEL: func.func @callees
// CHECK-NEXT: call @plain() {no_inline}
// CHECK-NEXT: call @marked
// CHECK-NEXT: call @foreign
// CHECK-NEXT: call @awaits
// CHECK-NEXT: call @recursive
// CHECK-NEXT: call @declared
func.func @callees(%t: !async.token) {
  call @plain() : () -> ()
  call @plain() {no_inline} : () -> ()
  call @marked() : () -> ()
  call @foreign() : () -> ()
  call @awaits(%t) : (!async.token) -> ()
  call @recursive() : () -> ()
  call @declared() : () -> ()
  return
}

// CHECK-LABEL: func.func @hosts
// CHECK-NEXT: scf.if
// CHECK-NEXT: func.call @branches
// CHECK-NEXT: }
// CHECK-NEXT: scf.execute_region
// CHECK-NEXT: cf.br
// CHECK: async.execute
// CHECK-NEXT: func.call @plain
func.func @hosts(%flag: i1) {
  scf.if %flag {
    func.call @plain() : () -> ()
    func.call @branches() : () -> ()
  }
  scf.execute_region {
    func.call @branches() : () -> ()
    scf.yield
  }
  %t = async.execute {
    func.call @plain() : () -> ()
    async.yield
  }
  return
}

// CHECK-LABEL: func.func @ping
// CHECK-NEXT: call @pong
// CHECK-LABEL: func.func @pong
// CHECK-NEXT: call @ping
func.func @ping() {
  call @pong() : () -> ()
  return
}
func.func @pong() {
  call @ping() : () -> ()
  return
}
