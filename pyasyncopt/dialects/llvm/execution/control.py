"""Calls, and the ops that end a run or only give hints. Branches and returns run by their meaning."""

from __future__ import annotations

from pyasyncopt.dialects import llvm
from pyasyncopt.interfaces.control import Call
from pyasyncopt.ir.operation import Operation
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.code import Fault
from pyasyncopt.runtime.registry import does_nothing, prepares
from pyasyncopt.runtime.statements import refusal
from pyasyncopt.runtime.statements.calls import call, has_body, symbol_of

does_nothing(llvm.ASSUME, *[definition for name, definition in llvm.DIALECT.ops.items() if ".intr.dbg." in name])


@prepares(llvm.CALL)
def _call(assembler: Assembler, op: Operation) -> None:
    if "callee" not in op.attributes:
        raise refusal(op)
    callee = symbol_of(assembler, op, "callee")
    if has_body(callee) and len(callee.body.arguments) != len(op.group("callee_operands")):
        raise Fault(f"cannot run {op.attributes['callee']} with variadic arguments")
    call(assembler, op, Call("callee", "callee_operands"))


@prepares(llvm.UNREACHABLE, llvm.TRAP)
def _stop(assembler: Assembler, op: Operation) -> None:
    assembler.fault(f"{op.name} is reached")
