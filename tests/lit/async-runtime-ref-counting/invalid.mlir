// RUN: pyasyncopt %s -split-input-file -allow-unregistered-dialect -async-runtime-ref-counting -verify-diagnostics

func.func @not_lowered(%t: !async.token) {
  // expected-error @+1 {{must be lowered to async runtime operations}}
  async.await %t : !async.token
  return
}

// -----

func.func @foreign_branch(%t: !async.token) {
  // expected-error @+1 {{what it passes to its successors is not known}}
  "other.jump"(%t)[^next] : (!async.token) -> ()
^next:
  return
}
