"""The only pointers that run are those into constant strings, which programs hand to `printf` and the like."""

from __future__ import annotations

from pyasyncopt.dialects import llvm
from pyasyncopt.dialects.llvm import types
from pyasyncopt.interfaces.terms import filled_in
from pyasyncopt.ir.attributes import DYNAMIC, StringAttr, TypeAttr
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.types import I8
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.code import Fault, Function
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.printing import Characters
from pyasyncopt.runtime.registry import computes, prepares
from pyasyncopt.runtime.statements import refusal
from pyasyncopt.runtime.statements.calls import symbol_of


@prepares(llvm.ADDRESSOF)
def _address(assembler: Assembler, op: Operation) -> None:
    text = symbol_of(assembler, op, "global_name").attributes.get("value")
    if not isinstance(text, StringAttr):
        raise Fault(f"cannot run with the address of {op.attributes['global_name']}, which is no string")
    assembler.define(op.result, Characters(text.value.encode(errors="surrogateescape"), 0))


@computes(llvm.GETELEMENTPTR, pure=True)
def _move_on(op: Operation, machine: Machine) -> Function:
    element = op.attribute("elem_type", TypeAttr).value
    static = [DYNAMIC if index == llvm.DYNAMIC_INDEX else index for index in op.integers("rawConstantIndices")]
    is_row = types.ARRAY.matches(element) and types.array_element(element) is I8
    if (element is not I8 and not is_row) or not types.is_pointer(op.result.type):
        raise refusal(op)
    strides = [types.array_size(element), 1] if is_row else [1]

    def move_on(base: Characters, *dynamic: int) -> Characters:
        distance = sum(index * stride for index, stride in zip(filled_in(static, dynamic), strides, strict=False))
        return Characters(base.data, base.start + distance)

    return move_on
