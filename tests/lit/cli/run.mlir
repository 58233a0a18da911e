// RUN: pyasyncopt %s -run | FileCheck %s --check-prefix=MAIN
// RUN: pyasyncopt %s -canonicalize -run -schedules=2 -trace=%t.json -o %t.out
// RUN: FileCheck %s --check-prefix=MAIN < %t.out
// RUN: FileCheck %s --check-prefix=TRACE < %t.json
// RUN: not pyasyncopt %s -run -entry=spin -max-steps=100 2>&1 | FileCheck %s --check-prefix=SPIN

// MAIN-NOT: module
// MAIN: {{^}}7{{$}}
// TRACE: "ph"
func.func @main() {
  %seven = arith.constant 7 : i32
  vector.print %seven : i32
  return
}

// What was printed comes before the fault.
// SPIN: {{^}}7{{$}}
// SPIN-NEXT: error:
func.func @spin() {
  call @main() : () -> ()
  cf.br ^again
^again:
  cf.br ^again
}
