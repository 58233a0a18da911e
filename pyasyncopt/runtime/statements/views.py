"""Ops that take another view of a buffer, or work out an index."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from math import prod
from typing import TYPE_CHECKING, Any

from pyasyncopt.hazards.reports import name_of
from pyasyncopt.interfaces import memory
from pyasyncopt.ir.attributes import DYNAMIC
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType, element_type
from pyasyncopt.runtime import lanes
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.code import Fault
from pyasyncopt.runtime.layouts import mismatch, static_layout
from pyasyncopt.runtime.memory import BORROWED, CONSTANT, View
from pyasyncopt.runtime.values import spell_sizes

if TYPE_CHECKING:
    from pyasyncopt.runtime.lanes.groups import Group


def views_and_formulas(assembler: Assembler, op: Operation) -> None:
    views, formulas = op.definition.interface(memory.Views), op.definition.interface(memory.Formulas)
    stated = [] if views is None else views.of(op)
    numbers = {} if formulas is None else dict(zip(op.results, formulas.of(op), strict=True))
    known = {result: number for result, number in numbers.items() if number is not None}
    if len(stated) + len(known) != len(op.results):
        raise Fault(f"cannot run '{op.name}': the interpreter does not know all of its results")
    for view in stated:
        _take_view(assembler, view)
    assembler.move(assembler.numbers(list(known.values())), assembler.registers(list(known)))


def _take_view(assembler: Assembler, stated: memory.View) -> None:
    source, result = assembler.register(stated.source), assembler.register(stated.result)
    if stated.layout is None:
        return assembler.compute(claims(stated.result, stated.source), [source], result, pure=True)
    if stated.window is None and not stated.is_whole:
        assembler.add(_expects_layout(stated.source), [source], [], pure=True)
    rank, (offset, sizes, strides) = len(stated.layout.sizes), stated.layout
    if stated.byte_shift is not None:
        element = element_type(stated.result.type)
        inputs = [source, *assembler.numbers([stated.byte_shift, *sizes])]
        forms = {"lanes": lambda group, view, shift, *sizes: group.retyped(view, element, sizes, shift)}
        return assembler.compute(partial(_retyped, stated.source, element), inputs, result, **forms)
    corner, spans = stated.window or ((), ())
    axes = [span.moves[0][0] for span in spans]
    numbers = [offset, *sizes, *strides, *corner, *[span.moves[0][1] for span in spans]]

    def take(view: Any, offset: Any, *numbers: Any) -> Any:
        """Also for lanes, where `view`, `offset` and the corner may differ from one to the next."""
        sizes, strides, window = numbers[:rank], numbers[rank : 2 * rank], None
        if stated.window is not None and all(sizes):
            window = _window(view, numbers[2 * rank : 2 * rank + len(corner)], axes, numbers[len(numbers) - rank :])
            if _all(window([0] * rank)) and _all(window([size - 1 for size in sizes])):
                window = None
        if isinstance(view, View) and isinstance(offset, int):
            taken: Any = View(view.buffer, offset, sizes, strides, window)
        elif window is None:
            taken = lanes.spread_view(view, offset, sizes, strides)
        else:
            raise lanes.Unfit
        return check_whole(taken, view, stated.source) if stated.is_whole else taken

    def in_lanes(group: Group, *values: Any) -> Any:
        return take(*values[:2], *map(lanes.uniform, values[2 : 2 + 2 * rank]), *values[2 + 2 * rank :])

    return assembler.compute(take, [source, *assembler.numbers(numbers)], result, lanes=in_lanes)


def _retyped(name: Value, element: Type, source: View, shift: int, *sizes: int) -> View:
    view = source.retyped(element, sizes, shift)
    end, room = shift + prod(sizes) * view.buffer.cell_size, prod(source.sizes) * source.buffer.cell_size
    if end > shift and (shift < 0 or end > room):
        raise Fault(f"invalid view: the bytes from {shift} to {end} are not all in {name_of(name)}, which has {room}")
    return view


def _all(truths: Any) -> bool:
    return truths if isinstance(truths, bool) else bool(truths.all())


def _window(
    source: View, corner: Sequence[Any], axes: list[int], steps: Sequence[Any]
) -> Callable[[Sequence[Any]], Any]:
    def is_inside(indices: Sequence[Any]) -> Any:
        moved, inside = list(corner), True
        for axis, step, index in zip(axes, steps, indices, strict=True):
            moved[axis] = moved[axis] + index * step
        for index, size in zip(moved, source.sizes, strict=True):
            inside = inside & (index >= 0) & (index < size)
        return inside if source.window is None else inside & source.window(moved)

    return is_inside


def _runs(view: View) -> list[tuple[int, int]]:
    """The stride and size of each axis, with those joined that continue each other."""
    runs: list[tuple[int, int]] = []
    axes = [(stride, size) for stride, size in zip(view.strides, view.sizes, strict=True) if size != 1]
    for stride, size in sorted(axes, key=lambda axis: abs(axis[0])):
        if runs and runs[-1][0] * runs[-1][1] == stride:
            runs[-1] = runs[-1][0], runs[-1][1] * size
        else:
            runs.append((stride, size))
    return runs


def check_whole(view: View, source: View, name: Value) -> View:
    count = prod(source.sizes)
    if prod(view.sizes) != count or (count and _runs(view) != _runs(source)):
        layout = spell_sizes(source.sizes) + f" with the strides {list(source.strides)}" * (prod(view.sizes) == count)
        wanted = f"a memref of size {spell_sizes(view.sizes)}"
        raise Fault(
            f"invalid view: {wanted} cannot have exactly the elements of {name_of(name)}, whose size is {layout}"
        )
    return view


def _expects_layout(memref: Value) -> Callable[[View], None]:
    """The caller's array may have other strides than its type says, which shows only in a view of its raw memory."""
    type = memref.type
    offset, strides = static_layout(type) if isinstance(type, MemRefType) else (DYNAMIC, ())

    def check(view: View) -> None:
        if view.buffer.kind in (BORROWED, CONSTANT) and (found := mismatch(view, view.sizes, offset, strides)):
            raise Fault(f"invalid view: the array behind {name_of(memref)} has {found}, unlike a '{type}'")

    return check


def claims(result: Value, source: Value | None = None) -> Callable[[View], View]:
    """A check of what the type of `result` says about a memref, and that of its `source` did not."""
    type = result.type
    if not isinstance(type, MemRefType):
        return lambda view: view
    offset, strides = static_layout(type)
    if source is not None and isinstance(source.type, MemRefType):
        known_offset, known = static_layout(source.type)
        offset = offset if known_offset == DYNAMIC else DYNAMIC
        is_as_dense = type.layout is None and source.type.layout is None
        strides = [
            new if old == DYNAMIC and not is_as_dense else DYNAMIC for new, old in zip(strides, known, strict=True)
        ]

    def check(view: View) -> View:
        if found := mismatch(view, type.shape, offset, strides):
            raise Fault(f"invalid view: a memref of {found} is not a '{type}'")
        return view

    return check
