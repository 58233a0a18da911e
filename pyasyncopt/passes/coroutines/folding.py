"""Folds the ops that a lowering has no rule for, as mlir-opt does while it looks for one."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects import arith
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.rewrite.folding import fold, materialize

_LEFT_ALONE: Final = arith.XORI  # the lowerings make it themselves


def fold_once(ops: list[Operation]) -> None:
    """Each op sees its operands as they were, so that folds do not build on each other."""
    replacements: list[tuple[Operation, list[Value]]] = []
    for op in ops:
        values = None if op.definition is _LEFT_ALONE else _folded_values(op)
        if values is not None:
            replacements.append((op, values))
    replaced: dict[Value, Value] = {}
    for op, values in replacements:
        values = [_latest(value, replaced) for value in values]
        if not any(value.op is op for value in values):  # as it can be in a graph region
            replaced.update(zip(op.results, values, strict=True))
            op.replace_with(values)


def _folded_values(op: Operation) -> list[Value] | None:
    folded = fold(op)
    while folded is not None and not folded:
        folded = fold(op)
    values = None if folded is None else materialize(op, folded)
    if values is None:
        return None
    constants = [value.op for value in values if value.op is not None and value.op.parent is None]
    if any(constant.definition is not arith.CONSTANT for constant in constants):
        return None
    for constant in constants:
        op.block.insert(constant, op)
    return values


def _latest(value: Value, replaced: dict[Value, Value]) -> Value:
    while value in replaced:
        value = replaced[value]
    return value
