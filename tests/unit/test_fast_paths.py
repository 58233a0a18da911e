"""Lanes, generated code and array arithmetic give what the plain path gives, bit for bit and word for word."""

import os
from random import Random

import numpy as np
import pytest
from lane_programs import SIZE, late_race, loop_nest, pipeline, program

import pyasyncopt
from pyasyncopt.ir.types import FLOAT_TYPES, I1, INDEX, IntegerType, bit_width
from pyasyncopt.numerics.integers import UndefinedResult
from pyasyncopt.runtime import lanes, machine
from pyasyncopt.runtime.arithmetic import conversion, method
from pyasyncopt.runtime.integer_forms import source_by_constant
from pyasyncopt.runtime.lanes import attempts
from pyasyncopt.runtime.real_forms import comparison
from pyasyncopt.runtime.statements import nests
from pyasyncopt.runtime.values import from_bits, to_array, to_bits, to_scalars

PROGRAMS = int(os.environ.get("RANDOM_PROGRAMS", "30"))
NEVER = 1 << 62


def outcome(module, seed, monkeypatch, fewest_lanes=NEVER, hot=NEVER, width=lanes.WIDTH, keep_going=False):
    monkeypatch.setattr(lanes, "FEWEST", fewest_lanes)
    monkeypatch.setattr(machine, "HOT", hot)
    monkeypatch.setattr(lanes, "WIDTH", width)
    monkeypatch.setattr(nests, "FEWEST", fewest_lanes)
    random = np.random.RandomState(seed)
    arrays = [random.randint(-(2**31), 2**31, SIZE).astype(np.int32) >> random.randint(0, 31) for _ in range(3)]
    arrays += [random.uniform(-9, 9, SIZE).astype(np.float32) for _ in range(3)]
    try:
        checks = ["uninitialized"] if seed % 8 == 0 else []
        result = pyasyncopt.run(module, arguments=arrays, checks=checks, keep_going=keep_going)
        seen = result.output, result.results, list(map(str, result.warnings))
    except pyasyncopt.DiagnosticError as error:
        seen = error.output, str(error)
    return seen, [array.tobytes() for array in arrays]


