"""Float formats: rounding, special values and printing."""

import math
import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyasyncopt.numerics.float_text import format_float
from pyasyncopt.numerics.floats import DOWNWARD, FORMATS, NEAREST_AWAY, NEAREST_EVEN, TOWARD_ZERO, UPWARD

F16, F32, F64 = FORMATS["f16"], FORMATS["f32"], FORMATS["f64"]
quick = settings(derandomize=True, max_examples=200, deadline=None)


@pytest.mark.parametrize(
    ("name", "largest"),
    [
        ("f4E2M1FN", 6.0),
        ("f6E2M3FN", 7.5),
        ("f6E3M2FN", 28.0),
        ("f8E5M2", 57344.0),
        ("f8E4M3", 240.0),
        ("f8E4M3FN", 448.0),
        ("f8E5M2FNUZ", 57344.0),
        ("f8E4M3FNUZ", 240.0),
        ("f8E4M3B11FNUZ", 30.0),
        ("f8E3M4", 15.5),
        ("f8E8M0FNU", 2.0**127),
        ("f16", 65504.0),
    ],
)
def test_largest_value(name, largest):
    assert FORMATS[name].to_float(FORMATS[name].largest()) == largest


@pytest.mark.parametrize("fmt", [fmt for fmt in FORMATS.values() if fmt.width <= 8], ids=str)
def test_every_narrow_value_survives_a_double(fmt):
    for bits in range(1 << fmt.width):
        back = fmt.from_float(fmt.to_float(bits))
        assert fmt.is_nan(back) if fmt.is_nan(bits) else back == bits


def test_overflow_gives_what_the_format_has():
    assert F16.round(65520.0) == math.inf
    assert F32.round(-1e39) == -math.inf
    assert math.isnan(FORMATS["f8E4M3FN"].round(465.0))
    assert FORMATS["f4E2M1FN"].round(-100.0) == -6.0


def test_a_format_with_one_zero_drops_the_sign():
    assert FORMATS["f8E4M3FNUZ"].from_float(-1e-30) == 0


@pytest.mark.parametrize(
    ("rounding", "positive", "negative"),
    [
        (NEAREST_EVEN, 2048.0, -2048.0),
        (NEAREST_AWAY, 2050.0, -2050.0),
        (TOWARD_ZERO, 2048.0, -2048.0),
        (UPWARD, 2050.0, -2048.0),
        (DOWNWARD, 2048.0, -2050.0),
    ],
)
def test_a_tie_in_each_rounding_mode(rounding, positive, negative):
    assert F16.encode(False, 2049, 0, rounding) == (F16.from_float(positive), True)
    assert F16.encode(True, 2049, 0, rounding) == (F16.from_float(negative), True)


@quick
@given(st.floats(min_value=-65504, max_value=65504))
def test_half_precision_agrees_with_struct(value):
    assert F16.from_float(value) == int.from_bytes(struct.pack("<e", value), "little")


@quick
@given(st.integers(1, 10**30), st.integers(1, 10**30))
def test_ratios_round_once(numerator, denominator):
    assert F64.to_float(F64.encode_ratio(False, numerator, denominator)[0]) == numerator / denominator


@pytest.mark.parametrize(
    ("name", "value", "text"),
    [
        ("f32", 0.1, "1.000000e-01"),
        ("f32", -0.0, "-0.000000e+00"),
        ("f32", 0.7, "0.699999988"),
        ("f32", math.pi, "3.14159274"),
        ("f32", 16777216.0, "0x4B800000"),
        ("f32", math.inf, "0x7F800000"),
        ("f64", math.nan, "0x7FF8000000000000"),
        ("f64", 1e100, "1.000000e+100"),
        ("f64", 2.0**-20, "9.5367431640625E-7"),
        ("f16", 0.1, "9.997550e-02"),
        ("f80", 0.1, "0.100000000000000005551"),
    ],
)
def test_printing(name, value, text):
    assert format_float(FORMATS[name], FORMATS[name].from_float(value)) == text
