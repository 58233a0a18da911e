"""The workgroup and private buffers of a `gpu.func` or `gpu.launch`: the last arguments of its body."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.common.functions import function_type
from pyasyncopt.dialects.gpu.mappings import ADDRESS_SPACE
from pyasyncopt.ir.attributes import ArrayAttr, IntegerAttr
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType
from pyasyncopt.ir.traits import FUNCTION
from pyasyncopt.syntax.printer import Printer

WORKGROUP_COUNT: Final = "workgroup_attributions"


def leading_argument_count(op: Operation) -> int:
    """How many arguments come before the buffers: a function's inputs, or a launch's ids and sizes."""
    if op.has(FUNCTION):
        return len(function_type(op).inputs)
    return 18 if op.group("clusterSizeX") else 12


def private_start(op: Operation) -> int:
    """The index of the first argument after the workgroup buffers."""
    count = op.attributes.get(WORKGROUP_COUNT)
    return leading_argument_count(op) + (count.unsigned if isinstance(count, IntegerAttr) else 0)


def workgroup_attributions(op: Operation) -> list[Value]:
    return op.body.arguments[leading_argument_count(op) : private_start(op)]


def private_attributions(op: Operation) -> list[Value]:
    return op.body.arguments[private_start(op) :]


def verify_attributions(op: Operation) -> None:
    for space, buffers in (("workgroup", workgroup_attributions(op)), ("private", private_attributions(op))):
        for buffer in buffers:
            if not isinstance(buffer.type, MemRefType):
                raise op.error("expected memref type in attribution")
            found = buffer.type.memory_space  # a target's own numbering is not ours to judge
            if found is not None and ADDRESS_SPACE.family.matches(found) and found is not ADDRESS_SPACE.get(space):
                raise op.error(f"expected memory space {space} in attribution")


def print_attributions(printer: Printer, keyword: str, buffers: list[Value], attributes: Attribute | None) -> None:
    dictionaries = attributes.values if isinstance(attributes, ArrayAttr) else ()
    for index, buffer in enumerate(buffers):
        printer.write(f"{', ' if index else f' {keyword}('}{buffer.label} : ")
        printer.type(buffer.type)
        if index < len(dictionaries):
            printer.optional_dictionary(dictionaries[index])
    if buffers:
        printer.write(")")
