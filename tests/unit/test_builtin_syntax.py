"""Builtin types and attributes: what is printed reads back, and what is too large is refused."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyasyncopt.ir import attributes, elements, locations, shaped, types
from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.syntax.attribute_parser import AttributeParser
from pyasyncopt.syntax.lexer import END

quick = settings(derandomize=True, max_examples=150, deadline=None)


def read(text, aliases=()):
    """The attribute that `text` spells, after the alias definitions in `aliases`."""
    text = "\n".join([*aliases, text])
    parser = AttributeParser(locations.Source("test.mlir", text), 0, len(text), True)
    parser.advance()
    for _ in aliases:
        parser.alias_definition()
    attribute = parser.attribute()
    assert parser.kind == END
    return attribute


integer_types = st.builds(types.IntegerType.get, st.integers(0, 130), st.sampled_from(["i", "si", "ui"]))
# A decimal literal is read as a double, so wider floats do not survive, here or in MLIR.
float_types = st.sampled_from([type for type in types.FLOAT_TYPES.values() if type.width <= 64])
scalar_types = integer_types | float_types | st.just(types.INDEX)
shapes = st.lists(st.sampled_from([0, 1, 7, 2**40, attributes.DYNAMIC]), max_size=3)
names = st.text(max_size=4).filter(bool)


@st.composite
def scalar_values(draw, type):
    width = types.bit_width(type)
    return draw(st.integers(0, (1 << width) - 1))


@st.composite
def numbers(draw):
    type = draw(scalar_types)
    make = attributes.FloatAttr.from_bits if isinstance(type, types.FloatType) else attributes.IntegerAttr.get
    return make(type, draw(scalar_values(type)))


@st.composite
def dense_elements(draw):
    scalar = draw((integer_types | float_types).filter(lambda type: type.width > 0))
    parts = draw(st.sampled_from([1, 2]))
    shape = draw(st.sampled_from([[], [0], [3], [2, 1, 2], [101]]))
    type = shaped.TensorType.get(shape, types.ComplexType.get(scalar) if parts == 2 else scalar)
    pattern = draw(st.lists(scalar_values(scalar), min_size=1, max_size=5))
    return elements.DenseElementsAttr.get(type, (pattern * 202)[: parts * type.element_count])


@st.composite
def memrefs(draw):
    shape = draw(shapes)
    layout = draw(st.none() | st.builds(attributes.StridedLayoutAttr.get, st.integers(-2, 2), st.just(shape)))
    space = draw(st.none() | st.builds(attributes.IntegerAttr.get, integer_types, st.integers(0, 3)))
    return shaped.MemRefType.get(shape, draw(scalar_types), layout, space)


any_types = st.recursive(
    scalar_types
    | memrefs()
    | st.builds(shaped.TensorType.get, shapes, scalar_types)
    | st.builds(shaped.UnrankedTensorType.get, scalar_types)
    | st.builds(shaped.VectorType.get, st.just([2, 4]), scalar_types, st.lists(st.booleans(), min_size=2, max_size=2)),
    lambda inner: (
        st.builds(types.TupleType.get, st.lists(inner, max_size=2))
        | st.builds(types.FunctionType.get, st.lists(inner, max_size=2), st.lists(inner, max_size=2))
    ),
    max_leaves=5,
)
any_locations = st.recursive(
    st.just(locations.UNKNOWN) | st.builds(locations.FileLocation.get, names, *[st.integers(0, 3)] * 4),
    lambda inner: (
        st.builds(locations.NameLocation.get, names, inner)
        | st.builds(locations.CallSiteLocation.get, inner, inner)
        | st.builds(locations.FusedLocation.get, st.lists(inner, max_size=3))
    ),
    max_leaves=4,
)
any_attributes = st.recursive(
    numbers()
    | dense_elements()
    | any_locations
    | st.just(attributes.UNIT)
    | st.builds(attributes.StringAttr.get, st.text(max_size=6))
    | st.builds(attributes.SymbolRefAttr.get, names, st.lists(names, max_size=2)),
    lambda inner: (
        st.builds(attributes.ArrayAttr.get, st.lists(inner, max_size=3))
        | st.builds(attributes.DictionaryAttr.get, st.dictionaries(names, inner, max_size=3))
    ),
    max_leaves=5,
)


@quick
@given(any_types)
def test_a_printed_type_reads_back(type):
    assert read(str(type)).value is type


@quick
@given(any_attributes)
def test_a_printed_attribute_reads_back(attribute):
    assert read(str(attribute)) is attribute


def test_a_huge_splat_holds_one_value():
    splat = read("dense<2.5> : tensor<1000000x1000000xf32>")
    assert len(splat.values) == 1
    assert splat.element(10**12 - 1).value == 2.5


def test_an_alias_means_what_its_own_input_says():
    assert str(read("tuple<!t>", ["!t = i8"])) == "tuple<i8>"
    assert str(read("tuple<!t>", ["!t = f32"])) == "tuple<f32>"


def test_an_integer_past_pythons_digit_limit_is_printed():
    assert str(attributes.IntegerAttr.get(types.IntegerType.get(20_000), -(10**5000))) == f"-1{'0' * 5000} : i20000"


@pytest.mark.parametrize(
    "text",
    [
        "9" * 50_000,
        "1." + "0" * 50_000,
        "dense<" + "9" * 50_000 + "> : tensor<i8>",
        "array<ui16000000: -1>",
        "affine_map<(a, b) -> (" + "a + b + " * 1000 + "a)>",
    ],
    ids=["integer", "float", "element", "wrapped", "affine"],
)
def test_oversized_input_is_refused(text):
    with pytest.raises(DiagnosticError, match="than the limit of"):
        read(text)


def test_aliases_cannot_hide_depth():
    aliases = ["#a0 = 1", *[f"#a{link + 1} = [#a{link}]" for link in range(2000)]]
    with pytest.raises(DiagnosticError, match="nesting is deeper than the limit"):
        read("#a2000", aliases)


@pytest.mark.parametrize("pair", ["tuple<!a{0}, !a{0}>", "!other.pair<!a{0}, !a{0}>"])
def test_aliases_cannot_double_without_end(pair):
    aliases = ["!a0 = i1", *[f"!a{link + 1} = {pair.format(link)}" for link in range(60)]]
    with pytest.raises(DiagnosticError, match="alias expands to more than the limit"):
        read("!a60", aliases)


def test_debug_information_may_double_since_it_keeps_its_aliases(command, tmp_path):
    lines = ["#t0 = #llvm.di_null_type"]
    lines += [f"#t{level + 1} = #llvm.di_subroutine_type<types = #t{level}, #t{level}>" for level in range(500)]
    lines += ['#here = loc(fused<#t500>["a.c":1:1])', "module attributes {x.y = #t500} {} loc(#here)"]
    text = "\n".join(lines)
    printed = command(stdin=text).stdout
    assert printed.count("\n#di_subroutine_type") == 500
    command("-emit-bytecode", "-o", "out.mlirbc", stdin=text)
    assert command("out.mlirbc").stdout == printed
    assert "too large to be written without aliases" in command("-mlir-print-local-scope", stdin=text).stderr
    assert "can only contain attributes with dialect-prefixed names" in command(stdin=text.replace("x.y", "y")).stderr
