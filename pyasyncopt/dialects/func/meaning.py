"""Functions and calls, and how one is inlined."""

from __future__ import annotations

from pyasyncopt.dialects import func
from pyasyncopt.interfaces.control import Call, Function
from pyasyncopt.interfaces.inlining import HostsInlining, InlinableCall, Movable
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.operation import Block, Operation, Value


def _branch(builder: Builder, values: list[Value], target: Block) -> None:
    from pyasyncopt.dialects import cf

    builder.create(cf.BR, [values], successors=[target])


def _is_allowed(call: Operation, callee: Operation) -> bool:
    return "no_inline" not in call.attributes and "no_inline" not in callee.attributes


func.DIALECT.implements(Movable(), HostsInlining())
func.FUNC.implements(Function())
func.CALL.implements(Call("callee", "operands"), InlinableCall(func.FUNC, func.RETURN, _branch, _is_allowed))
func.CALL_INDIRECT.implements(Call("callee", "callee_operands"))
