"""The language of `syntax=`, on a dialect made for the purpose."""

from unittest.mock import patch

import pytest

import pyasyncopt
from pyasyncopt.extend import (
    ANY_REGION,
    ANY_TYPE,
    I64_ATTR,
    INDEX_TYPE,
    NO_TERMINATOR,
    STRING_ATTR,
    UNIT_ATTR,
    Dialect,
    Optional,
    Variadic,
    all_types_match,
)
from pyasyncopt.ir.attributes import StringAttr
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.dialect import _dialects as REGISTERED
from pyasyncopt.syntax.format import define_directive, format_of
from pyasyncopt.syntax.printing import PrintOptions, print_op

with patch.dict(REGISTERED):  # the other tests are not to see it
    toy = Dialect("toy")
toy.op(
    "pick",
    operands={"source": ANY_TYPE, "at": Variadic(INDEX_TYPE)},
    results={"result": ANY_TYPE},
    rules=[all_types_match("source", "result")],
    syntax="$source `[` $at `]` attr-dict `:` type($result)",
)
toy.op(
    "apply",
    operands={"inputs": Variadic(ANY_TYPE)},
    results={"outputs": Variadic(ANY_TYPE)},
    syntax="`(` $inputs `)` attr-dict `:` functional-type($inputs, $outputs)",
)
toy.op(
    "range",
    operands={"low": Optional(INDEX_TYPE), "high": Optional(INDEX_TYPE)},
    properties={"closed": UNIT_ATTR},
    syntax="(`from` $low^)? (`to` $high^):(`onward`)? (`closed` $closed^)? attr-dict",
)
toy.op(
    "options",
    properties={"size": I64_ATTR.optional(), "label": STRING_ATTR.optional()},
    syntax="oilist(`size` $size | `label` $label) attr-dict",
)
toy.op("scope", regions={"body": ANY_REGION}, traits=NO_TERMINATOR, syntax="attr-dict-with-keyword $body")
toy.op(
    "split",
    operands={"first": ANY_TYPE, "rest": Variadic(ANY_TYPE)},
    results={"low": Variadic(ANY_TYPE), "high": Variadic(ANY_TYPE)},
    syntax="operands attr-dict `:` type(operands) `->` type($low) `and` type($high)",
)
toy.op(
    "mix",
    operands={"left": ANY_TYPE, "right": Optional(ANY_TYPE)},
    properties={"size": I64_ATTR.optional()},
    syntax="$left (`,` $right^)? prop-dict attr-dict `:` functional-type(operands, results)",
)
define_directive(
    "ToyWord",
    lambda parser, state: (StringAttr.get(parser.keyword()),),
    lambda printer, op, word: printer.write(word.value),
)
toy.op("say", properties={"word": STRING_ATTR}, syntax="custom<ToyWord>($word) `` `?` attr-dict")


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(REGISTERED, "toy", toy)


def read(line):
    return pyasyncopt.parse(f"func.func @f(%arg0: f32, %arg1: index) {{\n{line}\nreturn\n}}").body.first.body.first


@pytest.mark.parametrize(
    ("custom", "in_generic_form"),
    [
        ("%0 = toy.pick %arg0[%arg1, %arg1] {note} : f32", "{note} : (f32, index, index) -> f32"),
        ("%0 = toy.pick %arg0[] : f32", "(f32) -> f32"),
        ("%0:2 = toy.apply(%arg0, %arg1) : (f32, index) -> (i1, i8)", "(f32, index) -> (i1, i8)"),
        ("toy.apply() : () -> ()", '"toy.apply"() : () -> ()'),
        ("toy.range from %arg1 onward", "<{operandSegmentSizes = array<i32: 1, 0>}>"),
        ("toy.range to %arg1 closed", "<{closed, operandSegmentSizes = array<i32: 0, 1>}>"),
        ('toy.options size 3 label "x"', '<{label = "x", size = 3 : i64}>'),
        ("toy.options", '"toy.options"() : () -> ()'),
        ("toy.scope attributes {note} {\n}", "}) {note}"),
        ("%0:3 = toy.split %arg0, %arg1 : f32, index -> i1 and i8, i8", "<{resultSegmentSizes = array<i32: 1, 2>}>"),
        ("toy.mix %arg0, %arg1 <{size = 1 : i64}> {note} : (f32, index) -> ()", "<{size = 1 : i64}> {note}"),
        ("toy.say hello?", '<{word = "hello"}>'),
    ],
)
def test_an_op_prints_as_it_was_written(custom, in_generic_form):
    op = read(custom)
    assert str(op) == custom
    assert in_generic_form in print_op(op, PrintOptions(generic=True))


def test_clauses_are_read_in_any_order_and_printed_in_one():
    assert str(read('toy.options label "x" size 3')) == 'toy.options size 3 label "x"'


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("toy.pick %arg0 : f32", "expected '['"),
        ("toy.pick %arg0[%arg0] : f32", "expects different type than prior uses: 'index' vs 'f32'"),
        ("toy.apply(%arg0) : () -> ()", "got 1 operands and 0 types"),
        ("toy.range from %arg1", "custom op 'toy.range' expected 'onward'"),
        ("toy.options size 1 size 2", "`size` clause can appear at most once"),
    ],
)
def test_a_slip_gets_the_error_of_its_element(line, message):
    with pytest.raises(pyasyncopt.DiagnosticError) as caught:
        read(line)
    assert message in caught.value.diagnostics[0].message


@pytest.mark.parametrize(
    ("syntax", "message"),
    [
        ("$x `:` type($x)", "hold attr-dict"),
        ("$x attr-dict", "nothing gives the type of 'x'"),
        ("$y attr-dict", "is nothing that the op has"),
        ("($x `:` type($x))? attr-dict", "needs an anchor"),
        ("custom<Missing>($x) attr-dict", "there is no directive 'Missing'"),
    ],
)
def test_a_wrong_format_says_what_is_wrong(syntax, message):
    definition = OpDef("toy.wrong", toy, 0)
    definition.declare({"x": Optional(ANY_TYPE)}, {}, {}, {}, {})
    definition.syntax = syntax
    with pytest.raises(ValueError, match=message):
        format_of(definition)
