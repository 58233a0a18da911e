"""The `scf` dialect."""

from __future__ import annotations

from pyasyncopt.ir.attributes import DYNAMIC
from pyasyncopt.ir.operation import Operation, Region, Value
from pyasyncopt.runtime.assembler import Assembler, leave_region, prepares
from pyasyncopt.runtime.code import Fault
from pyasyncopt.runtime.ops.loops import Bounds, carrying_loop, loop_nest
from pyasyncopt.runtime.values import from_bits, to_bits

prepares("scf.yield", "scf.condition", "scf.reduce", "scf.reduce.return", "scf.forall.in_parallel")(leave_region)


def if_else(assembler: Assembler, op: Operation, condition: int) -> None:
    results, after = assembler.registers(op.results), assembler.new_code()
    if_true, if_false = [assembler.enter_for_results(region, results, after) for region in op.regions]
    assembler.choose(condition, if_true, if_false)
    assembler.code = after


@prepares("scf.if")
def _if(assembler: Assembler, op: Operation) -> None:
    if_else(assembler, op, assembler.register(op.operands[0]))


@prepares("scf.index_switch")
def _index_switch(assembler: Assembler, op: Operation) -> None:
    results, after = assembler.registers(op.results), assembler.new_code()
    default, *others = [assembler.enter_for_results(region, results, after) for region in op.regions]
    cases, selector = dict(zip(op.integers("cases"), others, strict=True)), assembler.register(op.operands[0])
    assembler.branch(lambda r: cases.get(r[selector], default))
    assembler.code = after


@prepares("scf.execute_region")
def _execute_region(assembler: Assembler, op: Operation) -> None:
    assembler.run_region(op.regions[0], assembler.registers(op.results))


@prepares("scf.for")
def _for(assembler: Assembler, op: Operation) -> None:
    lower, upper, step, *inits = assembler.registers(op.operands)
    variable = op.body.arguments[0]
    if "unsignedCmp" not in op.attributes:
        carrying_loop(assembler, op, assembler.register(variable), (lower, upper, step), inits)
        return
    type, counter = variable.type, assembler.temporary()
    bounds = (assembler.temporary(), assembler.temporary(), assembler.temporary())
    for signed, unsigned in zip((lower, upper, step), bounds, strict=True):
        assembler.compute(lambda value: to_bits(type, value), [signed], unsigned)
    carrying_loop(assembler, op, counter, bounds, inits)
    # The body is still queued, so this comes first in it.
    after, assembler.code = assembler.code, assembler.target(op.body)
    assembler.compute(lambda value: from_bits(type, value), [counter], assembler.register(variable))
    assembler.code = after


@prepares("scf.while")
def _while(assembler: Assembler, op: Operation) -> None:
    before, body = op.regions
    after = assembler.new_code()

    def test(condition: Operation) -> None:
        assembler.assign(condition.operands[1:], body.arguments)
        assembler.choose(assembler.register(condition.operands[0]), repeat, after)

    start = assembler.enter(before, test)
    repeat = assembler.enter_for_results(body, assembler.registers(before.arguments), start)
    assembler.assign(op.operands, before.arguments)
    assembler.jump(start)
    assembler.code = after
    assembler.assign(body.arguments, op.results)


@prepares("scf.parallel")
def _parallel(assembler: Assembler, op: Operation) -> None:
    def reduce(terminator: Operation) -> None:
        for total, value, region in zip(op.results, terminator.operands, terminator.regions, strict=True):
            _reduce(assembler, total, value, region)

    lower, upper, step = [assembler.registers(op.group(name)) for name in ("lowerBound", "upperBound", "step")]
    assembler.assign(op.group("initVals"), op.results)
    loop_nest(assembler, op, assembler.registers(op.body.arguments), list(zip(lower, upper, step, strict=True)), reduce)


def _reduce(assembler: Assembler, total: Value, value: Value, region: Region) -> None:
    assembler.assign([total, value], region.arguments)
    assembler.run_region(region, [assembler.register(total)])


@prepares("scf.forall")
def _forall(assembler: Assembler, op: Operation) -> None:
    if op.results:
        raise Fault("cannot run an 'scf.forall' on tensors")
    lower, upper, step = [_mixed(assembler, op, name) for name in ("LowerBound", "UpperBound", "Step")]
    bounds: list[Bounds] = list(zip(lower, upper, step, strict=True))
    loop_nest(assembler, op, assembler.registers(op.body.arguments), bounds, lambda terminator: None)


def _mixed(assembler: Assembler, op: Operation, name: str) -> list[int]:
    dynamic = iter(assembler.registers(op.group(f"dynamic{name}")))
    return [next(dynamic) if value == DYNAMIC else assembler.temporary(value) for value in op.integers(f"static{name}")]
