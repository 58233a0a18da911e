"""`nvgpu`'s asynchronous copies under `-run`. Their groups and waits run by their meaning."""

from __future__ import annotations

from typing import Any

from pyasyncopt.dialects import nvgpu
from pyasyncopt.interfaces.memory import accesses_of
from pyasyncopt.ir.operation import Operation
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.code import Fault
from pyasyncopt.runtime.registry import prepares
from pyasyncopt.runtime.statements.accesses import Block
from pyasyncopt.runtime.transfers import in_flight, queue_of
from pyasyncopt.runtime.values import new_array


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

    assembler.add(copy, source.inputs + target.inputs, [])
