// RUN: pyasyncopt %s -load-plugin=%examples/plugin/prof.py -prof-time-tasks='prefix=stage' -canonicalize \
// RUN:   -split-input-file -verify-diagnostics | FileCheck %s

func.func private @work()

// CHECK-LABEL: @two_tasks
// CHECK-NEXT:    async.execute {
// CHECK-NEXT:      %[[TIMER:.*]] = prof.start "stage0"
// CHECK-NEXT:      func.call @work()
// CHECK-NEXT:      prof.stop %[[TIMER]]
// CHECK-NOT:     prof.
// CHECK:         return
func.func @two_tasks() {
  %busy = async.execute {
    func.call @work() : () -> ()
    async.yield
  }
  %idle = async.execute [%busy] {
    async.yield
  }
  async.await %idle : !async.token
  return
}

// -----

func.func @never_stopped() {
  // expected-error @below {{'prof.start' op must be stopped exactly once}}
  %timer = prof.start "lost"
  return
}

// -----

func.func @not_a_timer(%x: i32) {
  // expected-error @below {{'prof.stop' op operand #0 must be timer, but got 'i32'}}
  "prof.stop"(%x) : (i32) -> ()
  return
}
