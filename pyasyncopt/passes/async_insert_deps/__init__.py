"""`-async-insert-deps`: adds the order that makes a program behave as if it ran as written, and no more.

For each function, callees first: `reading` outlines it, with what `analysis.footprints` says that each op may touch;
`planning` decides what each step waits for; and at the end, `weaving` changes the IR. What `-async-check` still finds
then, no token can repair.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from pyasyncopt.analysis.dependencies import Redundancies, find_redundancies
from pyasyncopt.analysis.footprints.aliasing import Footprints
from pyasyncopt.analysis.hazards import find_hazards
from pyasyncopt.analysis.program import Program, is_async_function
from pyasyncopt.dialects import builtin
from pyasyncopt.interfaces.order import Asynchronous
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.diagnostics import ERROR, DiagnosticError
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.symbols import symbol_name
from pyasyncopt.ir.traits import NO_TERMINATOR, SYMBOL_TABLE, TERMINATOR
from pyasyncopt.passes.async_insert_deps.outline import Step, Summary
from pyasyncopt.passes.async_insert_deps.planning import make_plan
from pyasyncopt.passes.async_insert_deps.reading import Reader, tokens_among
from pyasyncopt.passes.async_insert_deps.rivals import Rivals
from pyasyncopt.passes.async_insert_deps.seeding import seed_loops
from pyasyncopt.passes.async_insert_deps.summaries import finish_before_returning, summarize
from pyasyncopt.passes.async_insert_deps.weaving import weave
from pyasyncopt.passes.context import PassContext


def run(op: Operation, context: PassContext) -> None:
    with _all_blocks_ended(op):
        steps = [step for step in _plan(Program(op), context.flag("distinct-arguments")) if step.needs]
        given = {inner: _count_dependencies(inner) for inner in op.walk()}
        weave(steps)
    context.changed = bool(steps)
    if steps:
        _drop_implied(op, given)
    _refuse_what_is_left(op)


@contextmanager
def _all_blocks_ended(root: Operation) -> Iterator[None]:
    """A wait at the end of a block goes before its last op. So one that has no terminator is lent an empty op."""
    owners = [op for op in root.walk() if op.has(NO_TERMINATOR) and not op.has(SYMBOL_TABLE)]
    blocks = [block for op in owners for region in op.regions for block in region.blocks]
    ends = [
        Builder.at_end(block, root.location).create(builtin.UNREALIZED_CONVERSION_CAST, [[]], [])
        for block in blocks
        if block.last is None or not block.last.has(TERMINATOR)
    ]
    try:
        yield
    finally:
        for end in ends:
            end.erase()


def _plan(program: Program, distinct_arguments: bool) -> list[Step]:
    footprints = Footprints(program, distinct_arguments)
    summaries: dict[Operation, Summary] = {}
    steps: list[Step] = []
    functions, recursive = _callees_first(program)
    for function in functions:
        if any(tokens_among(op.results) for op in function.walk()) or tokens_among(function.body.arguments):
            outline = Reader(footprints.survey(function), summaries)
            rivals = Rivals(outline.steps, footprints)
            is_called_blindly = function in recursive or symbol_name(function) in footprints.referred_to
            is_called = is_called_blindly or function in program.callers
            hands_on = not is_called_blindly and not is_async_function(function)
            plan = make_plan(outline, rivals)
            if seed_loops(outline.steps):
                plan = make_plan(outline, rivals)
            while is_called and finish_before_returning(outline, plan, hands_on):
                plan = make_plan(outline, rivals)
            summaries[function] = summarize(outline, plan)
            steps += outline.steps
    return steps


def _callees_first(program: Program) -> tuple[list[Operation], set[Operation]]:
    """The functions, and those of them that come after a caller all the same."""
    order: dict[Operation, None] = {}
    entered: set[Operation] = set()
    recursive: set[Operation] = set()
    known = set(program.functions)
    pending = [(function, False) for function in reversed(program.functions)]
    while pending:
        function, is_finished = pending.pop()
        if is_finished:
            order[function] = None
        elif function not in entered:
            entered.add(function)
            callees = [callee for op in function.walk() if (callee := program.callee(op)) in known]
            recursive.update([callee for callee in callees if callee in entered and callee not in order])
            pending += [(function, True), *[(callee, False) for callee in callees]]
    return list(order), recursive


def _count_dependencies(op: Operation) -> int:
    work = op.definition.interface(Asynchronous)
    return 0 if work is None else len(work.dependencies(op))


def _drop_implied(root: Operation, given: dict[Operation, int]) -> None:
    """What one phase of a loop needs may imply what another does. The `given` ops and dependencies stay."""
    operands, waits = find_redundancies(root)
    added = {op: {index for index in indices if index >= given.get(op, 0)} for op, indices in operands.items()}
    Redundancies(added, {op: payloads for op, payloads in waits.items() if op not in given}).remove()


def _refuse_what_is_left(root: Operation) -> None:
    found = [diagnostic for hazard in find_hazards(root).hazards for diagnostic in hazard.error.diagnostics]
    errors = [diagnostic for diagnostic in found if diagnostic.severity == ERROR]
    for error in errors:
        DiagnosticError([error]).note(
            error.location, "no token can help here, so -async-insert-deps cannot repair this"
        )
    if errors:
        raise DiagnosticError(errors)
