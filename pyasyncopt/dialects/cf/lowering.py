"""`cf` ops as ops of `llvm`. A branch gives the blocks that it leads to their new types."""

from __future__ import annotations

from typing import Final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.conversion.splitting import cut_before
from pyasyncopt.dialects import cf, llvm
from pyasyncopt.dialects.llvm.lowering import TO_LLVM
from pyasyncopt.dialects.llvm.lowering.symbols import call_function, string_constant
from pyasyncopt.ir.branches import allows_branches
from pyasyncopt.ir.elements import DenseElementsAttr
from pyasyncopt.ir.operation import NO_REGIONS, Operation, Value
from pyasyncopt.ir.shaped import VectorType
from pyasyncopt.ir.types import I32

PATTERNS: Final = Patterns()
TO_LLVM.include(PATTERNS)

_COUNTERPARTS: Final = {cf.BR: llvm.BR, cf.COND_BR: llvm.COND_BR, cf.SWITCH: llvm.SWITCH}


@PATTERNS.converts(*_COUNTERPARTS)
def _branch(op: Operation, operands: list[Value], converter: Converter) -> bool:
    for block in op.successors:
        converter.convert_block(block)  # which cannot fail, as the operands for it have new types
    attributes = op.attribute_view.copy()
    cases = attributes.get("case_values")
    if isinstance(cases, DenseElementsAttr) and op.definition is cf.SWITCH:
        values = cf.case_values(op)
        attributes["case_values"] = DenseElementsAttr.get(VectorType.get([len(values)], operands[0].type), values)
    kind = _COUNTERPARTS[op.definition]
    converter.insert(Operation(kind, op.location, operands, [], attributes, NO_REGIONS, op.successors.copy()))
    return converter.erase(op)


@PATTERNS.converts(cf.ASSERT)
def _assert(op: Operation, operands: list[Value], converter: Converter) -> bool:
    """A failure prints the message and aborts."""
    if not allows_branches(op.block.region):
        return False
    head, rest = cut_before(op)
    failure = head.region.add_block()
    converter.move_to_end(head)
    converter.create(llvm.COND_BR, operands, [], successors=[rest, failure])
    converter.move_to_end(failure)
    call_function(converter, "puts", [string_constant(converter, "assert_msg", op.string("msg"))], [])
    if converter.flag("flush-before-abort"):  # or what went to a pipe is lost
        call_function(converter, "fflush", [converter.emit(llvm.ZERO, [], llvm.types.PTR)], [I32])
    call_function(converter, "abort", [], [])
    converter.create(llvm.UNREACHABLE, [], [])
    return converter.erase(op)
