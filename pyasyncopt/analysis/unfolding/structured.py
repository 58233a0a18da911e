"""Follows the conditionals and loops of `scf` and `affine`.

A loop is unrolled as far as the fuel goes. The rest of one that only computes is followed once, with a counter that
stands for all its iterations; the rest of any other is skipped. With unknown bounds, only the first one is certain.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, NamedTuple

from pyasyncopt.analysis.unfolding.arithmetic import apply_map, extreme, mixed
from pyasyncopt.analysis.unfolding.blocks import alternatives, run_region
from pyasyncopt.analysis.unfolding.memory import free_stack
from pyasyncopt.analysis.unfolding.program import Effect
from pyasyncopt.analysis.unfolding.scalars import Scalar, add, unknown
from pyasyncopt.analysis.unfolding.trace import Known
from pyasyncopt.analysis.unfolding.walker import Walker, handles
from pyasyncopt.ir.attributes import AffineMapAttr, ArrayAttr, IntegerAttr, IntegerSetAttr
from pyasyncopt.ir.operation import Operation, Region

_MOST_PLAIN_STEPS: Final = 2000  # spent on unrolling one loop that only computes
_SAMPLED_ITERATIONS: Final = 4  # of any other that is too long to unroll
_MOST_DIMENSIONS: Final = 6

Body = Callable[[Scalar, list[Known]], list[Known]]


class Bounds(NamedTuple):
    lower: Scalar
    upper: Scalar
    step: Scalar


def _choose(walker: Walker, op: Operation, conditions: list[Scalar], regions: list[Region]) -> None:
    """Runs the region of the first condition that holds, or else the last."""
    start, paths = walker.path([]), []
    for region, guard in zip(regions, alternatives(walker.guard, conditions), strict=True):
        if guard is not None:
            walker.resume(start, guard)
            values = run_region(walker, region)
            paths += [walker.path(values)] if walker.is_live else []
    walker.bind(op.results, walker.merge(paths))


@handles("scf.if")
def _if(walker: Walker, op: Operation) -> None:
    _choose(walker, op, walker.scalars(op.operands), op.regions)


@handles("affine.if")
def _affine_if(walker: Walker, op: Operation) -> None:
    set, inputs = op.attribute("condition", IntegerSetAttr), walker.scalars(op.operands)
    numbers = [input for input in inputs if isinstance(input, int)]
    try:
        condition = set.value.contains(numbers) if len(numbers) == len(inputs) else walker.algebra.apply(set, inputs)
    except ZeroDivisionError:
        return walker.skip(op)
    return _choose(walker, op, [condition], op.regions)


@handles("scf.index_switch")
def _index_switch(walker: Walker, op: Operation) -> None:
    tests = [walker.algebra.is_equal(walker.scalar(op.operands[0]), case) for case in op.integers("cases")]
    _choose(walker, op, tests, [*op.regions[1:], op.regions[0]])


@handles("scf.execute_region", "memref.alloca_scope")
def _scope(walker: Walker, op: Operation) -> None:
    height = len(walker.frame.stack)
    walker.bind(op.results, run_region(walker, op.regions[0]))
    if op.name == "memref.alloca_scope" and walker.is_live:
        free_stack(walker, op, height)


def _skip_rest(walker: Walker, op: Operation, carried: list[Known]) -> list[Known]:
    for known in carried:
        walker.trace.escape(known)
    walker.skip(op)
    return []


def _loop(walker: Walker, op: Operation, bounds: Bounds, carried: list[Known], body: Body) -> list[Known]:
    span, step = add(bounds.upper, bounds.lower, -1), bounds.step
    if isinstance(span, int) and isinstance(step, int) and step > 0:
        return _counted_loop(walker, op, bounds.lower, step, -(-span // step), carried, body)
    entered, passed = alternatives(walker.guard, [walker.algebra.is_less(bounds.lower, bounds.upper)])
    paths = [] if passed is None else [walker.path(carried)._replace(guard=passed)]
    if entered is not None:
        walker.guard = entered
        carried = body(bounds.lower, carried)
        if walker.is_live:
            _skip_rest(walker, op, carried)
            paths.append(walker.path([]))
    return walker.merge(paths)


def _counted_loop(
    walker: Walker, op: Operation, lower: Scalar, step: int, count: int, carried: list[Known], body: Body
) -> list[Known]:
    is_plain, fuel = walker.program.is_plain(op), walker.fuel
    allowance = min(_MOST_PLAIN_STEPS, fuel // 16) if is_plain else fuel // 2
    for done in range(count):
        is_sample = not is_plain and done < _SAMPLED_ITERATIONS and walker.fuel > 0
        if done and not is_sample and (fuel - walker.fuel) * count > allowance * done:
            if is_plain and walker.fuel > 0:
                _follow_together(walker, add(add(lower, done, step), unknown(extent=count - done), step), body)
            return _skip_rest(walker, op, carried)
        walker.fuel -= 1
        carried = body(add(lower, done, step), carried)
        if not walker.is_live:
            break
    return carried


def _follow_together(walker: Walker, index: Scalar, body: Body) -> None:
    start = walker.path([])
    body(index, [])
    walker.resume(walker.path([]) if walker.is_live else start, start.guard)


def _carrying_loop(walker: Walker, op: Operation, bounds: Bounds, inits: list[Known]) -> None:
    def body(index: Scalar, carried: list[Known]) -> list[Known]:
        return run_region(walker, op.regions[0], [index, *carried])

    walker.bind(op.results, _loop(walker, op, bounds, inits, body))


@handles("scf.for")
def _for(walker: Walker, op: Operation) -> None:
    bounds = Bounds(*walker.scalars(op.operands[:3]))
    if "unsignedCmp" in op.attributes and not all(isinstance(bound, int) and bound >= 0 for bound in bounds):
        walker.skip(op)
    else:
        _carrying_loop(walker, op, bounds, walker.get_all(op.operands[3:]))


@handles("affine.for")
def _affine_for(walker: Walker, op: Operation) -> None:
    lower = extreme(walker, apply_map(walker, op, "lowerBoundMap", op.group("lowerBoundOperands")), True)
    upper = extreme(walker, apply_map(walker, op, "upperBoundMap", op.group("upperBoundOperands")), False)
    _carrying_loop(walker, op, Bounds(lower, upper, op.integer("step")), walker.get_all(op.group("inits")))


def _nest(walker: Walker, op: Operation, lower: list[Scalar], upper: list[Scalar], steps: list[Scalar]) -> None:
    """The iterations of a parallel loop run in order, as under `-run`."""

    def descend(indices: list[Known]) -> list[Known]:
        axis = len(indices)
        if axis == len(steps):
            run_region(walker, op.regions[0], indices)
        else:
            _loop(walker, op, Bounds(lower[axis], upper[axis], steps[axis]), [], lambda at, _: descend([*indices, at]))
        return []

    if len(lower) == len(upper) == len(steps) <= _MOST_DIMENSIONS:
        walker.depth += len(steps)
        descend([])
        walker.depth -= len(steps)
        walker.skip_all(op.operands, Effect.NONE)
        walker.bind(op.results)
    else:
        walker.skip(op)


@handles("scf.parallel")
def _parallel(walker: Walker, op: Operation) -> None:
    _nest(walker, op, *[walker.scalars(op.group(name)) for name in ("lowerBound", "upperBound", "step")])


@handles("scf.forall")
def _forall(walker: Walker, op: Operation) -> None:
    parts = [mixed(walker, op, f"dynamic{name}", f"static{name}") for name in ("LowerBound", "UpperBound", "Step")]
    _nest(walker, op, *parts)


@handles("affine.parallel")
def _affine_parallel(walker: Walker, op: Operation) -> None:
    split = op.attribute("lowerBoundsMap", AffineMapAttr).value.input_count
    lower = apply_map(walker, op, "lowerBoundsMap", op.operands[:split])
    upper = apply_map(walker, op, "upperBoundsMap", op.operands[split:])
    steps = op.attribute("steps", ArrayAttr).values
    _nest(walker, op, lower, upper, [step.value for step in steps if isinstance(step, IntegerAttr)])


@handles("scf.while")
def _while(walker: Walker, op: Operation) -> None:
    carried = walker.get_all(op.operands)
    reserve = max(walker.fuel - _MOST_PLAIN_STEPS if walker.program.is_plain(op) else 0, walker.fuel // 2, 0)
    while True:
        walker.fuel -= 1
        values = run_region(walker, op.regions[0], carried)
        if not walker.is_live:
            return
        condition = walker.scalar(op.regions[0].entry.terminator.operands[0])
        goes_on, ends = alternatives(walker.guard, [condition])
        paths = [] if ends is None else [walker.path(values[1:])._replace(guard=ends)]
        if goes_on is not None:
            walker.guard = goes_on
            carried = run_region(walker, op.regions[1], values[1:])
            if walker.is_live and ends is None and walker.fuel > reserve:
                continue
            if walker.is_live:
                _skip_rest(walker, op, carried)
                paths.append(walker.path([]))
        walker.bind(op.results, walker.merge(paths))
        return
