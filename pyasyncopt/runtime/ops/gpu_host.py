"""The `gpu` ops that the host runs. Each enqueues a task on the device, and waits for it unless the op is `async`."""

from __future__ import annotations

from collections.abc import Callable
from math import prod
from typing import Any

from pyasyncopt.hazards.reports import DEVICE, READS, WRITES
from pyasyncopt.ir.attributes import TypeAttr
from pyasyncopt.ir.operation import Operation, Value, types_of
from pyasyncopt.ir.types import FunctionType
from pyasyncopt.runtime.assembler import Assembler, prepares
from pyasyncopt.runtime.awaitables import Token
from pyasyncopt.runtime.code import OUTCOME, Fault, Registers, Routine
from pyasyncopt.runtime.device import Launch
from pyasyncopt.runtime.machine import as_task
from pyasyncopt.runtime.memory import View, copy, deallocate
from pyasyncopt.runtime.ops.buffers import allocate_on_heap
from pyasyncopt.runtime.ops.functions import has_body, routine_of, symbol_of
from pyasyncopt.runtime.ops.gpu_kernel import begin_launch_body
from pyasyncopt.runtime.ops.tasks import wait
from pyasyncopt.runtime.races import Site
from pyasyncopt.runtime.strands import Strand


def _enqueue(assembler: Assembler, op: Operation, work: Callable[..., int] | None, operands: list[Value]) -> None:
    """After the dependencies of `op`, the device does `work` on `operands`, which gives the steps that it takes."""
    machine, dependencies, result = assembler.machine, op.group("asyncDependencies"), op.optional("asyncToken")
    device = Assembler(machine, op, assembler)
    for dependency in dependencies:
        wait(device, dependency)
    arguments = device.registers(operands)

    def perform(strand: Strand, r: Registers) -> None:
        machine.pass_time(strand, 1 if work is None else work(*[r[argument] for argument in arguments]))
        r[OUTCOME].set(strand, op)
        machine.finish(strand)

    device.action(perform)
    routine, inputs = device.routine(dependencies + operands), assembler.registers(dependencies + operands)
    output = assembler.temporary() if result is None else assembler.register(result)

    def start(strand: Strand, r: Registers) -> None:
        registers = routine.registers([r[input] for input in inputs])
        registers[OUTCOME] = r[output] = token = Token(machine, result, is_counted=False)
        token.setter = machine.start(strand, DEVICE, op, routine.entry, registers)
        if result is None:
            token.wait(strand, op, None)

    assembler.action(start)


@prepares("gpu.wait")
def _wait(assembler: Assembler, op: Operation) -> None:
    if op.results:
        _enqueue(assembler, op, None, [])
    else:
        for dependency in op.operands:
            wait(assembler, dependency)


@prepares("gpu.alloc")
def _alloc(assembler: Assembler, op: Operation) -> None:
    allocate_on_heap(assembler, op.results[0], op.group("dynamicSizes") + op.group("symbolOperands"))
    _enqueue(assembler, op, None, [])


@prepares("gpu.dealloc")
def _dealloc(assembler: Assembler, op: Operation) -> None:
    machine = assembler.machine

    def dealloc(view: View) -> int:
        deallocate(machine, view, op)
        return 1

    _enqueue(assembler, op, dealloc, op.operands[-1:])


@prepares("gpu.memcpy")
def _memcpy(assembler: Assembler, op: Operation) -> None:
    reading, writing = Site(assembler.machine, op, READS), Site(assembler.machine, op, WRITES)

    def memcpy(target: View, source: View) -> int:
        copy(source, target, reading, writing)
        return prod(source.sizes)

    _enqueue(assembler, op, memcpy, op.operands[-2:])


@prepares("gpu.memset")
def _memset(assembler: Assembler, op: Operation) -> None:
    site = Site(assembler.machine, op, WRITES)

    def memset(target: View, value: Any) -> int:
        target.fill(value, site)
        return prod(target.sizes)

    _enqueue(assembler, op, memset, op.operands[-2:])


@prepares("gpu.launch")
def _launch(assembler: Assembler, op: Operation) -> None:
    captured = op.regions[0].captured_values()
    body = Assembler(assembler.machine, op, assembler)
    begin_launch_body(body, op)
    body.jump(body.target(op.body))
    kernel = body.routine(captured)
    _enqueue_kernel(assembler, op, lambda: kernel, captured)


@prepares("gpu.launch_func")
def _launch_func(assembler: Assembler, op: Operation) -> None:
    machine = assembler.machine
    function = symbol_of(assembler, op, "kernel")
    if not has_body(function):
        raise Fault(f"cannot run the kernel {op.attributes['kernel']}: it has no body that the interpreter knows")
    arguments, type = op.group("kernelOperands"), function.attribute("function_type", TypeAttr).value
    if type is not FunctionType.get(types_of(arguments), []):  # The verifier checks only some launches.
        raise Fault(f"cannot run the kernel {op.attributes['kernel']}: the arguments do not fit its type '{type}'")
    _enqueue_kernel(assembler, op, lambda: routine_of(machine, function), arguments)


def _enqueue_kernel(assembler: Assembler, op: Operation, kernel: Callable[[], Routine], arguments: list[Value]) -> None:
    machine = assembler.machine
    sizes = [
        size for level in ("grid", "block", "cluster") for axis in "XYZ" for size in op.group(f"{level}Size{axis}")
    ]
    shared = op.group("dynamicSharedMemorySize")

    def run(*values: Any) -> int:
        cluster = values[6:9] if len(sizes) == 9 else (1, 1, 1)
        shared_bytes = values[len(sizes)] if shared else 0
        launch = Launch(as_task(machine.current), values[0:3], values[3:6], cluster, shared_bytes)
        return launch.run(machine, kernel(), list(values[len(sizes) + len(shared) :]))

    _enqueue(assembler, op, run, sizes + shared + arguments)


@prepares("gpu.host_register", "gpu.host_unregister", "gpu.set_default_device")
def _nothing(assembler: Assembler, op: Operation) -> None:
    """There is one device, and it can reach all memory."""
