// RUN: pyasyncopt %s -split-input-file -verify-diagnostics

func.func @f(%t: !async.token, %v: !async.value<i8>, %x: i8) {
  // expected-error @+1 {{operand #0 must be async value type or async token type, but got 'i8'}}
  async.await %x : i8
  return
}

// -----

func.func @f(%t: !async.token, %v: !async.value<i8>, %x: i8) {
  // expected-error @+1 {{awaiting on a token must have empty result}}
  %r = "async.await"(%t) : (!async.token) -> i8
  return
}

// -----

func.func @f(%t: !async.token, %v: !async.value<i8>, %x: i8) {
  // expected-error @+1 {{awaiting on a value must have one result}}
  "async.await"(%v) : (!async.value<i8>) -> ()
  return
}

// -----

func.func @f(%t: !async.token, %v: !async.value<i8>, %x: i8) {
  // expected-error @+1 {{result type 'i16' does not match async value type 'i8'}}
  %r = "async.await"(%v) : (!async.value<i8>) -> i16
  return
}

// -----

func.func @f(%t: !async.token, %v: !async.value<i8>, %x: i8) {
  // expected-error @+1 {{a token has no payload to pass to the body}}
  %r = async.execute (%t as %p: !async.token) { async.yield }
  return
}

// -----

func.func @f(%t: !async.token, %v: !async.value<i8>, %x: i8) {
  // expected-error @+1 {{operand types do not match the types returned from the parent ExecuteOp}}
  %r:2 = async.execute -> !async.value<i16> { async.yield %x : i8 }
  return
}

// -----

func.func @f(%t: !async.token, %v: !async.value<i8>, %x: i8) {
  // expected-error @+1 {{operand types do not match the types returned from the parent ExecuteOp}}
  %r:2 = async.execute -> !async.value<i8> { async.yield %v : !async.value<i8> }
  return
}

// -----

func.func @f(%t: !async.token, %v: !async.value<i8>, %x: i8) {
  // expected-error @+1 {{async body region argument types do not match}}
  %r = "async.execute"(%v) <{operandSegmentSizes = array<i32: 0, 1>}> ({
  ^entry(%p: i16):
    async.yield
  }) : (!async.value<i8>) -> !async.token
  return
}

// -----

func.func @f(%t: !async.token, %v: !async.value<i8>, %x: i8) {
  // expected-error @+1 {{does not reference a valid async function}}
  %r = async.call @f() : () -> !async.token
  return
}

// -----

func.func @f(%t: !async.token, %v: !async.value<i8>, %x: i8) {
  // expected-error @+1 {{whose value is positive}}
  async.runtime.add_ref %t {count = 0} : !async.token
  return
}

// -----

func.func @f(%t: !async.token, %v: !async.value<i8>, %x: i8) {
  // expected-error @+1 {{type of 'value' matches element type of 'storage'}}
  "async.runtime.store"(%t, %v) : (!async.token, !async.value<i8>) -> ()
  return
}

// -----

// expected-error @+1 {{result is expected to be at least of size 1}}
async.func @f() { return }

// -----

// expected-error @+1 {{result type must be async value type or async token type, but got 'i8'}}
async.func private @f() -> i8

// -----

// expected-error @+1 {{expected to appear as the 1st return value, but got 2}}
async.func private @f() -> (!async.value<i8>, !async.token)

// -----

// expected-error @+1 {{operand types do not match the types returned from the parent FuncOp}}
async.func @f() -> !async.value<i8> { return }

// -----

// expected-error @+1 {{expects parent op 'async.execute'}}
func.func @f() { async.yield }
