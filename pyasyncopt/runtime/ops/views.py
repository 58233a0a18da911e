"""The `memref` ops that take another view of a buffer, or ask about one."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Any

from pyasyncopt.dialects.common.reassociation import groups_of
from pyasyncopt.dialects.memref.layout import ranked_type
from pyasyncopt.dialects.memref.slices import dropped_dims
from pyasyncopt.hazards.reports import READS
from pyasyncopt.ir.attributes import DYNAMIC, AffineMapAttr
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.shaped import MemRefType
from pyasyncopt.runtime.assembler import Assembler, prepares
from pyasyncopt.runtime.code import Fault
from pyasyncopt.runtime.memory import Encoding, View, address_of, fill_in, row_major_strides, spell_sizes
from pyasyncopt.runtime.races import Site


@prepares("memref.memory_space_cast", "memref.assume_alignment", "memref.distinct_objects")
def _same_view(assembler: Assembler, op: Operation) -> None:
    assembler.assign(op.operands, op.results)


@prepares("memref.cast")
def _cast(assembler: Assembler, op: Operation) -> None:
    assembler.evaluate(lambda view: _as_result(op, view))


def _as_result(op: Operation, view: View) -> View:
    """Checks what the type of the result claims of sizes that were not known before the run."""
    type = op.result.type
    if isinstance(type, MemRefType) and (
        type.rank != len(view.sizes) or any(size not in (DYNAMIC, view.sizes[at]) for at, size in enumerate(type.shape))
    ):
        raise Fault(f"a memref of rank {len(view.sizes)} and size {spell_sizes(view.sizes)} is not a '{type}'")
    return view


def _slice_of(op: Operation) -> tuple[list[int], int, int]:
    """The static offsets, sizes and strides in one list, which the dynamic operands fill in, and where each ends."""
    offsets, sizes, strides = [op.integers(f"static_{name}") for name in ("offsets", "sizes", "strides")]
    return offsets + sizes + strides, len(offsets), len(offsets) + len(sizes)


@prepares("memref.subview")
def _subview(assembler: Assembler, op: Operation) -> None:
    static, rank, _ = _slice_of(op)
    kept = sorted(set(range(rank)) - dropped_dims(op))

    def subview(view: View, *dynamic: int) -> View:
        entries, strides = fill_in(static, dynamic), view.strides
        offset = view.offset + sum([entries[axis] * strides[axis] for axis in range(rank)])
        sizes = [entries[rank + axis] for axis in kept]
        result = view.reshaped(offset, sizes, [entries[2 * rank + axis] * strides[axis] for axis in kept])

        def is_stray(indices: Sequence[int]) -> bool:
            moved = dict(zip(kept, indices, strict=True))
            source = [entries[axis] + moved.get(axis, 0) * entries[2 * rank + axis] for axis in range(rank)]
            is_inside = all(0 <= index < size for index, size in zip(source, view.sizes, strict=True))
            return not is_inside or (view.is_stray is not None and view.is_stray(source))

        if all(sizes) and (is_stray([0] * len(sizes)) or is_stray([size - 1 for size in sizes])):
            result.mark_strays(is_stray)
        return result

    assembler.evaluate(subview)


@prepares("memref.reinterpret_cast")
def _reinterpret_cast(assembler: Assembler, op: Operation) -> None:
    static, sizes_start, sizes_end = _slice_of(op)

    def reinterpret(view: View, *dynamic: int) -> View:
        entries = fill_in(static, dynamic)
        return view.reshaped(entries[0], entries[sizes_start:sizes_end], entries[sizes_end:])

    assembler.evaluate(reinterpret)


@prepares("memref.view")
def _view(assembler: Assembler, op: Operation) -> None:
    type = ranked_type(op.result)

    def over_bytes(view: View, shift: int, *dynamic: int) -> View:
        sizes = fill_in(type.shape, dynamic)
        start = shift + view.offset + (0 if view.encoding is None else view.encoding.start)
        return View(view.buffer, 0, sizes, row_major_strides(sizes), Encoding(type.element, start))

    assembler.evaluate(over_bytes)


@prepares("memref.transpose")
def _transpose(assembler: Assembler, op: Operation) -> None:
    axes = [result.value for result in op.attribute("permutation", AffineMapAttr).value.results]
    assembler.evaluate(
        lambda view: view.reshaped(view.offset, [view.sizes[at] for at in axes], [view.strides[at] for at in axes])
    )


@prepares("memref.collapse_shape")
def _collapse_shape(assembler: Assembler, op: Operation) -> None:
    groups = groups_of(op)

    def collapse(view: View) -> View:
        sizes = [prod([view.sizes[axis] for axis in group]) for group in groups]
        innermost = [max([axis for axis in group if view.sizes[axis] != 1], default=group[-1]) for group in groups]
        return view.reshaped(view.offset, sizes, [view.strides[axis] for axis in innermost])

    assembler.evaluate(collapse)


@prepares("memref.expand_shape")
def _expand_shape(assembler: Assembler, op: Operation) -> None:
    groups, static = groups_of(op), op.integers("static_output_shape")

    def expand(view: View, *dynamic: int) -> View:
        sizes = fill_in(static, dynamic)
        if tuple([prod([sizes[member] for member in group]) for group in groups]) != view.sizes:
            raise Fault(f"a memref of size {spell_sizes(view.sizes)} cannot be expanded to {spell_sizes(sizes)}")
        strides = [
            view.strides[axis] * stride
            for axis, group in enumerate(groups)
            for stride in row_major_strides([sizes[member] for member in group])
        ]
        return view.reshaped(view.offset, sizes, strides or [1] * len(sizes))

    assembler.evaluate(expand)


@prepares("memref.reshape")
def _reshape(assembler: Assembler, op: Operation) -> None:
    site = Site(assembler.machine, op, READS)

    def reshape(view: View, shape: View) -> View:
        sizes = shape.read(shape.positions(), site)
        return _as_result(op, view.reshaped(view.offset, sizes, row_major_strides(sizes)))

    assembler.evaluate(reshape)


@prepares("memref.dim")
def _dim(assembler: Assembler, op: Operation) -> None:
    def size(view: View, axis: int) -> int:
        if not 0 <= axis < len(view.sizes):
            raise Fault(f"out-of-bounds access: dimension {axis} is out of bounds for the rank {len(view.sizes)}")
        return view.sizes[axis]

    assembler.evaluate(size)


@prepares("memref.rank")
def _rank(assembler: Assembler, op: Operation) -> None:
    assembler.evaluate(lambda view: len(view.sizes))


@prepares("memref.extract_strided_metadata")
def _extract_strided_metadata(assembler: Assembler, op: Operation) -> None:
    def metadata(view: View) -> Any:
        return view.reshaped(0, (), ()), view.offset, *view.sizes, *view.strides

    assembler.evaluate(metadata)


@prepares("memref.extract_aligned_pointer_as_index")
def _extract_pointer(assembler: Assembler, op: Operation) -> None:
    machine = assembler.machine
    assembler.evaluate(lambda view: address_of(machine, view))