@pytest.mark.parametrize(("write", "count"), [(program, PROGRAMS), (loop_nest, PROGRAMS), (pipeline, PROGRAMS // 3)])
def test_random_programs_do_the_same_on_every_path(write, count, monkeypatch):
    taken = []
    speculate = attempts.speculate
    monkeypatch.setattr(attempts, "speculate", lambda *given: taken.append(speculate(*given)) or taken[-1])
    for seed in range(count):
        module = pyasyncopt.parse(write(Random(seed)))
        plain = outcome(module, seed, monkeypatch)
        assert outcome(module, seed, monkeypatch, hot=2) == plain, seed
        assert outcome(module, seed, monkeypatch, fewest_lanes=1, width=[40, 1000][seed % 2]) == plain, seed
    assert sum(each.done > 0 for each in taken) > count // 5


def test_a_late_race_is_worded_without_running_the_lanes_before_it_again(monkeypatch):
    taken, races = [], 0
    speculate = attempts.speculate
    monkeypatch.setattr(attempts, "speculate", lambda *given: taken.append(speculate(*given)) or taken[-1])
    for seed in range(2 * PROGRAMS):
        module, keep_going = pyasyncopt.parse(late_race(Random(seed))), seed % 3 == 0
        plain = outcome(module, seed, monkeypatch, keep_going=keep_going)
        assert outcome(module, seed, monkeypatch, fewest_lanes=1, width=16, keep_going=keep_going) == plain, seed
        races += "data race" in plain[0][1] and taken[-1].done > 0
    assert races > PROGRAMS // 2


INTEGERS = [I1, *map(IntegerType.get, [5, 8, 32, 33]), INDEX]
FLOATS = [FLOAT_TYPES[name] for name in ("f16", "bf16", "f32", "f64", "f8E4M3FN")]


def samples(type, random):
    """Any bits, and those around the edges."""
    width = bit_width(type)
    edges = [0, 1, 2, 3, width, 1 << width - 1, (1 << width - 1) - 1, -1, -2, 0x7F8 << max(width - 12, 0)]
    edges += [0x7FF << max(width - 12, 0), 0x7C << max(width - 8, 0), 0x3F << max(width - 8, 0)]
    bits = [random.choice(edges) if random.random() < 0.5 else random.getrandbits(width) for _ in range(60)]
    return [from_bits(type, each) for each in bits]


def check_forms(function):
    random = Random(0)
    rows, expected = [], []
    for row in zip(*[samples(type, random) for type in function.inputs], strict=True):
        try:
            expected.append(to_bits(function.outputs[0], function.scalar(*row)))
            rows.append(row)
        except UndefinedResult:
            with pytest.raises(UndefinedResult):
                function(*[to_array(type, [value]) for type, value in zip(function.inputs, row, strict=True)])
    columns = [to_array(type, list(column)) for type, *column in zip(function.inputs, *rows, strict=True)]
    with np.errstate(all="ignore"):
        one_by_one = [function(*[column[at : at + 1] for column in columns]) for at in range(len(rows))]
        for computed in (function(*columns), np.concatenate(one_by_one)):
            assert [
                to_bits(function.outputs[0], each) for each in to_scalars(function.outputs[0], computed)
            ] == expected
    if function.source:
        code = compile(function.source.format("a", "b", r="r", f="f"), "source", "exec")
        for row, bits in zip(rows, expected, strict=True):
            names = {"f": function.scalar, "nan": np.nan, "single": memoryview(bytearray(4)).cast("f")}
            names.update(zip("ab", row, strict=False))
            exec(code, names)
            assert to_bits(function.outputs[0], names["r"]) == bits


@pytest.mark.parametrize("type", INTEGERS, ids=str)
def test_integer_forms_agree(type):
    signed = ["divide", "ceil_divide", "remainder", "shift_right", "maximum", "minimum"]
    others = [
        "add",
        "subtract",
        "multiply",
        "floor_divide",
        "bitwise_xor",
        "shift_left",
        "absolute",
        "eq",
        "slt",
        "uge",
        "count_ones",
        "leading_zeros",
        "trailing_zeros",
    ]
    for name in [*signed, *[f"{name}_unsigned" for name in signed], *others]:
        check_forms(method(type, name))


@pytest.mark.parametrize("type", INTEGERS[1:], ids=str)
def test_sources_for_a_constant_operand_agree(type):
    for name in ("shift_left", "shift_right", "shift_right_unsigned", "divide", "remainder_unsigned"):
        scalar = method(type, name).scalar
        for constant in (1, 3, bit_width(type) - 1):
            code = compile(source_by_constant(type, name, constant).format("a", "b", r="r", f="f"), "source", "exec")
            for value in samples(type, Random(0)):
                exec(code, names := {"a": value, "b": constant, "f": scalar})
                assert names["r"] == scalar(value, constant)


@pytest.mark.parametrize("type", FLOATS, ids=str)
def test_float_forms_agree(type):
    names = ["add", "subtract", "multiply", "divide", "remainder", "multiply_add", "square_root", "negate", "absolute"]
    for name in [*names, "copy_sign", "maximum", "minimum", "maximum_number", "minimum_number"]:
        check_forms(method(type, name))
    for outcomes in range(16):
        check_forms(comparison(type, outcomes))


@pytest.mark.parametrize("type", INTEGERS, ids=str)
def test_double_width_forms_agree(type):
    a, b = samples(type, Random(1)), samples(type, Random(2))
    for name in ("add_with_carry", "multiply_extended", "multiply_extended_unsigned"):
        function = method(type, name)
        parts = map(to_scalars, function.outputs, function(to_array(type, a), to_array(type, b)))
        assert list(zip(*parts, strict=True)) == list(map(function.scalar, a, b))


@pytest.mark.parametrize(("name", "digits"), [("f16", 11), ("f32", 24), ("f64", 53)])
def test_fused_sums_are_rounded_once(name, digits):
    """Products near half a unit in the last place of the addend make ties, which rounding twice gets wrong."""
    function, random = method(FLOAT_TYPES[name], "multiply_add"), np.random.RandomState(0)
    near_one = [1 + random.randint(-3, 4, 900) * 2.0 ** (1 - digits) for _ in range(3)]
    scales = [random.choice([-1, 1, 2.0**-digits, -(2.0**-digits), 2.0 ** (-digits - 1), 0], 900), 1, 1]
    arrays = [(each * scale).astype(f"float{name[1:]}") for each, scale in zip(near_one, scales, strict=True)]
    assert function(*arrays).tobytes() == function.on_each(*arrays).tobytes()


@pytest.mark.parametrize("source", INTEGERS + FLOATS, ids=str)
def test_conversion_forms_agree(source):
    for target in INTEGERS + FLOATS:
        check_forms(conversion(source, target))
        if source in INTEGERS:
            check_forms(conversion(source, target, is_unsigned=True))
