// RUN: pyasyncopt %s -canonicalize=test-convergence | FileCheck %s --check-prefixes=CHECK,BOTH
// RUN: pyasyncopt %s -canonicalize='top-down=false max-iterations=-1' | FileCheck %s --check-prefixes=CHECK,BOTH
// RUN: pyasyncopt %s -canonicalize='max-iterations=1 max-num-rewrites=1' | FileCheck %s --check-prefixes=CHECK,FIRST
// RUN: pyasyncopt %s -canonicalize='top-down=false max-iterations=1 max-num-rewrites=1' | FileCheck %s --check-prefixes=CHECK,LAST
// RUN: pyasyncopt %s -canonicalize=disable-patterns=call_known_callee_directly | FileCheck %s --check-prefixes=CHECK,NONE
// RUN: pyasyncopt %s -canonicalize=enable-patterns=other | FileCheck %s --check-prefixes=CHECK,NONE
// RUN: pyasyncopt %s -canonicalize=enable-patterns=other,call_known_callee_directly | FileCheck %s --check-prefixes=CHECK,BOTH
// RUN: not pyasyncopt %s -canonicalize='max-iterations=1 test-convergence' 2>&1 | FileCheck %s --check-prefix=ERROR

// ERROR: error: canonicalization did not converge within max-iterations=1

func.func private @callee()

// CHECK-LABEL: func.func @two_rewrites
// BOTH-NEXT: call @callee
// BOTH-NEXT: call @callee
// FIRST: call @callee
// FIRST-NEXT: call_indirect
// LAST: call_indirect
// LAST-NEXT: call @callee
// NONE: call_indirect
// NONE-NEXT: call_indirect
func.func @two_rewrites() {
  %f = constant @callee : () -> ()
  call_indirect %f() : () -> ()
  call_indirect %f() : () -> ()
  return
}
