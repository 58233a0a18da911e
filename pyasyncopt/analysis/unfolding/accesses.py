"""Finds the cells that an access touches."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from math import prod
from typing import Final

from pyasyncopt.analysis.program import ATOMIC
from pyasyncopt.analysis.unfolding.lanes import lanes_of
from pyasyncopt.analysis.unfolding.scalars import (
    Linear,
    Scalar,
    add,
    as_linear,
    assuming,
    likeness,
    unknown,
)
from pyasyncopt.analysis.unfolding.trace import Buffer, Cells, Mask, Place, Test, Touch, View
from pyasyncopt.analysis.unfolding.walker import Walker
from pyasyncopt.hazards.reports import READS, UPDATES, WRITES
from pyasyncopt.interfaces.memory import Access, Span
from pyasyncopt.interfaces.terms import Operator
from pyasyncopt.ir.declarations import READ, WRITE
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import element_type, is_memref

_VERBS: Final = {READ: READS, WRITE: WRITES, ATOMIC: UPDATES}
_MOST_LANES: Final = 256  # that are taken one by one

Axis = tuple[Scalar, Scalar]  # a step in elements, and a count


def touch_all(walker: Walker, place: Place, accesses: Sequence[Access]) -> int:
    """Gives the likeness of what is read."""
    read = 0
    walker.fuel -= len(accesses)
    for access in accesses:
        view = walker.view(access.memref) if access.at is None else walker.ranked(access.memref)
        is_compared = access.kind == WRITE and (place.thread is not None or bool(place.iterations))
        bits = hash((read, _stored(walker, place.op, access))) if is_compared else None
        for there, cells in _cells_of(walker, place, view, access):
            test = _test_of(walker, view.buffer, cells) if is_compared else None
            view.buffer.touches.append(Touch(there, _VERBS[access.kind], cells, bits, test))
            if access.kind & READ:
                read = hash((read, view.buffer, cells and likeness(cells.start), access.kind & WRITE and unknown()))
    if len(accesses) == 2 and all(access.at is None for access in accesses) and not place.op.regions:
        _match_shapes(walker, *[walker.view(access.memref).sizes or [] for access in accesses])
    return read


def _test_of(walker: Walker, buffer: Buffer, cells: Cells | None) -> Test | None:
    for fact in sorted(walker.guard, key=lambda fact: fact[0].terms[0][0].number):
        loads = [walker.loaded[operand] for operand in walker.compared.get(fact[0], ()) if operand in walker.loaded]
        if any(source is buffer and load.cells == cells for source, load in loads):
            return Test(fact, [load.place.op for _, load in loads])
    return None


def _match_shapes(walker: Walker, source: list[Scalar], target: list[Scalar]) -> None:
    """A copy needs both ends of one shape."""
    for one, other in zip(source, target, strict=True) if len(source) == len(target) else ():
        if isinstance(one, int) and isinstance(other, int):
            walker.trace.is_misused |= one != other
        elif isinstance(one, int):
            walker.wishes.exactly(other, one)
        elif isinstance(other, int):
            walker.wishes.exactly(one, other)


def _stored(walker: Walker, op: Operation, access: Access) -> tuple[int, ...]:
    """The likeness of the operands that may be what `op` stores."""
    element = element_type(access.memref.type)
    values = [value for value in op.operands if not is_memref(value.type) and element_type(value.type) is element]
    given = [value for value in values if value not in (access.at or ())] if len(values) > 1 else values
    inside = likeness_of_regions(walker, op) if op.regions else 0
    return (inside, *[likeness(walker.value(value)) for value in (given or values)[:1]])


def likeness_of_regions(walker: Walker, op: Operation) -> int:
    """Of what they compute. It follows from what they use, unless they ask where they are."""
    captured = walker.program.captures(op)
    if captured is None:
        return likeness(unknown())
    return hash(tuple([walker.likeness(value) for value in captured]))


def position(walker: Walker, view: View, indices: list[Scalar]) -> Scalar:
    """In the view's elements."""
    found = view.offset
    for index, size, stride in zip(indices, view.sizes or [], view.strides, strict=True):
        if size != 1 or isinstance(index, int):  # Along an axis of one element, an index in bounds is 0.
            found = add(found, walker.algebra.multiply(index, stride))
    return found


def check_bounds(walker: Walker, view: View, corner: list[Scalar], spans: Sequence[Span], counts: list[Scalar]) -> None:
    """Numbers that lead out of bounds are not worth trying."""
    if not walker.trial or 0 in counts:
        return
    far = corner.copy()
    for span, count in zip(spans, counts, strict=True):
        for axis, distance in span.moves:
            far[axis] = add(far[axis], walker.algebra.multiply(walker.number(distance), add(count, -1)))
    for index, size in zip(corner + far, 2 * (view.sizes or []), strict=True):
        if walker.algebra.is_less(index, 0) == 1 or walker.algebra.is_less(index, size) == 0:
            walker.trace.is_misused = True


