// RUN: pyasyncopt %s -split-input-file | FileCheck %s
// RUN: pyasyncopt %s -split-input-file -allow-unregistered-dialect | FileCheck %s

// CHECK:      module {
// CHECK-NEXT:   func.func private @declared(i32) -> i32
// CHECK-NEXT:   func.func nested @visible()
!word = type i32
func @declared(!word) -> !word
builtin.func nested @visible()

// CHECK-LABEL: func.func @nested_calls(%arg0: i1, %arg1: i32) -> i32 {
// CHECK-NEXT:    %f = constant @declared : (i32) -> i32
// CHECK-NEXT:    scf.if %arg0 {
// CHECK-NEXT:      %1 = func.call @declared(%arg1) : (i32) -> i32
// CHECK-NEXT:      %f_0 = func.constant @declared : (i32) -> i32
// CHECK-NEXT:      %2 = func.call_indirect %f_0(%1) : (i32) -> i32
// CHECK-NEXT:      %3 = builtin.unrealized_conversion_cast %2 : i32 to f32
// CHECK-NEXT:    }
// CHECK-NEXT:    %0 = call_indirect %f(%arg1) : (i32) -> i32
// CHECK-NEXT:    return %0 : i32
func @nested_calls(%c: i1, %x: i32) -> i32 {
  %outer = std.constant @declared : (i32) -> i32
  scf.if %c {
    %y = call @declared(%x) : (i32) -> i32
    %inner = constant @declared : (i32) -> i32
    %z = call_indirect %inner(%y) : (i32) -> i32
    %w = unrealized_conversion_cast %z : i32 to f32
  }
  %r = std.call_indirect %outer(%x) : (i32) -> i32
  std.return %r : i32
}

// -----

// CHECK-LABEL: func.func @branches
// CHECK-NEXT:    cf.assert %arg0, "must hold"
// CHECK-NEXT:    cf.cond_br %arg0, ^bb1, ^bb2(%arg1 : i32)
// CHECK:         cf.switch %arg1 : i32, [
// CHECK-NEXT:      default: ^bb3,
// CHECK-NEXT:      7: ^bb2(%arg1 : i32)
// CHECK:         cf.br ^bb3
func @branches(%c: i1, %x: i32) {
  assert %c, "must hold"
  cond_br %c, ^choose, ^join(%x : i32)
^choose:
  switch %x : i32, [default: ^exit, 7: ^join(%x : i32)]
^join(%y: i32):
  br ^exit
^exit:
  return
}

// -----

// CHECK:      module @outer {
// CHECK-NEXT:   func.func private @log(i32)
// CHECK-NEXT:   func.func @generic(%arg0: i32 {acme.tag}) {
// CHECK-NEXT:     %f = constant @log : (i32) -> ()
// CHECK-NEXT:     call_indirect %f(%arg0) : (i32) -> ()
// CHECK-NEXT:     %0 = builtin.unrealized_conversion_cast %arg0 : i32 to f32
// CHECK-NEXT:     call @log(%arg0) : (i32) -> ()
// CHECK-NEXT:     return
// CHECK-NEXT:   }
// CHECK-NEXT: }
"module"() ( {
  "func"() ( {
  }) {sym_name = "log", type = (i32) -> ()} : () -> ()
  "func"() ( {
  ^bb0(%arg0: i32):  // no predecessors
    %0 = "std.constant"() {value = @log} : () -> ((i32) -> ())
    "std.call_indirect"(%0, %arg0) : ((i32) -> (), i32) -> ()
    %1 = "unrealized_conversion_cast"(%arg0) : (i32) -> f32
    "std.call"(%arg0) {callee = @log} : (i32) -> ()
    "std.return"() : () -> ()
  }) {arg_attrs = [{acme.tag}], sym_name = "generic", type = (i32) -> ()} : () -> ()
  "module_terminator"() : () -> ()
}) {sym_name = "outer"} : () -> ()

// -----

// CHECK-LABEL: func.func @switches
// CHECK:         default: ^bb1,
// CHECK-NEXT:    1: ^bb2(%arg0, %arg0 : i32, i32),
// CHECK-NEXT:    2: ^bb1
// CHECK:         default: ^bb3,
// CHECK-NEXT:    3: ^bb3,
// CHECK-NEXT:    4: ^bb2(%arg0, %arg0 : i32, i32)
// CHECK:         cf.cond_br %arg1, ^bb1, ^bb3
// CHECK:         default: ^bb1]
"builtin.func"() ({
^bb0(%x: i32, %c: i1):
  "std.switch"(%x, %x, %x)[^bb1, ^bb2, ^bb1] {case_operand_segments = dense<[2, 0]> : tensor<2xi32>, case_values = dense<[1, 2]> : vector<2xi32>, operand_segment_sizes = dense<[1, 0, 2]> : vector<3xi32>} : (i32, i32, i32) -> ()
^bb1:
  "std.switch"(%x, %x, %x)[^bb3, ^bb3, ^bb2] {case_operand_offsets = dense<0> : vector<2xi32>, case_values = dense<[3, 4]> : vector<2xi32>, operand_segment_sizes = dense<[1, 0, 2]> : vector<3xi32>} : (i32, i32, i32) -> ()
^bb2(%a: i32, %b: i32):
  "std.cond_br"(%c)[^bb1, ^bb3] {operand_segment_sizes = dense<[1, 0, 0]> : vector<3xi32>} : (i1) -> ()
^bb3:
  "cf.switch"(%x)[^bb1] {case_operand_segments = dense<> : tensor<0xi32>, operand_segment_sizes = dense<[1, 0, 0]> : vector<3xi32>} : (i32) -> ()
}) {sym_name = "switches", type = (i32, i1) -> ()} : () -> ()
