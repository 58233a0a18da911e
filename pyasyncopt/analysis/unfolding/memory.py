"""Follows memrefs: which buffer each is a view of, and which of its cells an access touches."""

from __future__ import annotations

from functools import reduce

from pyasyncopt.analysis.unfolding.arithmetic import apply_map, mixed
from pyasyncopt.analysis.unfolding.scalars import Scalar, add, as_linear, assuming, unknown
from pyasyncopt.analysis.unfolding.trace import Cells, Touch, View
from pyasyncopt.analysis.unfolding.walker import Walker, handles
from pyasyncopt.dialects.common.reassociation import groups_of
from pyasyncopt.dialects.memref.layout import ranked_type
from pyasyncopt.hazards.reports import READS, UPDATES, WRITES
from pyasyncopt.ir.attributes import DYNAMIC, AffineMapAttr
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType, is_memref
from pyasyncopt.ir.types import FloatType, IntegerType, bit_width

# Accesses


def touch_element(walker: Walker, op: Operation, verb: str, memref: Value, indices: list[Scalar]) -> None:
    view = _ranked(walker, memref)
    cells = _cells(_position(walker, view, indices), [(1, view.width)])
    view.buffer.touches.append(Touch(walker.here(op), verb, cells))


def touch_all(walker: Walker, op: Operation, verb: str, memref: Value) -> None:
    """In part of a buffer, along an axis of unknown size, only the first element is certain, if there is one."""
    view = walker.view(memref)
    place, axes = walker.here(op), [(1, view.width)]
    for size, stride in zip(view.sizes or [], view.strides, strict=True):
        guard = assuming(place.guard, walker.algebra.is_less(0, size))
        if guard is None:
            return
        place = place if view.is_whole else place._replace(guard=guard)
        if isinstance(size, int) and isinstance(stride, int):
            axes.append((stride, size))
    view.buffer.touches.append(Touch(place, verb, None if view.is_whole else _cells(view.offset, axes)))


def _position(walker: Walker, view: View, indices: list[Scalar]) -> Scalar:
    position = view.offset
    for index, size, stride in zip(indices, view.sizes or [], view.strides, strict=True):
        if size != 1 or isinstance(index, int):  # Along an axis of one element, an index in bounds is 0.
            position = add(position, walker.algebra.multiply(index, stride))
    return position


def _cells(position: Scalar, axes: list[tuple[int, int]]) -> Cells:
    """Turns the loop counters in `position` into further axes."""
    for symbol, factor in as_linear(position).terms:
        if symbol.extent:
            axes.append((factor, symbol.extent))
    constant, terms = as_linear(position)
    rest = tuple([term for term in terms if not term[0].extent])
    return Cells(as_linear(constant)._replace(terms=rest) if rest else constant, axes)


@handles("memref.load", "memref.store", "memref.atomic_rmw", "memref.generic_atomic_rmw")
def _access(walker: Walker, op: Operation) -> None:
    verb = {"memref.load": READS, "memref.store": WRITES}.get(op.name, UPDATES)
    touch_element(walker, op, verb, op.value("memref"), walker.scalars(op.group("indices")))
    walker.skip(op)


@handles("affine.load", "affine.store", "affine.vector_load", "affine.vector_store")
def _affine_access(walker: Walker, op: Operation) -> None:
    memref, *operands = op.operands[0 if op.results else 1 :]
    touch_element(walker, op, READS if op.results else WRITES, memref, apply_map(walker, op, "map", operands))
    walker.skip(op)


@handles("memref.copy")
def _copy(walker: Walker, op: Operation) -> None:
    touch_all(walker, op, READS, op.operands[0])
    touch_all(walker, op, WRITES, op.operands[1])


@handles("linalg.fill")
def _fill(walker: Walker, op: Operation) -> None:
    for output in op.group("outputs"):
        if is_memref(output.type):
            touch_all(walker, op, WRITES, output)
    walker.skip(op)


# Buffers


@handles("memref.alloc", "memref.alloca")
def _alloc(walker: Walker, op: Operation) -> None:
    view = walker.new_view(op.result, walker.scalars(op.operands))
    walker.bind(op.results, [view])
    if op.name == "memref.alloca":
        walker.frame.stack.append(view.buffer)


@handles("memref.dealloc", "memref.realloc")
def _dealloc(walker: Walker, op: Operation) -> None:
    walker.free(walker.view(op.operands[0]).buffer, op)
    walker.bind(op.results, [walker.new_view(result, walker.scalars(op.operands[1:])) for result in op.results])


def free_stack(walker: Walker, op: Operation, keep: int = 0) -> None:
    """Ends the life of what `memref.alloca` has made in this frame, but for the first `keep`."""
    while len(walker.frame.stack) > keep:
        walker.free(walker.frame.stack.pop(), op)


@handles("memref.get_global")
def _get_global(walker: Walker, op: Operation) -> None:
    symbol = walker.program.symbol(op, "name") or op
    space = str(ranked_type(op.result).memory_space)
    views = walker.shared if walker.ids and space.startswith(("3 ", "#gpu.address_space<workgroup")) else walker.globals
    if symbol not in views:
        views[symbol] = walker.new_view(op.result, name=str(op.attributes["name"]))
    walker.bind(op.results, [views[symbol]])


# Views


