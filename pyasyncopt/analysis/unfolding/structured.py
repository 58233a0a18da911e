"""Follows conditionals and loops.

A loop is unrolled as far as the fuel goes. The rest of one that only computes is followed once, with a counter that
stands for all but its last iteration; the rest of any other is skipped.
With unknown bounds, only the first one is certain.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, NamedTuple

from pyasyncopt.analysis.program import Effect, implements, is_parallel
from pyasyncopt.analysis.unfolding.blocks import choose, run_region
from pyasyncopt.analysis.unfolding.memory import bind_outcome, free_stack
from pyasyncopt.analysis.unfolding.scalars import Scalar, add, alternatives, is_free, unknown
from pyasyncopt.analysis.unfolding.trace import Iteration, Known
from pyasyncopt.analysis.unfolding.walker import Walker
from pyasyncopt.interfaces.control import Choice, CountedLoop
from pyasyncopt.interfaces.kernels import Collective, is_mapped_to_blocks
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.traits import ALLOCATION_SCOPE

_MOST_PLAIN_STEPS: Final = 2000  # spent on unrolling one loop that only computes
_MOST_INNER_STEPS: Final = 100  # inside iterations or threads that are taken together
_LEAST_SAMPLES: Final = 4  # iterations of any other that is too long to unroll
_MOST_SAMPLES: Final = 18  # twice round a ring of eight buffers
_MOST_SAMPLING_STEPS: Final = 600
_MOST_DIMENSIONS: Final = 6
_ONLY_THE_FIRST: Final = "only the first iterations of this loop are followed"

Body = Callable[[Scalar, list[Known]], list[Known]]


class Bounds(NamedTuple):
    lower: Scalar
    upper: Scalar
    step: Scalar


def follow_choice(walker: Walker, op: Operation, choice: Choice) -> None:
    start, paths, cases = walker.path([]), [], choice.cases(op)
    *guards, neither = choose(walker, op, [walker.number(condition) for condition, _ in cases])
    for (_, region), guard in zip(cases, guards, strict=True):
        if guard is not None:
            walker.resume(start, guard)
            values = run_region(walker, region)
            paths += [walker.path(values)] if walker.is_live else []
    paths += [] if neither is None else [start._replace(guard=neither)]
    bind_outcome(walker, op, walker.merge(paths))


def follow_scope(walker: Walker, op: Operation) -> None:
    height = len(walker.frame.stack)
    walker.bind(op.results, run_region(walker, op.regions[0]))
    if op.has(ALLOCATION_SCOPE) and walker.is_live:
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
    walker.wishes.range(*bounds)
    if walker.thread is None and not walker.program.is_plain(op):
        walker.wishes.at_least(_MOST_SAMPLES)
    is_tried = all(map(is_free, bounds))
    walker.lose_sight(op, "its bounds are tried with small numbers only, from 2 up" if is_tried else _ONLY_THE_FIRST)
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
    if not is_plain and walker.thread is None:
        walker.trace.most_rounds = max(walker.trace.most_rounds or 0, count)
    for done in range(count):
        if done and not _can_go_on(walker, op, done, count, fuel):
            walker.lose_sight(op, "its later iterations are taken together" if is_plain else _ONLY_THE_FIRST)
            if is_plain and walker.fuel > 0:
                if count - done > 1:
                    _follow_apart(walker, add(lower, add(unknown(extent=count - done - 1), done), step), body)
                _follow_apart(walker, add(lower, count - 1, step), body)  # The last tile is often a short one.
            return _skip_rest(walker, op, carried)
        walker.fuel -= 1
        carried = body(add(lower, done, step), carried)
        if not walker.is_live:
            break
    return carried


def _can_go_on(walker: Walker, op: Operation, done: int, count: int, fuel: int) -> bool:
    """With a few iterations as samples, or with all if the `fuel` that there was at the start will do for them."""
    spent = fuel - walker.fuel
    if walker.program.is_plain(op):
        samples = 2 if is_parallel(op) else 1
        allowance = min(_MOST_INNER_STEPS if walker.is_taking_together else _MOST_PLAIN_STEPS, fuel // 16)
    else:
        is_cheap = walker.thread is None and spent < _MOST_SAMPLING_STEPS
        samples, allowance = _MOST_SAMPLES if is_cheap else _LEAST_SAMPLES, fuel // 2
    return (done < samples and walker.fuel > 0) or spent * count <= allowance * done


def _follow_apart(walker: Walker, index: Scalar, body: Body) -> None:
    """Without the values that earlier iterations hand on."""
    start = walker.path([])
    with walker.taking_together():
        body(index, [])
    walker.resume(walker.path([]) if walker.is_live else start, start.guard)


def follow_counted(walker: Walker, op: Operation, loop: CountedLoop) -> None:
    ranges = loop.ranges(op)
    nest = [Bounds(*walker.numbers(range[:3])) for range in ranges]
    is_natural = all(isinstance(bound, int) and bound >= 0 for bounds in nest for bound in bounds)
    if len(nest) > _MOST_DIMENSIONS or (any(range.is_unsigned for range in ranges) and not is_natural):
        walker.wishes.size(*[bounds.upper for bounds in nest])
        walker.lose_sight(op, "its iterations are not followed")
        walker.skip(op)
    elif loop.is_parallel:
        _parallel(walker, op, nest)
    else:
        inits = walker.get_all(op.group(loop.inits) if loop.inits else [])
        results = _loop(walker, op, nest[0], inits, lambda at, given: run_region(walker, op.regions[0], [at, *given]))
        bind_outcome(walker, op, results)


def _stands_for_threads(loop: Operation) -> bool:
    return not is_mapped_to_blocks(loop) and any(implements(inner, Collective) for inner in loop.walk())


def _parallel(walker: Walker, op: Operation, nest: list[Bounds]) -> None:
    """Each iteration starts from the same event. Those that are skipped come after that, and before the end."""
    is_plain, outer = walker.program.is_plain(op), walker.iterations
    # In an async function, an await ends the caller's part.
    is_in_order = not is_plain and (walker.frame.is_async_function or _stands_for_threads(op))
    if is_in_order:
        walker.lose_sight(op, "its iterations wait inside, and are not held against each other")
    start, ends = walker.publish(), []
    walker.trace.is_concurrent = True

    def iterate(indices: list[Known]) -> None:
        before, height = walker.event, len(walker.frame.stack)
        if not is_in_order:
            known = tuple([index for index in indices if isinstance(index, int)])
            walker.iterations = (*outer, Iteration(op, start, known if len(known) == len(indices) else ()))
            walker.event = walker.trace.graph.add([start])
        run_region(walker, op.regions[0], indices)
        if walker.is_live:
            free_stack(walker, op, height)
        ends.append(walker.event)
        walker.event, walker.iterations = walker.event if is_in_order else before, outer

    def descend(indices: list[Known]) -> list[Known]:
        if len(indices) == len(nest):
            iterate(indices)
        else:
            _loop(walker, op, nest[len(indices)], [], lambda at, _: descend([*indices, at]))
        return []

    walker.depth += len(nest)
    descend([])
    walker.depth -= len(nest)
    walker.step(*ends)
    walker.skip_all(op.operands, Effect.NONE)
    walker.bind(op.results)


def follow_while(walker: Walker, op: Operation) -> None:
    carried = walker.get_all(op.operands)
    reserve = max(walker.fuel - _MOST_PLAIN_STEPS if walker.program.is_plain(op) else 0, walker.fuel // 2, 0)
    while True:
        walker.fuel -= 1
        values = run_region(walker, op.regions[0], carried)
        if not walker.is_live:
            return
        condition = walker.value(op.regions[0].entry.terminator.operands[0])
        walker.wishes.size(condition)
        goes_on, ends = alternatives(walker.guard, [condition])
        paths = [] if ends is None else [walker.path(values[1:])._replace(guard=ends)]
        if goes_on is not None:
            walker.guard = goes_on
            carried = run_region(walker, op.regions[1], values[1:])
            if walker.is_live and ends is None and walker.fuel > reserve:
                continue
            if walker.is_live:
                walker.lose_sight(op, _ONLY_THE_FIRST)
                _skip_rest(walker, op, carried)
                paths.append(walker.path([]))
        bind_outcome(walker, op, walker.merge(paths))
        return
