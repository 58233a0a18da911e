// RUN: pyasyncopt %s -load-plugin=%S/engine.py -async-check -verify-diagnostics -o /dev/null
// RUN: pyasyncopt %s -load-plugin=%S/engine.py -async-insert-deps -async-check -async-simplify-deps | FileCheck %s
// RUN: not pyasyncopt %s -load-plugin=%S/engine.py -run 2>&1 | FileCheck %s --check-prefix=REFUSED

// No token can leave this loop, so each iteration waits for its own work.
// CHECK-LABEL: func.func @loop
// CHECK:      %[[DONE:.*]] = "engine.execute"()
// CHECK:      "engine.wait"(%[[DONE]])
// CHECK-NEXT: }) : (index) -> ()
func.func @loop(%m: memref<index>, %n: index) {
  "engine.repeat"(%n) ({
  ^body(%i: index):
    %done = "engine.execute"() ({
      // expected-error @below {{data race on %m}}
      // expected-note @below {{wait for the one before}}
      memref.store %i, %m[] : memref<index>
    }) : () -> !engine.token
  }) : (index) -> ()
  return
}

// CHECK-LABEL: func.func @wait_that_may_not_run
// CHECK:      }) : (i1) -> ()
// CHECK-NEXT: "engine.wait"
// CHECK-NEXT: memref.load
func.func @wait_that_may_not_run(%m: memref<index>, %x: index, %p: i1) {
  %done = "engine.execute"() ({
    // expected-note @below {{engine.wait for %done on the host}}
    memref.store %x, %m[] : memref<index>
  }) : () -> !engine.token
  "engine.when"(%p) ({
    "engine.wait"(%done) : (!engine.token) -> ()
  }) : (i1) -> ()
  // expected-error @below {{when %p is false}}
  %y = memref.load %m[] : memref<index>
  return
}

// CHECK-LABEL: func.func @implied_wait
// CHECK:     "engine.wait"
// CHECK-NOT: "engine.wait"
func.func @implied_wait(%a: !engine.token, %b: !engine.token) {
  %both = "engine.join"(%a, %b) : (!engine.token, !engine.token) -> !engine.token
  "engine.wait"(%both) : (!engine.token) -> ()
  "engine.wait"(%a, %b) : (!engine.token, !engine.token) -> ()
  return
}

// CHECK-LABEL: func.func @main
// REFUSED: error: cannot run 'engine.execute': a block of it has no terminator
func.func @main() {
  %done = "engine.execute"() ({
    %x = arith.constant 1 : index
  }) : () -> !engine.token
  "engine.wait"(%done) : (!engine.token) -> ()
  return
}
