"""What the `index` ops compute under `-run`, on a 64-bit target."""

from __future__ import annotations

from pyasyncopt.dialects import index
from pyasyncopt.dialects.index.semantics import METHODS
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.types import INDEX, INDEX_WIDTH
from pyasyncopt.runtime.arithmetic import conversion, method
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.elementwise import Elementwise
from pyasyncopt.runtime.registry import elementwise, prepares


@elementwise(*METHODS)
def _binary(op: Operation) -> Elementwise:
    return method(INDEX, METHODS[op.definition])


@elementwise(index.CMP)
def _compare(op: Operation) -> Elementwise:
    return method(INDEX, index.PREDICATE.keyword(op.attributes["pred"]))


@elementwise(index.CASTS, index.CASTU)
def _cast(op: Operation) -> Elementwise:
    return conversion(op.operands[0].type, op.result.type, op.definition is index.CASTU)


@prepares(index.SIZEOF)
def _size(assembler: Assembler, op: Operation) -> None:
    assembler.define(op.result, INDEX_WIDTH)
