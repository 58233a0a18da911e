"""Runs a program from its entry function to the last task, under one schedule or several."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np

from pyasyncopt.hazards import reports
from pyasyncopt.hazards.reports import Wait, name_of
from pyasyncopt.interfaces.signals import CountsReferences
from pyasyncopt.ir.diagnostics import Diagnostic, DiagnosticError, error_at
from pyasyncopt.ir.headroom import RARE_COLLECTIONS
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.awaitables import Awaitable, Group, Token, describe_error
from pyasyncopt.runtime.code import Fault, Registers
from pyasyncopt.runtime.entry import Arguments, find_entry, result_types
from pyasyncopt.runtime.exchange import to_python
from pyasyncopt.runtime.findings import Findings
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.memory import View
from pyasyncopt.runtime.options import CHECKS, RunOptions
from pyasyncopt.runtime.statements.calls import call_function
from pyasyncopt.runtime.strands import Strand, Task


class _Job(NamedTuple):
    entry: Operation
    findings: Findings
    counts_references: bool


def execute(
    module: Operation, options: RunOptions, write: Callable[[str], None], warn: Callable[[Diagnostic], None]
) -> list[Any]:
    """Runs a verified module, handing what it prints to `write`, and gives its results as Python objects.

    Raises `DiagnosticError` at its first fault or, if it keeps going, at its end.
    """
    for check in options.checks:
        if check not in CHECKS:
            raise error_at(module.location, f"there is no check '{check}'; there are {', '.join(CHECKS)}")
    entry = find_entry(module, options.entry)
    counts_references = any(kind.interface(CountsReferences) for kind in {op.definition for op in module.walk()})
    job = _Job(entry, Findings(warn, options.keep_going), counts_references)
    with RARE_COLLECTIONS, np.errstate(all="ignore"):
        try:
            results = _run_all_schedules(job, options, write)
        except DiagnosticError as error:
            error.diagnostics[:0] = job.findings.errors
            raise
        except MemoryError:
            raise error_at(entry.location, "the run is out of memory") from None
    if job.findings.errors:
        raise DiagnosticError(job.findings.errors)
    return results


def _run_all_schedules(job: _Job, options: RunOptions, write: Callable[[str], None]) -> list[Any]:
    arguments = Arguments(job.entry, options.arguments, is_reused=options.schedules > 0)
    printed: list[str] = []

    def write_and_keep(text: str) -> None:
        printed.append(text)
        write(text)

    results = _run(job, options, arguments, write_and_keep if options.schedules else write)
    first_seed = 1 if options.schedule_seed is None else options.schedule_seed + 1
    for seed in range(first_seed, first_seed + options.schedules):
        _rerun(job, options._replace(schedule_seed=seed, trace=None), arguments.as_at_first(), "".join(printed))
    return results


def _rerun(job: _Job, options: RunOptions, arguments: Arguments, expected: str) -> None:
    """Runs under one more schedule, which has to print `expected` again."""
    replay, known = f"-schedule-seed={options.schedule_seed}", len(job.findings.errors)
    printed: list[str] = []
    try:
        _run(job, options, arguments, printed.append)
    except DiagnosticError as error:
        error.diagnostics[0].message += f"; {replay} replays this"
        raise
    finally:
        for race in job.findings.errors[known:]:
            race.message += f"; {replay} replays this"
    lines = zip_longest(expected.split("\n"), "".join(printed).split("\n"))
    for number, (first, other) in enumerate(lines, 1):
        if first != other:
            was, now = ["missing" if line is None else f"'{line}'" for line in (first, other)]
            message = f"output differs between schedules: line {number} is {was}, but {now} with {replay}"
            raise error_at(job.entry.location, message)


def _run(job: _Job, options: RunOptions, arguments: Arguments, write: Callable[[str], None]) -> list[Any]:
    entry = job.entry
    machine = Machine(entry, options, write, job.findings)
    if options.schedule_seed is not None:
        from random import Random

        machine.random = Random(options.schedule_seed)
    if options.trace is not None:
        from pyasyncopt.runtime.trace import Trace

        machine.trace = Trace()
    machine.counted = {} if job.counts_references else None
    returned = _start_host(machine, arguments.values(machine))
    try:
        machine.run()
    finally:
        if machine.trace is not None and options.trace is not None:
            machine.trace.save(options.trace, entry)
    if options.count_steps is not None:
        options.count_steps(machine.steps)
    if machine.unfinished:
        raise reports.deadlock(_stuck_waits(machine))
    _check_results(entry, returned)
    _check_references(machine, returned)
    _check_buffers(machine, returned)
    return [_result(type, value) for type, value in zip(result_types(entry), returned, strict=True)]


def _result(type: Any, value: Any) -> Any:
    try:
        return to_python(type, value)
    except Fault:  # Only the use of a dangling memref is a fault.
        return None


def _start_host(machine: Machine, arguments: Sequence[Any]) -> list[Any]:
    """Gives the list that the results of the entry function will be put in."""
    host = Assembler(machine, machine.entry)
    results = [host.temporary() for _ in result_types(machine.entry)]
    returned: list[Any] = []

    def finish(strand: Strand, r: Registers) -> None:
        returned.extend([r[result] for result in results])
        machine.finish(strand)

    call_function(host, machine.entry, [host.temporary(argument) for argument in arguments], results)
    host.action(finish)
    routine = host.routine([])
    machine.start_host(routine.entry, routine.registers([]))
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


def _check_references(machine: Machine, returned: list[Any]) -> None:
    for counted in machine.counted or ():
        references = counted.references
        assert references is not None
        if references.count > references.stored + sum(value is counted for value in returned):
            raise reports.leak(references.origin, references.count, counted.is_ready or isinstance(counted, Group))


def _check_buffers(machine: Machine, returned: list[Any]) -> None:
    """What the entry function returns is its caller's to free."""
    for value in returned:
        while isinstance(value, Token):
            value = value.payload
        if isinstance(value, View):
            machine.unfreed.pop(value.buffer.root, None)
    origins = dict.fromkeys(buffer.origin for buffer in machine.unfreed)
    leaks = [
        error_at(origin.location, f"leaked buffer: nothing frees {name_of(origin)}").diagnostics[0]
        for origin in origins
        if isinstance(origin, Value)
    ]
    if leaks:
        raise DiagnosticError(leaks)
