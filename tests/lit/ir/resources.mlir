// RUN: pyasyncopt %s -allow-unregistered-dialect | FileCheck %s

// CHECK: a = dense_resource<second> : tensor<1xi8>, b = dense_resource<"the first"> : tensor<1xi32>
"case.op"() {a = dense_resource<second> : tensor<1xi8>, b = dense_resource<"the first"> : tensor<1xi32>} : () -> ()
// CHECK: dense_resource<undefined> : tensor<2xf32>
"case.op"() {a = dense_resource<undefined> : tensor<2xf32>} : () -> ()

// Blobs are written in order of use, and unused ones are dropped. Other tools' entries are all kept.
// CHECK:      dialect_resources: {
// CHECK-NEXT:   builtin: {
// CHECK-NEXT:     second: "0x01000000AB",
// CHECK-NEXT:     "the first": "0x0400000001000000"
// CHECK-NEXT:   }
// CHECK-NEXT: },
// CHECK-NEXT: external_resources: {
// CHECK-NEXT:   tool: {
// CHECK-NEXT:     flag: true,
// CHECK-NEXT:     text: "a\0A"
{-#
  external_resources: {tool: {flag: true, text: "a\n"}},
  dialect_resources: {builtin: {"the first": "0x0400000001000000", unused: "0x0100000000", second: "0x01000000ab"}}
#-}
