"""Folds and patterns of `linearize_index` and `delinearize_index`."""

from __future__ import annotations

import math

from pyasyncopt.dialects import arith
from pyasyncopt.dialects.affine.arithmetic import APPLY, DELINEARIZE_INDEX, LINEARIZE_INDEX
from pyasyncopt.dialects.affine.rewrites.bound_maps import may_feed_itself
from pyasyncopt.dialects.common.mixed_indices import Mixed, constant_folded, mixed_values, set_mixed_values, split_mixed
from pyasyncopt.ir.affine import AffineMap
from pyasyncopt.ir.affine_expr import CONSTANT, AffineExpr
from pyasyncopt.ir.attributes import FALSE, AffineMapAttr, IntegerAttr
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.dominance import Dominance
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.types import INDEX
from pyasyncopt.rewrite.rewriter import Rewriter


def _basis(op: Operation) -> list[Mixed]:
    return mixed_values(op, "dynamic_basis", "static_basis")


def _indices(op: Operation) -> list[Value]:
    return op.group("multi_index")


def _sizes(op: Operation) -> list[Mixed | None]:
    """One for each index; None if the outermost has none."""
    basis = _basis(op)
    return [*basis] if len(basis) == len(_indices(op)) else [None, *basis]


def _inner_sizes(op: Operation) -> list[int] | None:
    """Those of all indices but the outermost, if the basis is static."""
    return None if op.group("dynamic_basis") else [size for size in _sizes(op)[1:] if isinstance(size, int)]


def _producer(op: Operation, operand: Value, definition: OpDef) -> Operation | None:
    source = operand.defined_by(definition)
    return None if source is None or may_feed_itself(op) or may_feed_itself(source) else source


def _make_basis_static(op: Operation) -> bool:
    """A size that is not positive stays an operand of `delinearize_index`, which may have no such static one."""
    basis = _basis(op)
    for position, size in enumerate(map(constant_folded, basis)):
        if isinstance(size, int) and (size > 0 or op.definition is LINEARIZE_INDEX):
            basis[position] = size
    if basis == _basis(op):
        return False
    set_mixed_values(op, "dynamic_basis", "static_basis", basis)
    return True


def _linearize(rewriter: Rewriter, like: Operation, indices: list[Value], sizes: list[Mixed | None]) -> Value:
    if not indices:
        return arith.constant_index(rewriter, 0)
    dynamic, static = split_mixed([size for size in sizes if size is not None])
    properties = {"static_basis": static, "disjoint": like.attributes["disjoint"]}
    return rewriter.create(LINEARIZE_INDEX, [indices, dynamic], [INDEX], properties).result


def _delinearize(rewriter: Rewriter, index: Value, sizes: list[Mixed | None]) -> list[Value]:
    if not sizes:
        return []
    dynamic, static = split_mixed([size for size in sizes if size is not None])
    return rewriter.create(DELINEARIZE_INDEX, [index, dynamic], [INDEX] * len(sizes), {"static_basis": static}).results


@DELINEARIZE_INDEX.folder
def _fold_delinearize(op: Operation, constants: list[Attribute | None]) -> Operation | Value | list[Attribute] | None:
    if _make_basis_static(op):
        return op
    if len(op.results) == 1:
        return op.operands[0]
    rest, sizes = op.operands[0].constant_int, _inner_sizes(op)
    if rest is None or sizes is None or not op.results:
        return None
    indices: list[int] = []
    for size in reversed(sizes):
        rest, index = divmod(rest, size)
        indices.append(index)
    return [IntegerAttr.get(INDEX, index) for index in [rest, *reversed(indices)]]


@LINEARIZE_INDEX.folder
def _fold_linearize(op: Operation, constants: list[Attribute | None]) -> Operation | Value | Attribute | None:
    if _make_basis_static(op):
        return op
    indices, sizes = _indices(op), _inner_sizes(op)
    if len(indices) == 1:
        return indices[0]
    if sizes is None:
        return None
    total = 0
    for index, size in zip(indices, [0, *sizes], strict=False):
        if index.constant_int is None:
            return None
        total = total * size + index.constant_int
    return IntegerAttr.get(INDEX, total)


@DELINEARIZE_INDEX.canonicalization
def cancel_matching_tail(op: Operation, rewriter: Rewriter) -> bool:
    """The innermost indices of a disjoint linearization come back unchanged where the sizes agree."""
    source = _producer(op, op.operands[0], LINEARIZE_INDEX)
    if source is None or source.attributes["disjoint"] is FALSE:
        return False
    given, wanted, count = _sizes(source), _sizes(op), 0
    while count < min(len(given), len(wanted)) and given[~count] is not None and given[~count] == wanted[~count]:
        count += 1
    if count == len(wanted) < len(given):
        count -= 1  # the outermost result is not cut to its size, so it holds the other indices too
    if count <= 0:
        return False
    indices = _indices(source)
    outer = _linearize(rewriter, source, indices[:-count], given[:-count])
    rewriter.replace(op, _delinearize(rewriter, outer, wanted[:-count]) + indices[-count:])
    return True


