"""The casts that join converted and unconverted code, and how they cancel out."""

from __future__ import annotations

from typing import Final

from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.dialect import find_op
from pyasyncopt.ir.operation import Operation, Value


def _builtin_cast() -> OpDef:
    definition = find_op("builtin.unrealized_conversion_cast")
    assert definition is not None
    return definition


CAST: Final = _builtin_cast()

_LONGEST_CHAIN: Final = 100  # in a graph region, casts can go round in a circle


def discard(op: Operation) -> None:
    op.discard()


def reconcile_inside(root: Operation) -> bool:
    """For all the casts there. Says whether there were any."""
    casts = [op for op in root.walk() if op.definition is CAST]
    reconcile(casts)
    return len(casts) > 0


def reconcile(casts: list[Operation]) -> None:
    """Bypasses each of `casts` that leads back to an earlier type, and erases those that nothing else uses."""
    for index in range(len(casts) - 1, -1, -1):
        cast = casts[index]
        if cast.is_used:
            _bypass(cast)
    used: list[Operation] = []
    for index in range(len(casts) - 1, -1, -1):
        if casts[index].is_used:
            used.append(casts[index])
        else:
            discard(casts[index])
    if used:
        _erase_all_but_live(used)


def _bypass(cast: Operation) -> None:
    earlier: Operation | None = cast
    steps = 0
    while earlier is not None and steps < _LONGEST_CHAIN:
        if _have_same_types(earlier.operands, cast.results):
            origins = earlier.operands.copy()
            if not any(origin.op is cast for origin in origins):
                for result in cast.results:
                    result.replace_uses(origins[result.index])
            return
        earlier = _cast_before(earlier)
        steps += 1


def _have_same_types(first: list[Value], second: list[Value]) -> bool:
    if len(first) != len(second):
        return False
    for index in range(len(first)):  # noqa: SIM110 - a generator would be slow here
        if first[index].type is not second[index].type:
            return False
    return True


def _cast_before(cast: Operation) -> Operation | None:
    """The cast whose results are just the operands of this one."""
    earlier = cast.operands[0].defined_by(CAST) if cast.operands else None
    return earlier if earlier is not None and earlier.results == cast.operands else None


def _erase_all_but_live(casts: list[Operation]) -> None:
    dead = set(casts)
    live = [cast for cast in casts if _has_user_outside(cast, dead)]
    while live:
        cast = live.pop()
        if cast in dead:
            dead.remove(cast)
            for operand in cast.operands:
                if operand.op is not None and operand.op in dead:
                    live.append(operand.op)
    for cast in casts:
        if cast in dead:
            cast.erase()


def _has_user_outside(cast: Operation, casts: set[Operation]) -> bool:
    for result in cast.results:
        use = result.first_use
        while use is not None:
            if use.owner not in casts:
                return True
            use = use.next
    return False
