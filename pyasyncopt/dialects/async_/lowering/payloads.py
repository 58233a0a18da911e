"""Gives the values that tasks yield, take and are awaited for their LLVM types, and leaves the tasks as they are."""

from __future__ import annotations

from typing import Final

from pyasyncopt.conversion.casts import reconcile_inside
from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.driver import convert
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.conversion.retyping import has_legal_types, retype
from pyasyncopt.conversion.target import Target
from pyasyncopt.dialects import async_
from pyasyncopt.dialects.async_.types import is_value, payload_of, value_of
from pyasyncopt.dialects.llvm.lowering.type_converter import llvm_types
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Value

_HOLDERS: Final = (async_.EXECUTE, async_.AWAIT, async_.YIELD)
_PATTERNS: Final = Patterns()


@_PATTERNS.converts(*_HOLDERS)
def _pass_on(op: Operation, operands: list[Value], converter: Converter) -> bool:
    return not has_legal_types(op, converter.types) and retype(op, operands, converter)


def lower_payloads(module: Operation, options: dict[str, str]) -> None:
    """Does nothing if an `!async.value` goes anywhere else, since references cannot be counted through a cast."""

    def rule(type: Type) -> Type | None:
        if not is_value(type):
            return type if type is async_.TOKEN else None
        return value_of(types.convert(payload_of(type)) or payload_of(type))

    types = llvm_types(module, options, rule)
    if all(map(_stays_among_tasks, module.walk())):
        convert(module, Target(unknown=_HOLDERS, others=True), _PATTERNS, types)
        reconcile_inside(module)


def _stays_among_tasks(op: Operation) -> bool:
    if op.definition is async_.FUNC:
        return False
    if op.definition not in _HOLDERS:
        return not any(map(is_value, op.operand_types + op.result_types))
    return all(value.op is not None for value in op.operands if is_value(value.type))
