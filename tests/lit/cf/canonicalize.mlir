// RUN: pyasyncopt %s -canonicalize -allow-unregistered-dialect | FileCheck %s

// CHECK-LABEL: @constants
// CHECK-NEXT:  return %arg1
func.func @constants(%x: i32, %y: i32) -> i32 {
  %true = arith.constant true
  %two = arith.constant 2 : i8
  cf.assert %true, "holds"
  cf.cond_br %true, ^choose, ^done(%x : i32)
^choose:
  cf.switch %two : i8, [default: ^done(%x : i32), 2: ^done(%y : i32)]
^done(%r: i32):
  return %r : i32
}

// CHECK-LABEL: @one_destination
// CHECK-NEXT:  %[[R:.*]] = arith.select %arg0, %arg1, %arg2
// CHECK-NEXT:  return %[[R]]
func.func @one_destination(%p: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %p, ^detour(%x : i32), ^done(%y : i32)
^detour(%a: i32):
  cf.br ^done(%a : i32)
^done(%r: i32):
  return %r : i32
}

// CHECK-LABEL: @condition_is_known
// CHECK:       cf.cond_br %arg0 weights([3, 4]), ^bb1, ^bb2
// CHECK:       "other.use"(%true)
// CHECK-NEXT:  cf.br ^bb2
// CHECK-NOT:   other.never
func.func @condition_is_known(%p: i1) {
  cf.cond_br %p weights([3, 4]), ^again, ^detour
^again:
  "other.use"(%p) : (i1) -> ()
  cf.cond_br %p, ^done, ^never
^detour:
  cf.br ^done
^never:
  "other.never"() : () -> ()
  return
^done:
  return
}

// CHECK-LABEL: @dead_end
// CHECK-NEXT:  return
func.func @dead_end(%p: i1) {
  cf.cond_br %p, ^stop, ^done
^stop:
  ub.unreachable
^done:
  return
}

// CHECK-LABEL: @endless
// CHECK:       ^bb1:
// CHECK-NEXT:  cf.br ^bb1
func.func @endless() {
  cf.br ^ping
^ping:
  cf.br ^pong
^pong:
  cf.br ^ping
}

// CHECK-LABEL: @flag_is_known
// CHECK:       default: ^bb1,
// CHECK-NEXT:  1: ^bb2
// CHECK:       "other.not_one"
// CHECK-NEXT:  cf.switch
// CHECK-NEXT:  default: ^bb4,
// CHECK-NEXT:  3: ^bb3
// CHECK-NEXT:  ]
// CHECK:       "other.one"
// CHECK-NEXT:  cf.br ^bb3
func.func @flag_is_known(%k: i32) {
  cf.switch %k : i32, [default: ^other, 1: ^one]
^other:
  "other.not_one"() : () -> ()
  cf.switch %k : i32, [default: ^done, 1: ^work, 2: ^done, 3: ^work]
^one:
  "other.one"() : () -> ()
  cf.switch %k : i32, [default: ^done, 1: ^work]
^work:
  "other.work"() : () -> ()
  return
^done:
  return
}
