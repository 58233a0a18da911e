"""Types and attributes declared with parameters and a format, on a dialect made for the purpose."""

from unittest.mock import patch

import pytest

import pyasyncopt
from pyasyncopt.ir.constraints import ANY_ATTR, ANY_FLOAT, ANY_TYPE, I32_ARRAY_ATTR, attr_of_family, of_family
from pyasyncopt.ir.dialect import Dialect
from pyasyncopt.ir.dialect import _dialects as REGISTERED
from pyasyncopt.ir.enums import Keywords
from pyasyncopt.ir.families import VECTOR_ELEMENT
from pyasyncopt.ir.parameters import BOOLEAN, DIMENSIONS, INT64, TEXT, list_of
from pyasyncopt.ir.parts import walk_parts

with patch.dict(REGISTERED):  # the other tests are not to see it
    fam = Dialect("fam")
LAYOUT = fam.attribute(
    "layout",
    parameters={"lanes": I32_ARRAY_ATTR, "packed": BOOLEAN.optional(False), "note": ANY_ATTR.optional()},
    syntax="`<` struct(params) `>`",
)
TILE = fam.type(
    "tile",
    parameters={"shape": DIMENSIONS, "element": ANY_FLOAT, "layout": attr_of_family(LAYOUT, "layout").optional()},
    syntax="`<` $shape `` $element (`,` $layout^)? `>`",
)
TILE.verifier(lambda shape, element, layout: "a tile has two dimensions" if len(shape) != 2 else None)
fam.type("ptr", parameters={"space": INT64.optional(0)}, syntax="(`<` $space^ `>`)?", traits=VECTOR_ELEMENT)
SCOPE = fam.attribute(
    "scope",
    parameters={"name": TEXT, "parent": ANY_ATTR.optional()},
    syntax="`<` params `>`",
    alias="scope",
)
fam.attribute(
    "access",
    parameters={"mode": Keywords("Mode", {"none": 0, "r": 1, "w": 2}, flags=True, separator="|"), "at": list_of(INT64)},
    syntax="`<` $mode `at` $at `>`",
)
fam.attribute("zero", parameters={"type": ANY_TYPE}, typed_by="type")
fam.op("make", results={"tile": of_family(TILE, "tile")}, syntax="attr-dict `:` type($tile)")


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(REGISTERED, "fam", fam)


def read(text):
    return pyasyncopt.parse(f"module attributes {{x.y = {text}}} {{}}").attributes["x.y"]


@pytest.mark.parametrize(
    "text",
    [
        "#fam.layout<lanes = [1, 16]>",
        "#fam.layout<lanes = [], packed = true, note = 3 : i8>",
        "!fam.tile<8x?xf16>",
        "!fam.tile<8x16xf32, <lanes = [2]>>",
        "vector<4x!fam.ptr>",
        "!fam.ptr<3>",
        "#fam.access<r|w at 1, -2>",
        "#fam.zero : i32",
    ],
)
def test_it_prints_as_it_was_written(text):
    assert str(read(text)) == text


def test_one_member_has_many_spellings():
    assert read("#fam.layout<packed = false, lanes = [1]>") is LAYOUT.make(lanes=read("array<i32: 1>"))
    assert read("!fam.tile<1x1xf16, #fam.layout<lanes = [2]>>") is read("!fam.tile<1x1xf16, <lanes = [2]>>")
    assert read("!fam.ptr<0>") is read("!fam.ptr")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("#fam.layout<packed = true>", "struct is missing required parameter: lanes"),
        ("#fam.layout<lanes = [], lanes = []>", "duplicate or unknown struct parameter name: lanes"),
        ("#fam.scope<1>", "failed to parse fam.scope parameter 'name' which is to be a `::llvm::StringRef`"),
        ("#fam.access<x at 1>", "expected Mode to be one of: none, r, w"),
        ("!fam.tile<8xf16>", "a tile has two dimensions"),
        ("!fam.tile<8x8xi1>", "invalid kind of type specified"),
    ],
)
def test_a_slip_is_explained(text, message):
    with pytest.raises(pyasyncopt.DiagnosticError, match=message):
        read(text)


def test_an_op_leaves_out_the_mnemonic():
    assert "fam.make : <2x2xf32>" in str(pyasyncopt.parse("%0 = fam.make : !fam.tile<2x2xf32>"))


def test_aliases_are_defined_before_their_use():
    text = str(pyasyncopt.parse('module attributes {x.y = #fam.scope<"a", #fam.scope<"b">>} {}'))
    assert text.startswith('#scope = #fam.scope<"b">\n#scope1 = #fam.scope<"a", #scope>\n')


def test_the_walk_reaches_every_part():
    parts = walk_parts(read("tuple<!fam.tile<1x1xf16, <lanes = [2], note = @f>>>").value)
    assert [str(part) for part in parts[2:]] == ["f16", "#fam.layout<lanes = [2], note = @f>", "array<i32: 2>", "@f"]


@pytest.mark.parametrize(
    ("declaration", "complaint"),
    [
        ('parameters={"x": INT32}, syntax="`<` $y `>`"', "'$y' is no parameter"),
        ('parameters={"x": INT32, "y": INT32}, syntax="`<` $x `>`"', "it leaves out '$y'"),
        ('parameters={"x": INT32}, syntax="():($x^)?"', "an optional group cannot be empty"),
        ('parameters={"x": "int"}, syntax="`<` $x `>`"', "which is no kind of parameter"),
        ('lambda parser: (parser.delimited("<", parser.integer),), str', "must be hashable"),
    ],
)
def test_a_mistaken_declaration_gets_an_error(command, tmp_path, declaration, complaint):
    plugin = f'from pyasyncopt.extend import INT32, Dialect\nDialect("odd").type("t", {declaration})'
    (tmp_path / "odd.py").write_text(plugin)
    done = command("-load-plugin=odd.py", stdin="func.func private @f(!odd.t<1>)")
    assert done.returncode == 1 and complaint in done.stderr and "Traceback" not in done.stderr
