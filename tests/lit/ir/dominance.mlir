// RUN: pyasyncopt %s -allow-unregistered-dialect -split-input-file -verify-diagnostics

// A definition may come later in the text, if it comes earlier on every path.
func.func @later_in_the_text() -> i32 {
  cf.br ^define
^use:
  return %x : i32
^define:
  %x = arith.constant 1 : i32
  cf.br ^use
}

// What is never reached may use anything.
func.func @unreachable() {
  return
^dead:
  %x = arith.addi %x, %x : i32
  return
}

// A module is a graph, and a foreign op's single block may be one.
%early = "a.use"(%early, %late) : (i32, i32) -> i32
%late = "a.graph"() ({
  "a.use"(%late, %inner) : (i32, i32) -> ()
  %inner = "a.b"() : () -> i32
}) : () -> i32

// -----

func.func @same_block() {
  // expected-error @below {{operand #0 does not dominate this use}}
  "a.use"(%x) : (i32) -> ()
  // expected-note @below {{operand defined here (op in the same block)}}
  %x = "a.b"() : () -> i32
  return
}

// -----

func.func @one_path_of_two(%c: i1) -> i32 {
  cf.cond_br %c, ^define, ^use
^define:
  // expected-note @below {{operand defined here (op in the same region)}}
  %x = arith.constant 1 : i32
  cf.br ^use
^use:
  // expected-error @below {{operand #0 does not dominate this use}}
  return %x : i32
}

// -----

func.func @own_result() {
  // expected-note @below {{operand defined here (op in a parent region)}}
  %x = "a.region"() ({
    // expected-error @below {{operand #0 does not dominate this use}}
    "a.use"(%x) : (i32) -> ()
  }) : () -> i32
  return
}

// -----

func.func @from_inside() {
  // expected-error @below {{operand #0 does not dominate this use}}
  "a.use"(%x) : (i32) -> ()
  "a.region"() ({
    // expected-note @below {{operand defined here (op in a child region)}}
    %x = "a.b"() : () -> i32
  }) : () -> ()
  return
}

// -----

"a.regions"() ({
  // expected-error @below {{operand #0 does not dominate this use}}
  "a.use"(%x) : (i32) -> ()
}, {
  // expected-note @below {{operand defined here (op is neither in a parent nor in a child region)}}
  %x = "a.b"() : () -> i32
}) : () -> ()

// -----

// expected-note @below {{operand defined as a block argument (block #1 in the same region)}}
func.func @block_argument() {
  // expected-error @below {{operand #0 does not dominate this use}}
  cf.br ^next(%x : i32)
^next(%x: i32):
  return
}

// -----

// Several blocks are no graph.
"a.region"() ({
  // expected-error @below {{operand #0 does not dominate this use}}
  // expected-note @below {{operand defined here (op in the same block)}}
  %x = "a.use"(%x) : (i32) -> i32
  cf.br ^next
^next:
  "a.exit"() : () -> ()
}) : () -> ()