def _cells_of(walker: Walker, place: Place, view: View, access: Access) -> list[tuple[Place, Cells | None]]:
    if access.at_most:
        walker.lose_sight(place.op, "it is not known which elements it touches")
        return []
    sizes = view.sizes or []
    if access.at is None and view.is_whole:
        is_empty = any(assuming(place.guard, walker.algebra.is_less(0, size)) is None for size in sizes)
        return [] if is_empty else [(place, None)]
    if access.at is None:
        return _block(walker, place, view, view.offset, list(zip(view.strides, sizes, strict=True)))
    corner = walker.numbers(access.at)
    start = position(walker, view, corner)
    if not access.spans and access.mask is None:
        check_bounds(walker, view, corner, [], [])
        return _block(walker, place, view, start, [])
    counts = [_count(walker, view, corner, span) for span in access.spans]
    mask = None if access.mask is None else walker.get(access.mask)
    if isinstance(mask, Mask) and len(mask.bounds) == len(counts):
        counts = [walker.binary(Operator.MINIMUM, *pair) for pair in zip(counts, mask.bounds, strict=True)]
        access = access._replace(mask=None)
    axes = [(_step(walker, view, span), count) for span, count in zip(access.spans, counts, strict=True)]
    if access.mask is None and access.offsets is None:
        check_bounds(walker, view, corner, access.spans, counts)
        return _block(walker, place, view, start, axes)
    return _lanes(walker, place, view, start, axes, access)


def _count(walker: Walker, view: View, corner: list[Scalar], span: Span) -> Scalar:
    count = walker.number(span.length)
    for axis, distance in span.moves if span.is_clipped else ():
        size = (view.sizes or [])[axis]
        walker.wishes.room(size)
        room = add(size, corner[axis], -1) if distance == 1 else unknown()
        count = walker.binary(Operator.MINIMUM, count, room)
    return count


def _step(walker: Walker, view: View, span: Span) -> Scalar:
    step = walker.number(span.flat)
    if step != 0 and not view.buffer.is_dense:
        return unknown()
    for axis, distance in span.moves:
        step = add(step, walker.algebra.multiply(walker.number(distance), view.strides[axis]))
    return step


def _block(
    walker: Walker, place: Place, view: View, start: Scalar, axes: list[Axis]
) -> list[tuple[Place, Cells | None]]:
    """Along an axis of unknown length, only the first element is certain, if there is one."""
    known = [(1, view.width)]
    for step, count in axes:
        guard = assuming(place.guard, walker.algebra.is_less(0, count))
        if guard is None:
            return []
        place = place._replace(guard=guard)
        if isinstance(count, int) and isinstance(step, int):
            known.append((step * view.width, count))
        elif count != 1:
            walker.wishes.size(count, step)
            walker.lose_sight_of_sizes(place.op, [count, step])
    constant, terms = as_linear(add(view.base, start, view.width))
    known += [(factor, symbol.extent) for symbol, factor in terms if symbol.extent]  # A counter is a further axis.
    rest = tuple([term for term in terms if not term[0].extent])
    if not all(symbol.is_free for symbol, _ in rest):
        walker.lose_sight(place.op, "which element it touches depends on data")
    return [(place, Cells(Linear(constant, rest) if rest else constant, known))]


def _lanes(
    walker: Walker, place: Place, view: View, start: Scalar, axes: list[Axis], access: Access
) -> list[tuple[Place, Cells | None]]:
    """Under a mask, or at offsets, whose lanes are known."""
    shape = [span.length for span in access.spans if isinstance(span.length, int)]
    lanes = prod(shape) if len(shape) == len(axes) else 0
    enabled, offsets = _known_lanes(walker, access.mask, lanes, 1), _known_lanes(walker, access.offsets, lanes, 0)
    if not enabled or not offsets or (access.offsets is not None and not view.buffer.is_dense):
        walker.lose_sight(place.op, "which elements it touches depends on data")
        return []
    found = []
    for lane, is_enabled, offset in zip(product(*map(range, shape)), enabled, offsets, strict=True):
        here = add(start, offset)
        for index, (step, count) in zip(lane, axes, strict=True):
            here, is_enabled = add(here, step, index), is_enabled and walker.algebra.is_less(index, count) == 1
        found += _block(walker, place, view, here, []) if is_enabled else []
    walker.fuel -= lanes
    return found


def _known_lanes(walker: Walker, vector: Value | None, lanes: int, default: int) -> list[int]:
    if lanes > _MOST_LANES:
        return []
    return [default] * lanes if vector is None else lanes_of(walker, vector, lanes)
