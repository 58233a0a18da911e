"""How the parallel loops of `scf` get their results under `-run`. Its other ops run by their meaning."""

from __future__ import annotations

from pyasyncopt.dialects import scf
from pyasyncopt.interfaces.region_flow import UpdatesSharedOutput
from pyasyncopt.ir.operation import Operation
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.bodies import Body, captured_by
from pyasyncopt.runtime.registry import Computation, prepares
from pyasyncopt.runtime.statements import refusal
from pyasyncopt.runtime.statements.loops import Reductions, parallel_loop
from pyasyncopt.runtime.values import is_number


@prepares(scf.PARALLEL)
def _parallel(assembler: Assembler, op: Operation) -> None:
    def reduce(terminator: Operation) -> None:
        for total, value, region in zip(op.results, terminator.operands, terminator.regions, strict=True):
            assembler.assign([total, value], region.arguments)
            assembler.run_region(region, [assembler.register(total)])

    assembler.assign(op.group("initVals"), op.results)
    parallel_loop(assembler, op, reduce, _reductions(assembler, op))


def _reductions(assembler: Assembler, op: Operation) -> Reductions | None:
    """Lanes can leave a reduction for later if it is mere arithmetic on what is the same for all."""
    terminator = op.body.terminator
    scope = captured_by(terminator)
    if any(value.defining_block is op.body for value in scope) or not all(map(is_number, op.result_types)):
        return None
    bodies = [Body(assembler.machine, region) for region in terminator.regions]
    if not all(body.is_straight for body in bodies):
        return None
    return Reductions([body.fold for body in bodies], scope, sum(body.cost for body in bodies))


@prepares(scf.FORALL)
def _forall(assembler: Assembler, op: Operation) -> None:
    """Each iteration sees the shared outputs as they were at first, and puts its parts into the results."""
    outputs = op.group("outputs")
    shared = op.body.arguments[len(op.body.arguments) - len(outputs) :]
    totals = dict(zip(shared, assembler.registers(op.results), strict=True))

    def insert_parts(terminator: Operation) -> None:
        for update in terminator.body.ops:
            assembler.op = update
            computation, stated = (
                update.definition.interface(Computation),
                update.definition.interface(UpdatesSharedOutput),
            )
            if computation is None or stated is None or update.value(stated.destination) not in totals:
                raise refusal(update)
            destination, inputs = update.definition.groups[stated.destination], assembler.registers(update.operands)
            inputs[update.bounds(destination)[0]] = total = totals[update.value(stated.destination)]
            assembler.compute(computation.function_for(update, assembler.machine), inputs, total)

    assembler.assign(outputs, shared)
    for output, total in zip(outputs, totals.values(), strict=True):
        assembler.compute(lambda array: array.copy(), [assembler.register(output)], total)
    parallel_loop(assembler, op, insert_parts, None if outputs else Reductions([], (), 0))
