"""Asks an op whether it would be valid with other types, before a rewrite gives them to it."""

from __future__ import annotations

from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.invariants import verify_invariants
from pyasyncopt.ir.operation import Block, Operation
from pyasyncopt.ir.verifier import forget_findings


def would_verify(op: Operation, operand_types: list[Type], result_types: list[Type]) -> bool:
    """A cast may hide sizes that contradict each other, as in a branch that never runs, or give a needed stride."""
    operands, results = op.operands, op.result_types
    stand_ins = Block()
    op.operands = [
        operand if operand.type is type else stand_ins.add_argument(type, op.location)
        for operand, type in zip(operands, operand_types, strict=True)
    ]
    _retype_results(op, result_types)
    try:
        verify_invariants(op)
        for check in op.definition.region_checks:
            check(op)
    except DiagnosticError:
        return False
    finally:
        op.operands = operands
        _retype_results(op, results)
        forget_findings()
    return True


def _retype_results(op: Operation, types: list[Type]) -> None:
    for result, type in zip(op.results, types, strict=True):
        result.type = type
