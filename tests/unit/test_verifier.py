"""The verifier's short cuts never let a fault through."""

import pytest
from hypothesis import given
from test_dominance import graphs, reached

import pyasyncopt
from pyasyncopt.edit import I64
from pyasyncopt.ir.verifier import Verification, verify

TWO_FUNCTIONS = """
func.func @f(%x: i32) -> i32 {
  %sum = arith.addi %x, %x : i32
  %y = call @g(%sum) : (i32) -> i32
  return %y : i32
}
func.func @g(%x: i32) -> i32 {
  %sum = arith.addi %x, %x : i32
  return %x : i32
}"""


def branching(graph, definer, user):
    lines = ["func.func @f() {"]
    for block, targets in enumerate(graph):
        lines += [f"^b{block}:"] + ['%x = "a.def"() : () -> i1'] * (block == definer)
        lines += ['"a.use"(%x) : (i1) -> ()'] * (block == user)
        successors = ", ".join(f"^b{target}" for target in targets)
        lines.append(f'"a.end"(){f"[{successors}]" if targets else ""} : () -> ()')
    return "\n".join([*lines, "}"])


@given(graphs)
def test_a_value_is_available_where_no_path_avoids_it(graph):
    for definer, user in [(1, len(graph) - 1), (len(graph) - 1, 1), (len(graph) // 2, len(graph) - 1)]:
        if user in reached(graph, avoiding=definer):
            with pytest.raises(pyasyncopt.DiagnosticError, match="does not dominate"):
                pyasyncopt.parse(branching(graph, definer, user), allow_unregistered=True)
        else:
            pyasyncopt.parse(branching(graph, definer, user), allow_unregistered=True)


def test_an_op_that_was_valid_is_judged_by_its_present_types():
    module = pyasyncopt.parse(TWO_FUNCTIONS)
    module.body.last.body.first.result.type = I64
    with pytest.raises(pyasyncopt.DiagnosticError, match="requires the same type"):
        verify(module)


def test_an_op_like_a_valid_one_is_still_judged_by_its_surroundings():
    with pytest.raises(pyasyncopt.DiagnosticError, match="has 1 operands, but enclosing function"):
        pyasyncopt.parse(TWO_FUNCTIONS + "func.func @h(%x: i32) { return %x : i32 }")


def test_a_fault_that_is_met_early_is_reported_at_the_end():
    module = pyasyncopt.parse(TWO_FUNCTIONS)
    function, verification = module.body.last, Verification(module)
    function.body.first.result.type = I64
    verification.advance(function)
    with pytest.raises(pyasyncopt.DiagnosticError, match="requires the same type"):
        verification.finish()


def test_the_calls_of_a_function_that_went_early_are_checked_at_the_end():
    module = pyasyncopt.parse(TWO_FUNCTIONS)
    verification = Verification(module)
    verification.advance(module.body.first)
    module.body.last.erase()
    with pytest.raises(pyasyncopt.DiagnosticError, match="'g' does not reference a valid function"):
        verification.finish()
