"""Folds and patterns of `linearize_index` and `delinearize_index`."""

from __future__ import annotations

from pyasyncopt.dialects import arith
from pyasyncopt.dialects.affine.arithmetic import DELINEARIZE_INDEX, LINEARIZE_INDEX
from pyasyncopt.dialects.common.mixed_indices import Mixed, constant_folded, mixed_values, set_mixed_values, split_mixed
from pyasyncopt.ir.attributes import FALSE, IntegerAttr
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
    source = op.operands[0].defined_by(LINEARIZE_INDEX)
    if source is None or source.attributes["disjoint"] is FALSE:
        return False
    given, wanted, count = _sizes(source), _sizes(op), 0
    while count < min(len(given), len(wanted)) and given[~count] is not None and given[~count] == wanted[~count]:
        count += 1
    if count == 0:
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
