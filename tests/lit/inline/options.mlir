// RUN: pyasyncopt %s -inline | FileCheck %s --check-prefixes=CHECK,FOLDED
// RUN: pyasyncopt %s -inline='default-pipeline= op-pipelines=func.func(cse,canonicalize)' | FileCheck %s --check-prefixes=CHECK,FOLDED
// RUN: pyasyncopt %s -inline=max-iterations=1 | FileCheck %s --check-prefixes=CHECK,COPIED
// RUN: pyasyncopt %s -inline=inlining-threshold=100 | FileCheck %s --check-prefixes=CHECK,FOLDED
// RUN: pyasyncopt %s -inline=inlining-threshold=50 | FileCheck %s --check-prefixes=CHECK,CALLED
// RUN: pyasyncopt %s -inline=default-pipeline=cse | FileCheck %s --check-prefixes=CHECK,INDIRECT

func.func @square(%x: i32) -> i32 {
  %r = arith.muli %x, %x : i32
  return %r : i32
}

// CHECK-LABEL: func.func @nine
// FOLDED-NEXT: arith.constant 9
// COPIED: arith.muli
// CALLED: call @square
// INDIRECT: call_indirect
func.func @nine() -> i32 {
  %f = constant @square : (i32) -> i32
  %x = arith.constant 3 : i32
  %r = call_indirect %f(%x) : (i32) -> i32
  return %r : i32
}
