"""Runs a program from its entry function to the last task, under one schedule or several."""

from __future__ import annotations

from collections.abc import Callable
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, Final

from pyasyncopt.hazards import reports
from pyasyncopt.hazards.reports import Wait, counted, name_of
from pyasyncopt.ir.attributes import SymbolRefAttr, TypeAttr
from pyasyncopt.ir.diagnostics import DiagnosticError, error_at
from pyasyncopt.ir.headroom import RARE_COLLECTIONS
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.symbols import SymbolTables
from pyasyncopt.ir.types import FunctionType
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.awaitables import Awaitable, describe_error
from pyasyncopt.runtime.code import Registers
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.ops.functions import call
from pyasyncopt.runtime.options import RunOptions
from pyasyncopt.runtime.strands import Strand, Task

if TYPE_CHECKING:
    from pyasyncopt.runtime.trace import Trace

_COUNTING_OPS: Final = ("async.runtime.add_ref", "async.runtime.drop_ref")
# With Python's default, going over the IR and the live tasks again and again takes as long as the run itself.


def execute(module: Operation, options: RunOptions, write: Callable[[str], None]) -> None:
    """Runs a verified module, handing what it prints to `write`. Raises `DiagnosticError` at its first fault."""
    entry = _find_entry(module, options.entry)
    counts_references = any(op.name in _COUNTING_OPS for op in module.walk())
    printed: list[str] = []

    def write_and_keep(text: str) -> None:
        printed.append(text)
        write(text)

    first_seed = 1 if options.schedule_seed is None else options.schedule_seed + 1
    with RARE_COLLECTIONS:
        _run(entry, options, counts_references, write_and_keep if options.schedules else write)
        for seed in range(first_seed, first_seed + options.schedules):
            _rerun(entry, options._replace(schedule_seed=seed, trace=None), counts_references, "".join(printed))


def _find_entry(module: Operation, name: str) -> Operation:
    reference = SymbolRefAttr.get(name)
    entry = SymbolTables().lookup_in(module, reference)
    if entry is None or entry.name not in ("func.func", "async.func"):
        raise error_at(module.location, f"there is no function {reference} to run; -entry=NAME chooses another")
    if entry.regions[0].is_empty:
        raise error_at(entry.location, f"cannot run {reference}: it has no body")
    if entry.body.arguments:
        arguments = counted(len(entry.body.arguments), "argument")
        raise error_at(
            entry.location, f"cannot run {reference}: it takes {arguments}, and an entry function takes none"
        )
    return entry


def _rerun(entry: Operation, options: RunOptions, counts_references: bool, expected: str) -> None:
    """Runs under one more schedule, which has to print `expected` again."""
    replay = f"-schedule-seed={options.schedule_seed}"
    printed: list[str] = []
    try:
        _run(entry, options, counts_references, printed.append)
    except DiagnosticError as error:
        error.diagnostics[0].message += f"; {replay} replays this"
        raise
    lines = zip_longest(expected.split("\n"), "".join(printed).split("\n"))
    for number, (first, other) in enumerate(lines, 1):
        if first != other:
            was, now = ["missing" if line is None else f"'{line}'" for line in (first, other)]
            message = f"output differs between schedules: line {number} is {was}, but {now} with {replay}"
            raise error_at(entry.location, message)


def _run(entry: Operation, options: RunOptions, counts_references: bool, write: Callable[[str], None]) -> None:
    random = None
    if options.schedule_seed is not None:
        from random import Random

        random = Random(options.schedule_seed)
    trace: Trace | None = None
    if options.trace is not None:
        from pyasyncopt.runtime.trace import Trace

        trace = Trace()
    machine = Machine(write, random, options.max_steps, trace)
    machine.counted = {} if counts_references else None
    returned = _start_host(machine, entry)
    try:
        machine.run()
    finally:
        if trace is not None and options.trace is not None:
            trace.save(options.trace, entry)
    if machine.unfinished:
        raise reports.deadlock(_stuck_waits(machine))
    _check_results(entry, returned)
    _check_for_leaks(machine, returned)


def _start_host(machine: Machine, entry: Operation) -> list[Any]:
    """Gives the list that the results of `entry` will be put in."""
    type = entry.attribute("function_type", TypeAttr).value
    assert isinstance(type, FunctionType)
    host = Assembler(machine, entry)
    results = [host.temporary() for _ in type.results]
    returned: list[Any] = []

    def finish(strand: Strand, r: Registers) -> None:
        returned.extend([r[result] for result in results])
        machine.finish(strand)

    call(host, entry, [], results)
    host.action(finish)
    routine = host.routine([])
    machine.start_host(entry, routine.entry, routine.registers([]))
    return returned


def _stuck_waits(machine: Machine) -> list[Wait]:
    """The oldest task first, then the one that it waits for and so on, then the rest."""
    chain: dict[Task, None] = {}
    link: Strand | None = next(iter(machine.unfinished))
    while isinstance(link, Task) and link not in chain and link.waiting is not None:
        chain[link] = None
        link = link.waiting[0].blocker()
    waits = []
    for task in chain | machine.unfinished:
        assert task.waiting is not None
        awaited, op, name = task.waiting
        waits.append(Wait(task.actor, op, "its turn" if name is None else name_of(name), awaited.why_not_ready()))
    return waits


def _check_results(entry: Operation, returned: list[Any]) -> None:
    """Nothing else is there to await what the entry function returns, and so to learn that it failed."""
    for value in returned:
        if isinstance(value, Awaitable) and value.error is not None:
            raise error_at(entry.location, f"the entry function's result is {describe_error(value.error)}")


def _check_for_leaks(machine: Machine, returned: list[Any]) -> None:
    for awaitable in machine.counted or ():
        references = awaitable.references
        assert references is not None
        if references.count > references.stored + sum(value is awaitable for value in returned):
            is_set = awaitable.is_ready or str(references.origin.type) == "!async.group"
            raise reports.leak(references.origin, references.count, is_set)
