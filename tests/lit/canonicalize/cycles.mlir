// RUN: pyasyncopt %s -canonicalize=test-convergence -allow-unregistered-dialect -split-input-file | FileCheck %s

// A module is a graph region, where an op can fold to its own result. It then has to stay.

// CHECK: %0 = unrealized_conversion_cast %1
// CHECK: %1 = unrealized_conversion_cast %0
%a = builtin.unrealized_conversion_cast %b : i8 to i32
%b = builtin.unrealized_conversion_cast %a : i32 to i8
"some.use"(%a) : (i32) -> ()

// -----

// CHECK: %0 = arith.addi %0, %c0_i32
// CHECK: %1 = arith.andi %1, %1
%zero = arith.constant 0 : i32
%a = arith.addi %a, %zero : i32
%b = arith.andi %b, %b : i32
"some.use"(%a, %b) : (i32, i32) -> ()
