"""The arithmetic that folding and running share, against exact fractions and the processor."""

import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyasyncopt.dialects.arith import semantics as arith_semantics
from pyasyncopt.dialects.index import semantics as index_semantics
from pyasyncopt.dialects.math import semantics as math_semantics
from pyasyncopt.ir.locations import Source
from pyasyncopt.numerics import soft_float
from pyasyncopt.numerics.floats import F64, FORMATS
from pyasyncopt.numerics.integers import Integers, UndefinedResult
from pyasyncopt.numerics.reals import Reals
from pyasyncopt.syntax.parsing import parse_source

SEMANTICS = {"arith": arith_semantics, "index": index_semantics, "math": math_semantics}


def function_of(text, *types):
    """The scalar function of the op `text`, whose operands are %a, %b and %c."""
    arguments = ", ".join(f"%{name}: {type}" for name, type in zip("abc", types, strict=False))
    text = f"func.func @f({arguments}) {{ {text} return }}"
    op = parse_source(Source("test", text), 0, len(text), False, True).body.first.body.first
    return SEMANTICS[op.definition.dialect.name].scalar_function(op)


@pytest.mark.parametrize("width", [1, 2, 5])
def test_signed_division_rounds_as_named(width):
    integers = Integers.of(width)
    values = range(integers.smallest, integers.largest + 1)
    for a, b in [(a, b) for a in values for b in values if b and (a, b) != (integers.smallest, -1)]:
        exact = Fraction(a, b)
        assert integers.divide(a, b) == math.trunc(exact)
        assert integers.floor_divide(a, b) == math.floor(exact)
        assert integers.ceil_divide(a, b) == math.ceil(exact)
        assert integers.remainder(a, b) == a - b * math.trunc(exact)


@given(st.sampled_from([1, 8, 64, 129]), st.integers(), st.integers())
def test_extended_results_lose_nothing(width, a, b):
    integers = Integers.of(width)
    a, b, unsigned = integers.wrap(a), integers.wrap(b), integers.unsigned
    low, high = integers.multiply_extended(a, b)
    assert (high << width) + unsigned(low) == a * b
    low, high = integers.multiply_extended_unsigned(a, b)
    assert (unsigned(high) << width) + unsigned(low) == unsigned(a) * unsigned(b)
    low, carry = integers.add_with_carry(a, b)
    assert (-carry << width) + unsigned(low) == unsigned(a) + unsigned(b)


@pytest.mark.parametrize(
    ("method", "a", "b", "message"),
    [
        ("divide", 1, 0, "division by zero"),
        ("remainder_unsigned", 1, 0, "division by zero"),
        ("power", 0, -1, "division by zero"),
        ("ceil_divide", -128, -1, "overflows"),
    ],
)
def test_undefined_results(method, a, b, message):
    with pytest.raises(UndefinedResult, match=message):
        getattr(Integers.of(8), method)(a, b)


def test_a_shift_too_far_is_cheap_and_no_error():
    integers = Integers.of(64)
    assert integers.shift_left(1, integers.largest) == 0
    assert integers.shift_right(-5, -1) == -1


@pytest.mark.parametrize("name", ["f64", "f32", "f16", "bf16", "f8E4M3FN", "f8E5M2FNUZ"])
@given(st.data())
def test_processor_and_integer_arithmetic_agree(name, data):
    fmt = FORMATS[name]
    reals = Reals.of(fmt)
    patterns = st.integers(0, 2**fmt.width - 1) | st.floats().map(fmt.from_float)
    a, b = data.draw(patterns), data.draw(patterns)
    x, y = reals.from_bits(a), reals.from_bits(b)
    for method in ["add", "subtract", "multiply", "divide"]:
        assert reals.to_bits(getattr(reals, method)(x, y)) == getattr(soft_float, method)(fmt, a, b)
    assert reals.to_bits(reals.square_root(x)) == soft_float.square_root(fmt, a)


@given(st.floats(-1e100, 1e100), st.floats(-1e100, 1e100), st.floats(-1e100, 1e100))
def test_multiply_add_rounds_once(a, b, c):
    assert Reals.of(F64).multiply_add(a, b, c) == float(Fraction(a) * Fraction(b) + Fraction(c))


@given(st.floats(allow_nan=False, allow_infinity=False), st.floats(allow_nan=False).filter(bool))
def test_remainder_is_fmod(a, b):
    assert Reals.of(F64).remainder(a, b).hex() == math.fmod(a, b).hex()


@pytest.mark.parametrize("name", ["f16", "f32", "f128", "f8E4M3FNUZ"])
@given(st.data())
def test_values_keep_every_bit(name, data):
    fmt = FORMATS[name]
    bits = data.draw(st.integers(0, 2**fmt.width - 1) | st.integers(0, 3).map(lambda low: fmt.infinity() | low))
    assert Reals.of(fmt).to_bits(Reals.of(fmt).from_bits(bits)) == bits


def test_wide_floats_hold_more_than_a_python_float():
    reals = Reals.of(FORMATS["f128"])
    assert reals.to_integer(reals.add(reals.from_integer(2**100), 1.0)) == 2**100 + 1


@pytest.mark.parametrize(
    ("text", "types", "operands", "expected"),
    [
        ("arith.cmpi ult, %a, %b : i8", ["i8", "i8"], [1, -1], -1),
        ("arith.cmpf une, %a, %b : f32", ["f32", "f32"], [math.nan, 1.0], -1),
        ("arith.addi %a, %b : vector<2xi8>", ["vector<2xi8>"] * 2, [127, 1], -128),
        ("arith.extui %a : i1 to i8", ["i1"], [-1], 1),
        ("arith.sitofp %a : i64 to f32", ["i64"], [2**60 + 2**36 + 1], 2.0**60 + 2.0**37),
        ("arith.truncf %a upward : f32 to f16", ["f32"], [2049.0], 2050.0),
        ("arith.scaling_extf %a, %b : f16, f32 to f32", ["f16", "f32"], [1.5, 7.0], 6.0),
        ("arith.scaling_truncf %a, %b : f32, f32 to f16", ["f32", "f32"], [1.5, 4.0], 0.375),
        ("arith.select %a, %b, %c : i8", ["i1", "i8", "i8"], [0, 1, 2], 2),
        ("index.sizeof", [], [], 64),
        ("index.shl %a, %b", ["index", "index"], [1, 40], 2**40),
        ("math.log %a : f16", ["f16"], [0.0], -math.inf),
        ("math.exp %a : f16", ["f16"], [12.0], math.inf),
        ("math.rsqrt %a : f32", ["f32"], [4.0], 0.5),
        ("math.fpowi %a, %b : f32, i32", ["f32", "i32"], [-2.0, -3], -0.125),
        ("math.clampf %a to [%b, %c] : f64", ["f64"] * 3, [9.0, 1.0, 2.0], 2.0),
        ("math.sincos %a : f64", ["f64"], [0.0], (0.0, 1.0)),
    ],
)
def test_scalar_functions(text, types, operands, expected):
    assert function_of(text, *types)(*operands) == expected


def test_a_constant_has_no_scalar_function():
    assert function_of("arith.constant 1") is None
