"""Where the elements of a memref lie: its strides and offset, in elements, with `DYNAMIC` for the unknown."""

from __future__ import annotations

from pyasyncopt.dialects.common.extents import times
from pyasyncopt.ir.affine import AffineMap
from pyasyncopt.ir.affine_expr import ADD, CONSTANT, DIM, MUL, SYMBOL, AffineExpr
from pyasyncopt.ir.attributes import DYNAMIC, AffineMapAttr, StridedLayoutAttr
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Value
from pyasyncopt.ir.shaped import MemRefType, UnrankedMemRefType


def ranked_type(value: Value) -> MemRefType:
    """The type of a value that is known to be a ranked memref."""
    type = value.type
    assert isinstance(type, MemRefType)
    return type


def memref_type(value: Value) -> MemRefType | UnrankedMemRefType:
    """The type of a value that is known to be a memref."""
    type = value.type
    assert isinstance(type, (MemRefType, UnrankedMemRefType))
    return type


def strides_and_offset(type: MemRefType) -> tuple[list[int], int] | None:
    """None if the layout is not a sum of one multiple of each index, and an offset."""
    layout = type.layout
    if layout is None:
        return _row_major_strides(type.shape), 0
    if isinstance(layout, StridedLayoutAttr):
        return list(layout.strides), layout.offset
    terms = _terms(layout_map(type))
    if terms is None:
        return None
    values = [term.value if term.kind == CONSTANT else DYNAMIC for term in terms]
    return values[:-1], values[-1]


def strides_of(type: MemRefType) -> tuple[list[int], int]:
    """`strides_and_offset`, for a type that is known to be strided."""
    found = strides_and_offset(type)
    assert found is not None
    return found


def is_strided(type: Type) -> bool:
    return isinstance(type, MemRefType) and strides_and_offset(type) is not None


def has_identity_layout(type: MemRefType) -> bool:
    """`strided<[1]>` counts too, as its map is `(d0) -> (d0)`."""
    layout = type.layout
    return layout is None or (isinstance(layout, StridedLayoutAttr) and layout.strides == (1,) and layout.offset == 0)


def with_strides(
    like: MemRefType | UnrankedMemRefType, shape: list[int], strides: list[int], offset: int
) -> MemRefType:
    """A memref of the element type and memory space of `like`."""
    return MemRefType.get(shape, like.element, StridedLayoutAttr.get(offset, strides), like.memory_space)


def with_shape(type: MemRefType, shape: list[int]) -> MemRefType:
    return MemRefType.get(shape, type.element, type.layout, type.memory_space)


def layout_map(type: MemRefType) -> AffineMap:
    """A dynamic offset is the first symbol of the map, and dynamic strides are the next."""
    layout = type.layout
    if isinstance(layout, AffineMapAttr):
        return layout.value
    if not isinstance(layout, StridedLayoutAttr):
        return AffineMap.identity(type.rank)
    extents = [layout.offset, *layout.strides]
    offset, *strides = _as_expressions(extents)
    for dim, stride in enumerate(strides):
        offset += AffineExpr.dim(dim) * stride
    return AffineMap.get(type.rank, extents.count(DYNAMIC), (offset,))


def with_canonical_layout(type: MemRefType) -> MemRefType:
    """One spelling for all the ways to write a strided layout: none if it is row-major, or else an affine map."""
    map = layout_map(type)
    terms = None if map.is_identity else _terms(map)
    if terms is None:
        return type
    row_major = _as_expressions(_row_major_strides(type.shape)[::-1])[::-1]
    if terms == [*row_major, AffineExpr.constant(0)]:
        return _with_map(type, AffineMap.identity(type.rank))
    addends = [AffineExpr.dim(dim) * terms[dim] for dim in range(type.rank)]
    # MLIR's order: among products with symbols, the lone symbol `sN` follows the term of `dN`.
    has_products = any(term.kind != CONSTANT for term in terms[:-1])
    addends.insert(terms[-1].value + 1 if has_products and terms[-1].kind == SYMBOL else type.rank, terms[-1])
    return _with_map(type, AffineMap.get(type.rank, map.symbol_count, (sum(addends, AffineExpr.constant(0)),)))


def transposed_type(source: MemRefType, permutation: AffineMap) -> MemRefType:
    strides, offset = strides_of(source)
    dims = [result.value for result in permutation.results]
    return with_strides(source, [source.shape[dim] for dim in dims], [strides[dim] for dim in dims], offset)


def _with_map(type: MemRefType, map: AffineMap) -> MemRefType:
    return MemRefType.get(list(type.shape), type.element, AffineMapAttr.get(map), type.memory_space)


def _row_major_strides(shape: tuple[int, ...]) -> list[int]:
    """As in MLIR, the strides outside an empty dimension are unknown."""
    strides: list[int] = []
    stride = 1
    for size in reversed(shape):
        strides.append(stride)
        stride = times(stride, size or DYNAMIC)
    return strides[::-1]


def _as_expressions(extents: list[int]) -> list[AffineExpr]:
    """Each dynamic extent becomes the next symbol."""
    expressions: list[AffineExpr] = []
    symbols = 0
    for extent in extents:
        expressions.append(AffineExpr.symbol(symbols) if extent == DYNAMIC else AffineExpr.constant(extent))
        symbols += extent == DYNAMIC
    return expressions


def _terms(map: AffineMap) -> list[AffineExpr] | None:
    """The factor of each dimension in the map's one result, and then what is left."""
    if len(map.results) != 1:
        return None
    terms = _terms_as_written(map.results[0], map.dim_count)
    if terms is not None:
        return terms
    # Divisions may cancel out. Few layouts have any, so the simplifier is loaded only here.
    from pyasyncopt.dialects.affine.rewrites.flattening import MAX_SIZE, simplified

    return _terms_as_written(simplified(map.results[0]), map.dim_count) if map.results[0].size <= MAX_SIZE else None


def _terms_as_written(address: AffineExpr, dim_count: int) -> list[AffineExpr] | None:
    terms = [AffineExpr.constant(0)] * (dim_count + 1)
    pending = [(address, AffineExpr.constant(1))]
    while pending:
        expression, factor = pending.pop()
        if expression.kind == DIM:
            terms[expression.value] += factor
        elif not expression.operands:
            terms[-1] += expression * factor
        elif expression.kind == ADD:
            pending += [(expression.rhs, factor), (expression.lhs, factor)]
        elif expression.kind != MUL:
            return None
        elif expression.lhs.is_symbolic:
            pending.append((expression.rhs, factor * expression.lhs))
        else:
            pending.append((expression.lhs, factor * expression.rhs))
    return terms
