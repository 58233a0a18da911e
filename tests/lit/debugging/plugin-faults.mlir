// RUN: not pyasyncopt %s -load-plugin=%S/Inputs/faulty.py -split-input-file -choke -canonicalize 2>&1 | FileCheck %s
// CHECK-NOT: Traceback

// CHECK: faulty.py:10:1: error: plugin failed in pass 'choke': KeyError: 'muli'
// CHECK-NEXT: raise KeyError("muli")
func.func @raises(%x: i8) {
  %0 = arith.muli %x, %x : i8
  return
}

// -----

// CHECK: faulty.py:12:1: error: plugin failed in pass 'choke': SystemExit: 0
func.func @exits(%x: i8) {
  %0 = arith.xori %x, %x : i8
  return
}

// -----

// CHECK: faulty.py:35:1: error: plugin failed to read or verify an op: ZeroDivisionError
faulty.checked

// -----

// CHECK: faulty.py:40:1: error: plugin failed in pass 'canonicalize': IndexError
faulty.rewritten

// -----

// CHECK: error: plugin failed in pass 'choke': TypeError: the attribute 'rounds' of 'arith.ori' is 3, which is not an Attribute
func.func @stores_a_plain_number(%x: i8) {
  %0 = arith.ori %x, %x : i8
  return
}

// -----

// CHECK: error: plugin failed to read or verify an op: Speechless{{$}}
"mute.op"() : () -> ()
