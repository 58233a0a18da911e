"""The `gpu` ops that the host runs. Each enqueues work on the device, and waits for it unless the op is `async`."""

from __future__ import annotations

from math import prod
from typing import Any

from pyasyncopt.dialects import gpu
from pyasyncopt.dialects.gpu.execution.kernel import LAUNCH_ARGUMENTS
from pyasyncopt.interfaces.order import Waits
from pyasyncopt.ir.operation import Operation
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.code import Function
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.memory import DEVICE, View
from pyasyncopt.runtime.registry import computes, does_nothing, prepares
from pyasyncopt.runtime.sites import READS, WRITES, Site, copy
from pyasyncopt.runtime.statements.kernels import launch
from pyasyncopt.runtime.statements.order import enqueue, wait_for_operands

does_nothing(gpu.SET_DEFAULT_DEVICE)  # There is one device.


@prepares(gpu.WAIT)
def _wait(assembler: Assembler, op: Operation) -> None:
    if op.results:
        enqueue(assembler, op, lambda device: None)
    else:
        wait_for_operands(assembler, op, Waits("asyncDependencies", passes_errors=False))


def _transfer(assembler: Assembler, op: Operation, work: Function, source: str) -> None:
    """Each element takes a step."""
    machine = assembler.machine

    def timed(target: View, value: Any) -> None:
        work(target, value)
        machine.pass_time(machine.current, max(prod(target.sizes) - 1, 0))

    enqueue(assembler, op, lambda device: device.add(timed, device.registers([op.value("dst"), op.value(source)]), []))


@prepares(gpu.MEMCPY)
def _memcpy(assembler: Assembler, op: Operation) -> None:
    reading, writing = Site(assembler.machine, op, READS), Site(assembler.machine, op, WRITES)
    _transfer(assembler, op, lambda target, source: copy(source, target, reading, writing), "src")


@prepares(gpu.MEMSET)
def _memset(assembler: Assembler, op: Operation) -> None:
    _transfer(assembler, op, Site(assembler.machine, op, WRITES).write, "value")


@prepares(gpu.LAUNCH, gpu.LAUNCH_FUNC)
def _launch(assembler: Assembler, op: Operation) -> None:
    cluster = [size for axis in "XYZ" for size in op.group(f"clusterSize{axis}")]
    launch(assembler, op, cluster, op.optional("dynamicSharedMemorySize"), LAUNCH_ARGUMENTS)


@computes(gpu.HOST_REGISTER, gpu.HOST_UNREGISTER)
def _register(op: Operation, machine: Machine) -> Function:
    def register(view: View) -> None:
        buffer = view.buffer.root
        buffer.is_on_device = op.definition is gpu.HOST_REGISTER or buffer.kind == DEVICE

    return register
