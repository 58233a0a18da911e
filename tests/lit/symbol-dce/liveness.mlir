// RUN: pyasyncopt %s -symbol-dce -split-input-file -verify-diagnostics -allow-unregistered-dialect | FileCheck %s
// RUN: pyasyncopt %s -symbol-dce -split-input-file -verify-diagnostics -allow-unregistered-dialect | FileCheck %s --check-prefix=GONE

// GONE-NOT: @dead

// CHECK: func.func private @called
// CHECK: func.func private @named_in_an_attribute
// CHECK: memref.global "private" @table
// CHECK: func.func @main
func.func private @called()
func.func private @named_in_an_attribute()
func.func nested @dead_nested()
memref.global "private" @table : memref<2xi32>
memref.global "private" @dead_table : memref<2xi32>
func.func private @dead_ping() {
  call @dead_pong() : () -> ()
  return
}
func.func private @dead_pong() {
  call @dead_ping() : () -> ()
  return
}
func.func @main() attributes {uses = [{deep = @named_in_an_attribute}], missing = @nowhere} {
  %m = memref.get_global @table : memref<2xi32>
  call @called() : () -> ()
  return
}

// -----

// CHECK: module @library
// CHECK-NEXT: func.func nested @entry
// CHECK: func.func private @helper
module @library attributes {sym_visibility = "private"} {
  func.func nested @entry() {
    call @helper() : () -> ()
    return
  }
  func.func private @helper()
  func.func nested @dead_entry()
}
module @dead_library attributes {sym_visibility = "private"} {
  func.func @dead_although_public() {
    return
  }
}
"some.user"() {uses = @library::@entry} : () -> ()

// -----

// expected-error @below {{operation contains potentially unknown symbol table}}
func.func @holds_what_may_be_a_table() {
  "some.region"() ({
    "some.end"() : () -> ()
  }) : () -> ()
  return
}
