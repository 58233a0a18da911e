// RUN: pyasyncopt %s -allow-unregistered-dialect -split-input-file -verify-diagnostics

func.func @f() {
^twice:
  return
// expected-error @below {{redefinition of block '^twice'}}
^twice:
  return
}

// -----

func.func @f() {
  // expected-error @below {{reference to an undefined block}}
  cf.br ^nowhere
}

// -----

func.func @f() {
  "a.region"() ({
    // expected-error @below {{reference to an undefined block}}
    cf.br ^outside
  }) : () -> ()
^outside:
  return
}

// -----

// expected-error @below {{entry block of region may not have predecessors}}
func.func @f() {
^entry:
  cf.br ^entry
}

// -----

func.func @f(%x: i32) {
// expected-error @below {{invalid block name in region with named arguments}}
^entry:
  return
}

// -----

// expected-error @below {{empty block: expect at least a terminator}}
func.func @f() {
^entry:
}

// -----

func.func @f() {
  // expected-error @below {{block with no terminator}}
  %x = arith.constant 1 : i32
}

// -----

func.func @f() {
  // expected-error @below {{must be the last operation in the parent block}}
  return
  return
}

// -----

func.func @f() {
  // expected-error @below {{operation with block successors must terminate its parent block}}
  "a.branch"()[^next] : () -> ()
  return
^next:
  return
}

// -----

func.func @f() {
  // expected-error @below {{successors in non-terminator}}
  "arith.constant"()[^next] : () -> ()
^next:
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{expects regions to end with 'scf.yield', found 'a.exit'}}
  // expected-note @below {{in custom textual format, the absence of terminator implies 'scf.yield'}}
  "scf.for"(%n, %n, %n) ({
  ^body(%i: index):
    "a.exit"() : () -> ()
  }) : (index, index, index) -> ()
  return
}
