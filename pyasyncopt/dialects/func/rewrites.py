"""The rewrites of `func`."""

from __future__ import annotations

from pyasyncopt.dialects.func import CALL, CALL_INDIRECT, CONSTANT, DIALECT
from pyasyncopt.ir.attributes import SymbolRefAttr
from pyasyncopt.ir.builder import make_op
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.locations import Location
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.types import FunctionType
from pyasyncopt.rewrite.rewriter import Rewriter


def materialize_constant(value: Attribute, type: Type, location: Location) -> Operation | None:
    if isinstance(value, SymbolRefAttr) and len(value.path) == 1 and isinstance(type, FunctionType):
        return make_op(CONSTANT, location, [], [type], {"value": value})
    return None


DIALECT.materialize_constant = materialize_constant


@CALL_INDIRECT.canonicalization
def call_known_callee_directly(op: Operation, rewriter: Rewriter) -> bool:
    callee = op.operands[0].constant
    if not isinstance(callee, SymbolRefAttr):
        return False
    rewriter.replace_with_new(op, CALL, op.operands[1:], op.result_types, {"callee": callee})
    return True
