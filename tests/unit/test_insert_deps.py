"""Repair makes a program print what it would if it ran in order, and leaves a right one alone."""

from pathlib import Path
from random import Random

import pytest
from optimizing import optimized
from unordered_programs import UnorderedProgram

import pyasyncopt

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize("seed", range(16))
def test_a_stripped_program_is_repaired(seed):
    program = UnorderedProgram(Random(seed), kept=[0, 0, 0.3][seed % 3], statements=4)
    lowering = "convert-scf-to-cf," * (seed % 4 == 3)
    repaired = optimized(program.text(), f"{lowering}async-insert-deps")
    in_order = pyasyncopt.run(pyasyncopt.parse(program.text(in_order=True))).output
    assert pyasyncopt.run(repaired, schedule_seed=seed).output == in_order


def test_a_double_buffer_that_is_right_stays_as_it_is():
    text = (EXAMPLES / "double_buffer.mlir").read_text()
    assert str(optimized(text, "async-insert-deps")) == str(pyasyncopt.parse(text))


def test_many_rows_of_one_buffer_need_no_order():
    row = "memref<4xf32, strided<[1], offset: {}>>"
    fills = [
        f"%r{i} = memref.subview %m[{i}, 0] [1, 4] [1, 1] : memref<600x4xf32> to {row.format(4 * i)}\n"
        f"%t{i} = gpu.memset async %r{i}, %x : {row.format(4 * i)}, f32"
        for i in range(600)
    ]
    text = "\n".join(["func.func @f(%m: memref<600x4xf32>, %x: f32) {", *fills, "return }"])
    assert "async [" not in str(optimized(text, "async-insert-deps"))
