"""The casts that join converted and unconverted code, and how they cancel out."""

from __future__ import annotations

from typing import Final

from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.dialect import find_op
from pyasyncopt.ir.operation import Operation


def _builtin_cast() -> OpDef:
    definition = find_op("builtin.unrealized_conversion_cast")
    assert definition is not None
    return definition


CAST: Final = _builtin_cast()

_LONGEST_CHAIN: Final = 100  # in a graph region, casts can go round in a circle


def reconcile_inside(root: Operation) -> bool:
    """For all the casts there. Says whether there were any."""
    casts = [op for op in root.walk() if op.definition is CAST]
    reconcile(casts)
    return len(casts) > 0


def reconcile(casts: list[Operation]) -> None:
    """Bypasses each of `casts` that leads back to an earlier type, and erases those that nothing else uses."""
    used: list[Operation] = []
    for index in range(len(casts) - 1, -1, -1):
        cast = casts[index]
        if cast.is_used:
            _bypass(cast)
        if cast.is_used:
            used.append(cast)
        else:
            cast.discard()
    for cast in used:
        if not _has_user_other_than_casts(cast):
            _erase_all_but_live(used)
            return


def _bypass(cast: Operation) -> None:
    earlier: Operation | None = cast
    steps = 0
    while earlier is not None and steps < _LONGEST_CHAIN:
        if _starts_where_it_ends(earlier, cast):
            for index in range(cast.result_count):
                cast.result_at(index).replace_uses(earlier.operands[index])
            return
        earlier = _cast_before(earlier)
        steps += 1


def _starts_where_it_ends(first: Operation, last: Operation) -> bool:
    """Whether a chain of casts ends in the types that it starts from, and is no circle."""
    if len(first.operands) != last.result_count:
        return False
    for index, origin in enumerate(first.operands):
        if origin.type is not last.result_at(index).type or origin.op is last:
            return False
    return True


def _cast_before(cast: Operation) -> Operation | None:
    """The cast whose results are just the operands of this one."""
    earlier = cast.operands[0].defined_by(CAST) if cast.operands else None
    if earlier is None or earlier.result_count != len(cast.operands):
        return None
    return earlier if len(cast.operands) == 1 or earlier.results == cast.operands else None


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


def _has_user_other_than_casts(cast: Operation) -> bool:
    use = cast.result.first_use
    while use is not None and use.owner.definition is CAST:
        use = use.next
    return use is not None


def _has_user_outside(cast: Operation, casts: set[Operation]) -> bool:
    for index in range(cast.result_count):
        use = cast.result_at(index).first_use
        while use is not None:
            if use.owner not in casts:
                return True
            use = use.next
    return False
