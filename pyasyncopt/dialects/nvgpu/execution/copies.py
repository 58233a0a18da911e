"""`nvgpu`'s asynchronous copies under `-run`. Their groups and waits run by their meaning."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Final

import numpy as np

from pyasyncopt.dialects import nvgpu
from pyasyncopt.interfaces.memory import accesses_of
from pyasyncopt.ir.operation import Operation
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.code import Fault, Function
from pyasyncopt.runtime.lanes import Unfit
from pyasyncopt.runtime.registry import prepares
from pyasyncopt.runtime.statements.accesses import Block
from pyasyncopt.runtime.transfers import in_flight, queue_of
from pyasyncopt.runtime.values import is_scalar, new_array

if TYPE_CHECKING:
    from pyasyncopt.runtime.lanes.groups import Group

_LONGEST_IN_LANES: Final = 1 << 10  # elements; the hardware copies at most 16 bytes


@prepares(nvgpu.DEVICE_ASYNC_COPY)
def _copy(assembler: Assembler, op: Operation) -> None:
    machine, count = assembler.machine, op.integer("dstElements")
    source, target = [Block(assembler, access) for access in accesses_of(op) or ()]

    def copy(*values: Any) -> None:
        elements = new_array(target.element, [count])  # What is not read is filled with zeros.
        with in_flight(machine, source.site, target.site) as transfer:
            read = source.read(*values[: len(source.inputs)]).reshape(-1, *elements.shape[1:])
            if len(read) > count:
                raise Fault(f"out-of-bounds access: {len(read)} elements do not fit into a copy of {count}")
            elements[: len(read)] = read
            target.write(elements, *values[len(source.inputs) :])
        queue_of(machine).open.append(transfer)

    assembler.add(copy, source.inputs + target.inputs, [], lanes=_in_lanes(op, source, target))


def _in_lanes(op: Operation, source: Block, target: Block) -> Function | None:
    count, ranks = op.integer("dstElements"), [len(op.group(name)) for name in ("srcIndices", "dstIndices")]
    if not all(ranks) or not is_scalar(target.element) or not 0 < count <= _LONGEST_IN_LANES:
        return None
    steps = np.arange(count)

    def row(group: Group, corner: Sequence[Any]) -> list[Any]:
        *outer, last = [group.along(index, 1) for index in corner]
        return [*outer, last + steps]

    def copy(group: Group, *values: Any) -> None:
        (origin, *start), (view, *end) = values[: len(source.inputs)], values[len(source.inputs) :]
        length = start[ranks[0]]
        if np.min(length) < 0 or np.max(length) > count:
            raise Unfit
        mask = None if np.min(length) == count else steps < group.along(length, 1)
        elements = group.gather(source.site, origin, row(group, start[: ranks[0]]), (count,), mask)
        group.start_copy(target.site, elements, view, row(group, end[: ranks[1]]), origin)

    return copy
