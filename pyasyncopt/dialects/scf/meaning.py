"""How the `scf` ops run their regions."""

from __future__ import annotations

from collections.abc import Sequence

from pyasyncopt.dialects import scf
from pyasyncopt.interfaces.control import Choice, CountedLoop, Range, RunsOnce, WhileLoop
from pyasyncopt.interfaces.inlining import HostsInlining, Movable
from pyasyncopt.interfaces.terms import Number, filled_in, is_equal
from pyasyncopt.ir.operation import Operation, Region

_BOUNDS = ("lowerBound", "upperBound", "step")


def _ranges(op: Operation) -> Sequence[Range]:
    bounds = zip(*map(op.group, _BOUNDS), strict=True)
    return [Range(lower, upper, step, "unsignedCmp" in op.attributes) for lower, upper, step in bounds]


def _forall_ranges(op: Operation) -> Sequence[Range]:
    names = ("LowerBound", "UpperBound", "Step")
    lower, upper, steps = [filled_in(op.integers(f"static{name}"), op.group(f"dynamic{name}")) for name in names]
    return list(map(Range, lower, upper, steps))


def _switch_cases(op: Operation) -> Sequence[tuple[Number, Region]]:
    tests = [is_equal(op.value("arg"), case) for case in op.integers("cases")]
    return [*zip(tests, op.regions[1:], strict=True), (1, op.regions[0])]


scf.DIALECT.implements(Movable(), HostsInlining())
scf.FOR.implements(CountedLoop(_ranges, "initArgs"))
scf.PARALLEL.implements(CountedLoop(_ranges, "initVals", is_parallel=True))
scf.FORALL.implements(CountedLoop(_forall_ranges, "outputs", is_parallel=True))
scf.WHILE.implements(WhileLoop())
scf.IF.implements(Choice(lambda op: [(op.value("condition"), op.regions[0]), (1, op.regions[1])]))
scf.INDEX_SWITCH.implements(Choice(_switch_cases))
scf.EXECUTE_REGION.implements(RunsOnce())