def _ranked(walker: Walker, memref: Value) -> View:
    """The view, with the rank that its type claims."""
    view, rank = walker.view(memref), ranked_type(memref).rank
    if view.sizes is None or len(view.sizes) != rank:
        unknowns: list[Scalar] = [unknown() for _ in range(2 * rank)]
        view = view._replace(sizes=unknowns[:rank], strides=unknowns[rank:])
        walker.bind([memref], [view])
    return view


def _reshape(walker: Walker, op: Operation, view: View, sizes: list[Scalar], strides: list[Scalar]) -> None:
    walker.bind(op.results, [view._replace(sizes=sizes, strides=strides)])


@handles("memref.cast", "memref.memory_space_cast", "memref.assume_alignment", "memref.distinct_objects")
def _same_view(walker: Walker, op: Operation) -> None:
    walker.bind(op.results, walker.get_all(op.operands))


def _slice(walker: Walker, op: Operation) -> list[list[Scalar]]:
    return [mixed(walker, op, name, f"static_{name}") for name in ("offsets", "sizes", "strides")]


@handles("memref.subview")
def _subview(walker: Walker, op: Operation) -> None:
    view, (offsets, sizes, steps) = _ranked(walker, op.operands[0]), _slice(walker, op)
    static, shape = op.integers("static_sizes"), list(ranked_type(op.result).shape)
    kept: list[int] = []
    for axis in reversed(range(len(static))):
        if shape and static[axis] == shape[-1]:
            kept.insert(0, axis)
            shape.pop()
    is_whole = view.is_whole and sizes == view.sizes and all(step == 1 for step in steps)
    strides = [walker.algebra.multiply(view.strides[axis], steps[axis]) for axis in kept]
    moved = view._replace(offset=_position(walker, view, offsets), is_whole=is_whole)
    _reshape(walker, op, moved, [sizes[axis] for axis in kept], strides)


@handles("memref.reinterpret_cast")
def _reinterpret_cast(walker: Walker, op: Operation) -> None:
    view, (offsets, sizes, strides) = walker.view(op.operands[0]), _slice(walker, op)
    if view.buffer.is_dense and view.width == 1:
        _reshape(walker, op, view._replace(offset=offsets[0], is_whole=False), sizes, strides)
    else:
        walker.skip(op)


@handles("memref.extract_strided_metadata")
def _extract_strided_metadata(walker: Walker, op: Operation) -> None:
    view = _ranked(walker, op.operands[0])
    if view.buffer.is_dense and view.width == 1:
        base = View(view.buffer, 0, [], [], 1, False)
        walker.bind(op.results, [base, view.offset, *(view.sizes or []), *view.strides])
    else:
        walker.skip(op)


@handles("memref.view")
def _view(walker: Walker, op: Operation) -> None:
    view, type = _ranked(walker, op.operands[0]), ranked_type(op.result)
    if not isinstance(type.element, (IntegerType, FloatType)) or bit_width(type.element) not in (8, 16, 32, 64):
        return walker.skip(op)
    shift, *dynamic = walker.scalars(op.operands[1:])
    sizes, width = [dynamic.pop(0) if size == DYNAMIC else size for size in type.shape], bit_width(type.element) // 8
    moved = view._replace(offset=_position(walker, view, [shift]), width=width, is_whole=False)
    return _reshape(walker, op, moved, sizes, walker.row_major(sizes, width))


@handles("memref.transpose")
def _transpose(walker: Walker, op: Operation) -> None:
    view = _ranked(walker, op.operands[0])
    axes = [result.value for result in op.attribute("permutation", AffineMapAttr).value.results]
    _reshape(walker, op, view, [(view.sizes or [])[axis] for axis in axes], [view.strides[axis] for axis in axes])


@handles("memref.collapse_shape")
def _collapse_shape(walker: Walker, op: Operation) -> None:
    view = _ranked(walker, op.operands[0])
    old, sizes, strides = view.sizes or [], [], []
    for group in groups_of(op):
        axes = [axis for axis in group if old[axis] != 1] or group[-1:]
        sizes.append(reduce(walker.algebra.multiply, [old[axis] for axis in axes]))
        inner = [view.strides[axis] for axis in axes]
        # The type may claim a contiguity that the numbering of cells from outside does not show.
        strides.append(inner[-1] if inner == walker.row_major([old[axis] for axis in axes], inner[-1]) else unknown())
    _reshape(walker, op, view, sizes, strides)


@handles("memref.expand_shape")
def _expand_shape(walker: Walker, op: Operation) -> None:
    view, sizes = _ranked(walker, op.operands[0]), mixed(walker, op, "output_shape", "static_output_shape")
    strides = [
        stride
        for axis, group in enumerate(groups_of(op))
        for stride in walker.row_major([sizes[member] for member in group], view.strides[axis])
    ]
    _reshape(walker, op, view, sizes, strides or walker.row_major(sizes))


@handles("memref.reshape")
def _reshape_by_memory(walker: Walker, op: Operation) -> None:
    view, type = walker.view(op.operands[0]), op.result.type
    touch_all(walker, op, READS, op.operands[1])
    if not isinstance(type, MemRefType) or not view.buffer.is_dense:
        return walker.skip(op)
    sizes: list[Scalar] = [unknown() if size == DYNAMIC else size for size in type.shape]
    return _reshape(walker, op, view, sizes, walker.row_major(sizes, view.width))


@handles("memref.dim")
def _dim(walker: Walker, op: Operation) -> None:
    sizes, axis = walker.view(op.operands[0]).sizes or [], walker.scalar(op.operands[1])
    walker.bind(op.results, [sizes[axis] if isinstance(axis, int) and 0 <= axis < len(sizes) else None])
