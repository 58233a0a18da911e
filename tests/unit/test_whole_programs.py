"""Printing and reading undo each other, and no edit of a program gets anything worse than a diagnostic."""

import random
import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from mutations import generic, mutate_structure, mutate_text
from random_programs import programs

import pyasyncopt
from pyasyncopt.syntax.printing import PrintOptions, print_op

LIT = Path(__file__).parents[1] / "lit"
FOLDERS = ["affine", "arith", "async", "builtin", "cf", "func", "gpu", "ir", "legacy", "memref", "scf"]
FOLDERS += ["bufferization", "complex", "linalg", "llvm", "nvgpu", "nvvm", "tensor", "vector", "xegpu"]
MUTANTS = 150  # of each kind, for each folder


def parse(text):
    return pyasyncopt.parse(text, allow_unregistered=True)


def with_locations(module):
    return print_op(module, PrintOptions(debug_info=True))


def valid_inputs(folder):
    found = []
    for path in sorted((LIT / folder).glob("*.mlir")):
        for chunk in path.read_text(encoding="utf-8", errors="replace").split("// -----\n"):
            text = re.sub(r"(?m)^\s*//.*\n", "", chunk)
            with suppress(pyasyncopt.DiagnosticError):
                if parse(text).body.first is not None:
                    found.append(text)
    assert found
    return found


@pytest.mark.parametrize("show", [str, generic, with_locations])
@settings(max_examples=30)
@given(text=programs() | programs(tasks=True))
def test_a_printed_program_is_a_fixed_point(show, text):
    module = parse(text)
    read_back = parse(show(module))
    assert show(read_back) == show(module)
    assert str(read_back) == str(module)


@pytest.mark.parametrize("folder", [folder for folder in FOLDERS if folder != "ir"])
def test_the_generic_form_loses_nothing(folder):
    for text in valid_inputs(folder):
        module = parse(text)
        assert generic(parse(generic(module))) == generic(module)


@pytest.mark.parametrize("folder", FOLDERS)
def test_a_mutant_is_printed_or_refused(folder):
    chance = random.Random(folder)
    inputs = valid_inputs(folder)
    accepted = 0
    for _ in range(MUTANTS):
        text = chance.choice(inputs)
        for mutant in (mutate_text(chance, text), mutate_structure(chance, parse(text))):
            try:
                module = parse(mutant)
            except pyasyncopt.DiagnosticError as error:
                assert "error: " in str(error)
            else:
                assert str(module).endswith("\n") and generic(module).endswith("\n")
                accepted += 1
    assert 0 < accepted < 2 * MUTANTS
