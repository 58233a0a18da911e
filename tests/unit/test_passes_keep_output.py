"""The general passes leave what a program prints as it was."""

import pytest
from hypothesis import given, settings
from random_programs import programs

import pyasyncopt


def check_output_is_kept(text, passes):
    module = pyasyncopt.parse(text)
    before = pyasyncopt.run(module).output
    pyasyncopt.optimize(module, f"builtin.module({passes})")
    assert pyasyncopt.run(module).output == before


@pytest.mark.parametrize("passes", ["canonicalize", "cse", "inline"])
@settings(max_examples=40)
@given(text=programs() | programs(tasks=True))
def test_simplifying_keeps_the_output(passes, text):
    check_output_is_kept(text, passes)


# Without tasks: the body of an `async.execute` has to stay one block.
@pytest.mark.parametrize("passes", ["convert-scf-to-cf", "convert-scf-to-cf,inline,cse,canonicalize"])
@settings(max_examples=40)
@given(text=programs())
def test_lowering_to_branches_keeps_the_output(passes, text):
    check_output_is_kept(text, passes)
