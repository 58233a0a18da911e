"""Follows views of memrefs, and finds those that cannot be what their ops claim."""

from __future__ import annotations

from math import prod

from pyasyncopt.analysis.unfolding.accesses import check_bounds
from pyasyncopt.analysis.unfolding.scalars import Scalar, add, unknown
from pyasyncopt.analysis.unfolding.trace import View
from pyasyncopt.analysis.unfolding.walker import Walker
from pyasyncopt.hazards import reports
from pyasyncopt.interfaces import memory
from pyasyncopt.ir.attributes import DYNAMIC, StridedLayoutAttr
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.shaped import MemRefType

Runs = list[tuple[int, int]]  # steps and counts


def make_view(walker: Walker, op: Operation, stated: memory.View) -> View | None:
    """None if it cannot be followed."""
    source, layout = walker.ranked(stated.source), stated.layout
    if layout is None:
        return _cast(walker, op, source, stated)
    sizes, strides = walker.numbers(layout.sizes), walker.numbers(layout.strides)
    view = source._replace(offset=walker.number(layout.offset), sizes=sizes, strides=strides, is_whole=False)
    for size in sizes:
        if isinstance(size, int) and size < 0:
            return _invalid(walker, op, f"a memref cannot have the negative size {size}")
    if stated.byte_shift is not None:
        return _of_bytes(walker, op, source, view, stated)
    if stated.window is not None:
        corner, spans = stated.window
        check_bounds(walker, source, walker.numbers(corner), spans, sizes)
        is_whole = sizes == source.sizes and strides == source.strides and view.offset == source.offset
        return view._replace(is_whole=source.is_whole and is_whole)
    if stated.is_whole:
        return _rearranged(walker, op, source, view._replace(is_whole=source.is_whole))
    return view if source.buffer.is_dense else None


def _invalid(walker: Walker, op: Operation, reason: str) -> View | None:
    walker.report(op, reports.invalid_view(op, reason))
    return None


def _cast(walker: Walker, op: Operation, view: View, stated: memory.View) -> View | None:
    type = stated.result.type
    if not isinstance(type, MemRefType) or view.sizes is None:
        return view
    if len(view.sizes) != type.rank:
        return _invalid(walker, op, f"a memref of rank {len(view.sizes)} cannot be cast to {type}")
    claims = [(f"size {{}} in dimension {axis}", view.sizes[axis], size) for axis, size in enumerate(type.shape)]
    if view.buffer.is_dense and view.base == 0 and (type.layout is None or isinstance(type.layout, StridedLayoutAttr)):
        layout = type.layout
        strides = walker.row_major(view.sizes) if layout is None else list(layout.strides)
        claims.append(("offset {}", view.offset, 0 if layout is None else layout.offset))
        claims += [
            (f"stride {{}} in dimension {axis}", view.strides[axis], stride)
            for axis, stride in enumerate(strides)
            if isinstance(stride, int) and view.sizes[axis] not in (0, 1)
        ]
    for wording, actual, claimed in claims:
        if claimed != DYNAMIC:
            walker.wishes.exactly(actual, claimed)
        if isinstance(actual, int) and claimed not in (actual, DYNAMIC):
            return _invalid(walker, op, f"a memref with the {wording.format(actual)} cannot be cast to {type}")
    return view


def _of_bytes(walker: Walker, op: Operation, source: View, view: View, stated: memory.View) -> View | None:
    if not stated.width or stated.byte_shift is None or source.width != 1 or not source.buffer.is_dense:
        return None
    shift, runs, room = walker.number(stated.byte_shift), _runs(view), _runs(source)
    if runs is not None and room is not None and isinstance(shift, int):
        end = shift + _count(runs) * stated.width
        if _count(runs) and (shift < 0 or end > _count(room)):
            return _invalid(walker, op, f"bytes {shift} to {end} are not all within the {_count(room)} of its source")
    return view._replace(base=add(add(source.base, source.offset), shift), width=stated.width)


def _rearranged(walker: Walker, op: Operation, source: View, view: View) -> View | None:
    """The view claims to have exactly the elements of its source."""
    old, new = _runs(source), _runs(view)
    if old is None or new is None:
        walker.wishes.size(*[size for size in source.sizes or () if not source.is_whole])
        is_safe = source.is_whole or len(view.sizes or []) >= len(source.sizes or [])
        return view if is_safe else view._replace(strides=[unknown() for _ in view.strides])
    if _count(old) != _count(new):
        return _invalid(walker, op, f"the result has {_count(new)} elements, and its source {_count(old)}")
    if old == new or not _count(old):
        return view
    if source.buffer.is_dense:
        return _invalid(walker, op, f"sizes {source.sizes} with the strides {source.strides} are not contiguous")
    return None


def _runs(view: View) -> Runs | None:
    """Its axes, from the shortest step on, with those merged that continue each other."""
    axes: list[tuple[Scalar, Scalar]] = list(zip(view.strides, view.sizes or [], strict=True))
    known = [(step, count) for step, count in axes if isinstance(step, int) and isinstance(count, int)]
    if len(known) < len(axes) or view.sizes is None:
        return None
    runs: Runs = []
    for step, count in sorted(known):
        if runs and runs[-1][0] * runs[-1][1] == step:
            runs[-1] = runs[-1][0], runs[-1][1] * count
        elif count != 1:
            runs.append((step, count))
    return runs


def _count(runs: Runs) -> int:
    return prod(count for _, count in runs)
