// RUN: pyasyncopt %s -load-plugin=%S/Inputs/faulty.py -choke -reduce | FileCheck %s --check-prefix=PASS
// PASS: func.func @scale(%arg0: i32, %arg1: i32) {
// PASS-NEXT: arith.muli %arg0, %arg1
// PASS-NEXT: return
// PASS-NOT: func.func

// RUN: pyasyncopt %s -run -reduce -o %t && not pyasyncopt %t -run 2>&1 | FileCheck %s --check-prefix=RACE
// RACE: error: data race
// RUN: FileCheck %s --check-prefix=SMALL < %t
// SMALL-NOT: {{scf.while|@scale}}
// SMALL: async.execute {
// SMALL: memref.store

// RUN: not pyasyncopt %s -cse -reduce 2>&1 | FileCheck %s --check-prefix=SOUND
// SOUND: error: -reduce needs a command line that fails, and this one succeeds

func.func @scale(%x: i32, %factor: i32, %wanted: i1) -> i32 {
  cf.cond_br %wanted, ^scale, ^done(%x : i32)
^scale:
  %scaled = arith.muli %x, %factor : i32
  cf.br ^done(%scaled : i32)
^done(%result: i32):
  return %result : i32
}

func.func @main() {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %nine = arith.constant 9 : i32
  %true = arith.constant true
  %cell = memref.alloc() : memref<i32>
  // Without its addition this loop would never end.
  %count = scf.while (%i = %zero) : (i32) -> i32 {
    %more = arith.cmpi slt, %i, %nine : i32
    scf.condition(%more) %i : i32
  } do {
  ^body(%i: i32):
    %next = arith.addi %i, %one : i32
    scf.yield %next : i32
  }
  %sum = scf.for %i = %zero to %count step %one iter_args(%total = %zero) -> i32 : i32 {
    %token = async.execute {
      %value = func.call @scale(%i, %nine, %true) : (i32, i32, i1) -> i32
      memref.store %value, %cell[] : memref<i32>
      async.yield
    }
    %seen = memref.load %cell[] : memref<i32>
    %next = arith.addi %total, %seen : i32
    scf.yield %next : i32
  }
  vector.print %sum : i32
  return
}
