"""`ub` ops as ops of `llvm`."""

from __future__ import annotations

from typing import Final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.dialects import llvm, ub
from pyasyncopt.dialects.llvm.lowering import TO_LLVM, building
from pyasyncopt.ir.operation import Operation, Value

PATTERNS: Final = Patterns()
TO_LLVM.include(PATTERNS)


@PATTERNS.converts(ub.POISON)
def _poison(op: Operation, operands: list[Value], converter: Converter) -> bool:
    type = converter.types.convert(op.result.type)
    if type is None or op.attribute_view.get("value", ub.POISON_VALUE) is not ub.POISON_VALUE:
        return False
    return converter.replace_by(op, building.poison(converter, type))


@PATTERNS.converts(ub.UNREACHABLE)
def _unreachable(op: Operation, operands: list[Value], converter: Converter) -> bool:
    converter.create(llvm.UNREACHABLE, [], [])
    return converter.erase(op)