@DELINEARIZE_INDEX.canonicalization
def drop_unit_results(op: Operation, rewriter: Rewriter) -> bool:
    sizes = _sizes(op)
    if 1 not in sizes:
        return False
    zero = arith.constant_index(rewriter, 0)
    rest = iter(_delinearize(rewriter, op.operands[0], [size for size in sizes if size != 1]))
    rewriter.replace(op, [zero if size == 1 else next(rest) for size in sizes])
    return True


@DELINEARIZE_INDEX.canonicalization
def split_last_index(op: Operation, rewriter: Rewriter) -> bool:
    """The innermost results come from the last index of a disjoint linearization, if their sizes multiply to its."""
    source = _producer(op, op.operands[0], LINEARIZE_INDEX)
    if source is None or source.attributes["disjoint"] is FALSE or not _basis(source):
        return False
    given, wanted, product = _sizes(source), _sizes(op), 1
    for count, size in enumerate(reversed(wanted), 1):
        if not isinstance(size, int):
            break
        product *= size
        if product == given[-1] and count > 1 and (count < len(wanted) or len(given) == 1):
            *outer, last = _indices(source)
            head = _delinearize(rewriter, _linearize(rewriter, source, outer, given[:-1]), wanted[:-count])
            rewriter.replace(op, head + _delinearize(rewriter, last, wanted[-count:]))
            return True
    return False


@LINEARIZE_INDEX.canonicalization
def merge_delinearized_run(op: Operation, rewriter: Rewriter) -> bool:
    """Neighbouring results of a delinearization that are put together again need not be taken apart."""
    indices, sizes = _indices(op), _sizes(op)
    for start, index in enumerate(indices):
        source = _producer(op, index, DELINEARIZE_INDEX)
        end = start if source is None else _end_of_run(op, start, source)
        if source is None or end - start < 2:
            continue
        rewriter.stand_at(source)
        size = _product(rewriter, sizes[start:end])
        merged, results = source.operands[0], None
        if end - start < len(source.results):
            first, last, parts = index.index, index.index + end - start, _sizes(source)
            coarse = _delinearize(rewriter, merged, [*parts[:first], size, *parts[last:]])
            merged = coarse[first]
            results = coarse[:first] + _delinearize(rewriter, merged, sizes[start:end]) + coarse[first + 1 :]
        rewriter.stand_at(op)
        indices[start:end], sizes[start:end] = [merged], [size]
        rewriter.replace(op, [_linearize(rewriter, op, indices, sizes)])
        if results is not None:
            rewriter.replace(source, results)
        return True
    return False


def _end_of_run(op: Operation, start: int, source: Operation) -> int:
    """Where the indices of `op` from `start` on stop being successive results of `source`, of the same sizes."""
    indices, sizes = _indices(op)[start:], _sizes(op)[start:]
    first = indices[0].index
    results, parts = source.results[first:], _sizes(source)[first:]
    if sizes[0] != parts[0]:
        is_free = first == 0 and (start == 0 or (parts[0] is None and op.attributes["disjoint"] is not FALSE))
        if not is_free or (isinstance(sizes[0], Value) and not Dominance().is_available(sizes[0], source)):
            return start
    count = 1
    while count < min(len(indices), len(results)) and (indices[count], sizes[count]) == (results[count], parts[count]):
        count += 1
    static = [size for size in sizes[:count] if isinstance(size, int)]
    return start + count if 0 < math.prod(static) < 1 << 63 else start


def _product(rewriter: Rewriter, sizes: list[Mixed | None]) -> Mixed | None:
    product = AffineExpr.constant(1)
    symbols: list[Value] = []
    for size in sizes:
        if size is None:
            return None
        if isinstance(size, Value):
            product *= AffineExpr.symbol(len(symbols))
            symbols.append(size)
        else:
            product = product.scaled(size)
    if product.kind == CONSTANT:
        return product.value
    map = AffineMapAttr.get(AffineMap.get(0, len(symbols), (product,)))
    return rewriter.create(APPLY, [symbols], [INDEX], {"map": map}).result


@LINEARIZE_INDEX.canonicalization
def drop_leading_zero(op: Operation, rewriter: Rewriter) -> bool:
    indices = _indices(op)
    if not indices or indices[0].constant_int != 0:
        return False
    rewriter.replace(op, [_linearize(rewriter, op, indices[1:], _sizes(op)[1:])])
    return True


@LINEARIZE_INDEX.canonicalization
def drop_unit_indices(op: Operation, rewriter: Rewriter) -> bool:
    """An index of size one is zero, if the op is disjoint."""
    indices, sizes, is_disjoint = _indices(op), _sizes(op), op.attributes["disjoint"] is not FALSE
    kept = [at for at, size in enumerate(sizes) if size != 1 or not (is_disjoint or indices[at].constant_int == 0)]
    if len(kept) == len(indices):
        return False
    rewriter.replace(op, [_linearize(rewriter, op, [indices[at] for at in kept], [sizes[at] for at in kept])])
    return True
