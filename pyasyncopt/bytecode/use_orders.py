"""The order of a value's uses, which some rewrites follow.

A file lists it where it is not the plain one: the last use in the text first. Entry `k` of a list is the place of the
use that is `k`-th in the plain order.
"""

from __future__ import annotations

from pyasyncopt.bytecode.wire import BytecodeError, Cursor, Emitter
from pyasyncopt.ir.operation import Operation, Use, Value

Positions = dict[Operation, int]
Order = tuple[list[int], bool]  # the numbers as written, and whether they are pairs of a place and a `k`


def positions_in(top: Operation) -> Positions:
    return {op: position for position, op in enumerate(top.walk())}


def _plain_order(uses: list[Use], positions: Positions) -> list[int]:
    ranks = [(positions[use.owner], use.index) for use in uses]
    return sorted(range(len(uses)), key=ranks.__getitem__, reverse=True)


def unusual_orders(values: list[Value], positions: Positions) -> list[tuple[int, list[int]]]:
    found: list[tuple[int, list[int]]] = []
    for value in values:
        if value.is_used and not value.has_one_use:
            order = _plain_order(value.uses(), positions)
            if order != sorted(order):
                found.append((value.index, order))
    return found


def write_orders(out: Emitter, orders: list[tuple[int, list[int]]], value_count: int) -> None:
    if value_count > 1:
        out.number(len(orders))
    for index, order in orders:
        if value_count > 1:
            out.number(index)
        out.flagged(len(order), False)
        for place in order:
            out.number(place)


def read_orders(cursor: Cursor, values: list[Value], orders: dict[Value, Order | None]) -> None:
    if not values:
        raise BytecodeError("an order of uses is given for no value")
    for _ in range(cursor.count() if len(values) > 1 else 1):
        value = values[cursor.index(len(values), "value") if len(values) > 1 else 0]
        count, is_paired = cursor.flagged()
        orders[value] = ([cursor.number() for _ in range(count)], is_paired)


def restore_order(value: Value, order: Order | None, positions: Positions) -> None:
    uses = value.uses()
    places = plain = list(range(len(uses)))
    if order is not None:
        numbers, is_paired = order
        moved = dict(zip(numbers[1::2], numbers[::2], strict=False))
        places = [moved.get(k, k) for k in plain] if is_paired else numbers
        if sorted(places) != plain:
            raise BytecodeError("an order of uses does not match the uses of its value")
    for _, index in sorted(zip(places, _plain_order(uses, positions), strict=True), reverse=True):
        uses[index].owner.set_operand(uses[index].index, value)  # which moves the use to the front
