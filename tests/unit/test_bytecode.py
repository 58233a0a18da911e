"""Bytecode: every version, corrupt files, and mlir-opt at the other end."""

import shutil
import subprocess
import tracemalloc
from pathlib import Path
from random import Random

import pytest

import pyasyncopt
from pyasyncopt.bytecode.wire import Cursor, Emitter
from pyasyncopt.bytecode.writer import write_bytecode
from pyasyncopt.ir.attributes import UNIT, ArrayAttr
from pyasyncopt.syntax.printing import PrintOptions, print_op

ROOT = Path(__file__).parents[2]
INPUTS = ROOT / "tests/lit/bytecode/Inputs"
PROGRAM = ROOT / "examples/double_buffer.mlir"
MLIR_OPT = shutil.which("mlir-opt-22")


def shown(content):
    module = pyasyncopt.parse(content, "<stdin>", allow_unregistered=True)
    return print_op(module, PrintOptions(debug_info=True))


def mlir_opt(content, *flags):
    return subprocess.run(
        [MLIR_OPT, "-allow-unregistered-dialect", *flags], input=content, capture_output=True, check=True
    ).stdout


@pytest.mark.parametrize("bits", range(65))
def test_numbers_of_every_length(bits):
    out = Emitter()
    out.number(2**bits - 1)
    out.signed(-(2 ** min(bits, 63)))
    cursor = Cursor(bytes(out.data), 0, len(out.data))
    assert (cursor.number(), cursor.signed(), cursor.remaining) == (2**bits - 1, -(2 ** min(bits, 63)), 0)


@pytest.mark.parametrize("version", range(7))
def test_each_version_reads_back(version):
    text = PROGRAM.read_text()
    assert shown(write_bytecode(pyasyncopt.parse(text, "<stdin>"), version)) == shown(text)


@pytest.mark.skipif(not MLIR_OPT, reason="needs mlir-opt-22")
@pytest.mark.parametrize(
    ("path", "version"),
    [*[(PROGRAM, n) for n in range(7)], (INPUTS / "everything.mlir", 6), (INPUTS / "debug-info.mlir", 6)],
)
def test_each_tool_reads_the_other(path, version):
    text = path.read_bytes()
    theirs = mlir_opt(text, "-emit-bytecode", f"-emit-bytecode-version={version}")
    ours = write_bytecode(pyasyncopt.parse(text, "<stdin>", allow_unregistered=True), version)
    assert shown(theirs) == shown(text)
    assert mlir_opt(ours, "-mlir-print-debuginfo") == mlir_opt(theirs, "-mlir-print-debuginfo")


def use_orders(module):
    places = {op: place for place, op in enumerate(module.walk())}
    return [[(places[use.owner], use.index) for use in value.uses()] for op in places for value in op.results]


def test_the_order_of_uses_is_kept():
    module = pyasyncopt.parse(PROGRAM.read_text())
    for op in Random(0).sample(module.walk(), 20):
        op.set_operands(op.operands.copy())
    assert any(order != sorted(order, reverse=True) for order in use_orders(module))
    assert use_orders(pyasyncopt.parse(write_bytecode(module))) == use_orders(module)


def corrupted(data, random):
    data = bytearray(data)
    for _ in range(random.choice([1, 1, 2, 5])):
        at = random.randrange(5, len(data))
        data[at] = random.choice([0, 1, 3, 0x80, 0xFF, data[at] ^ 1 << random.randrange(8), random.randrange(256)])
    return bytes(data)


def test_a_truncated_file_is_an_error():
    data = (INPUTS / "mlir-opt-22.mlirbc").read_bytes()
    for size in range(4, len(data)):
        with pytest.raises(pyasyncopt.DiagnosticError, match="cannot read bytecode"):
            pyasyncopt.parse(data[:size], allow_unregistered=True)


@pytest.mark.parametrize("name", ["mlir-opt-16", "mlir-opt-22"])
def test_a_corrupt_file_is_an_error_or_valid(name):
    data, random, refused = (INPUTS / f"{name}.mlirbc").read_bytes(), Random(0), 0
    for _ in range(300):
        try:
            shown(corrupted(data, random))
        except pyasyncopt.DiagnosticError:
            refused += 1
    assert refused > 100


@pytest.mark.parametrize(("copies", "levels", "complaint"), [(2, 40, "expands to more than"), (1, 600, "deeper than")])
def test_a_small_file_cannot_stand_for_a_huge_attribute(copies, levels, complaint):
    module, attribute = pyasyncopt.parse(""), UNIT
    for _ in range(levels):
        attribute = ArrayAttr.get([attribute] * copies)
    module.attributes["x.huge"] = attribute
    data = write_bytecode(module)
    tracemalloc.start()
    with pytest.raises(pyasyncopt.DiagnosticError, match=complaint):
        pyasyncopt.parse(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5_000_000
