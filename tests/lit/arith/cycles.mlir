// RUN: pyasyncopt %s -canonicalize -allow-unregistered-dialect | FileCheck %s

// A module is a graph region, where a value may feed itself. mlir-opt rewrites these for ever.

// CHECK: %0 = arith.addi %0, %c1_i32
// CHECK: %1 = arith.bitcast %1
%one = arith.constant 1 : i32
%sum = arith.addi %sum, %one : i32
%bits = arith.bitcast %bits : i32 to i32
"test.use"(%sum, %bits) : (i32, i32) -> ()
