// RUN: pyasyncopt %s -allow-unregistered-dialect -mlir-print-local-scope | FileCheck %s

// Files and ranges
// CHECK: {v = [loc(unknown), loc("f":1:0), loc("f":1:2 to :4), loc("f":1:2 to 3:4), loc("f":1:2)]}
"case.op"() {v = [loc(unknown), loc("f":1), loc("f":1:2 to 1:4), loc("f":1:2 to 3:4), loc("f":1:2 to :2)]} : () -> ()

// Names and call sites
// CHECK: {v = [loc("a"), loc("a"("f":1:2)), loc(callsite("a" at callsite("b" at unknown)))]}
"case.op"() {v = [loc("a"(unknown)), loc("a"("f":1:2)), loc(callsite("a" at callsite("b" at unknown)))]} : () -> ()

// Fusing flattens, and drops what is repeated or unknown.
// CHECK: {v = [loc(unknown), loc("a"), loc(fused["a", "b", "c"]), loc(fused<"why">["a"])]}
"case.op"() {v = [loc(fused[]), loc(fused["a", unknown, "a"]), loc(fused["a", fused["b", "c"]]), loc(fused<"why">["a"])]} : () -> ()
