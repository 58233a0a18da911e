"""Lowers the body of a coroutine.

A coroutine suspends, and fails, by branching out of the current block to another of the function. So the structured
control flow around each await and each assertion becomes branches first.
"""

from __future__ import annotations

from collections.abc import Callable

from pyasyncopt.dialects import async_, cf
from pyasyncopt.ir.operation import Operation, Region
from pyasyncopt.ir.traits import ISOLATED, TERMINATOR
from pyasyncopt.passes.coroutines.coroutine import Coroutine


def leaves_its_block(op: Operation) -> bool:
    return op.definition is async_.AWAIT or op.definition is async_.AWAIT_ALL or op.definition is cf.ASSERT


def lower_body(coroutine: Coroutine, requeued: set[Operation]) -> None:
    """For a body that has been flattened. The coroutine moves to a worker after each of the `requeued` awaits."""
    for block in coroutine.function.regions[0].blocks:
        for op in reversed(block.ops):
            if op.definition is cf.ASSERT:
                coroutine.replace_assert(op)
            elif leaves_its_block(op):
                coroutine.replace_await(op, op in requeued)
            elif op.definition is async_.YIELD or op.definition is async_.RETURN:
                coroutine.replace_return(op)


def flatten(region: Region, is_flattened_around: Callable[[Operation], bool]) -> None:
    """Turns the `scf` ops around each op that `is_flattened_around` picks into branches, where it can."""
    doomed: list[Operation] = []
    _collect(region, is_flattened_around, None, doomed)
    if doomed:
        # Imported here, as most programs that are lowered hold no scf.
        from pyasyncopt.dialects.scf.lowering import to_branches

        to_branches(doomed)


def _collect(
    region: Region,
    is_flattened_around: Callable[[Operation], bool],
    obstacle: Operation | None,
    doomed: list[Operation],
) -> bool:
    """Adds the ops to flatten to `doomed` in post-order, and says whether the op around `region` is one too.

    `obstacle` is the innermost op around `region` that cannot become branches.
    """
    is_needed = False
    for block in region.blocks:
        for op in block.ops:
            if obstacle is not None and leaves_its_block(op):
                raise op.error(
                    f"cannot be lowered inside '{obstacle.name}': a task can suspend or fail only in its own blocks "
                    "and in `scf` ops"
                ).note(obstacle.location, "lower this op to `scf` or `cf` first")
            is_needed = is_needed or (obstacle is None and is_flattened_around(op))
            if not op.regions or _runs_elsewhere(op):
                continue
            inner_obstacle = obstacle if _can_flatten(op) else op
            needs = [_collect(inner, is_flattened_around, inner_obstacle, doomed) for inner in op.regions]
            if any(needs):
                is_needed = True
                if not op.has(TERMINATOR):
                    doomed.append(op)
    return is_needed


def _runs_elsewhere(op: Operation) -> bool:
    if op.definition is async_.EXECUTE or op.has(ISOLATED):
        return True
    if _can_flatten(op):
        return False
    from pyasyncopt.interfaces.order import Asynchronous  # Most programs never get here.

    return op.definition.interface(Asynchronous) is not None


def _can_flatten(op: Operation) -> bool:
    from pyasyncopt.dialects.scf import REDUCE  # A coroutine without control flow never gets here.
    from pyasyncopt.dialects.scf.lowering import can_lower

    return can_lower(op) or op.definition is REDUCE  # which goes with its loop
