"""Folds and patterns of `vector.insert` and `vector.from_elements`."""

from __future__ import annotations

from math import prod

from pyasyncopt.dialects import vector
from pyasyncopt.dialects.ub import POISON_VALUE
from pyasyncopt.dialects.vector import building
from pyasyncopt.dialects.vector.dialect import POISON_INDEX, is_scalable, part_type, shape_of, vector_type
from pyasyncopt.dialects.vector.elements import position_of
from pyasyncopt.dialects.vector.rewrites.matching import (
    MOST_COPIED,
    MOST_LISTED,
    adopt_constant_position,
    becomes_broadcast,
    delinearized,
    linearized,
    numbers_in,
    splat_source,
    static_position,
)
from pyasyncopt.dialects.vector.shapes import broadcast_complaint
from pyasyncopt.ir.elements import DenseElementsAttr
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import VectorType
from pyasyncopt.rewrite.folding import Constants, Folded
from pyasyncopt.rewrite.rewriter import Rewriter


def _inserted_cells(op: Operation) -> range | None:
    """The row-major indices that it replaces, if those are known."""
    position, type = static_position(op), vector_type(op.result)
    if position is None or is_scalable(type) or op.operands[0].type is not part_type(type, len(position)):
        return None
    first = linearized(position, type.shape)
    return range(first, first + prod(type.shape[len(position) :]))


@vector.INSERT.folder
def fold_insert(op: Operation, constants: Constants) -> Folded:
    part, type = op.operands[0], vector_type(op.result)
    if part.type is type:
        return part
    changed = op if adopt_constant_position(op, type.shape) else None
    earlier = op.operands[1].defined_by(vector.INSERT)
    if earlier is not None and earlier.operands[1] is not op.operands[1] and position_of(earlier) == position_of(op):
        op.set_operand(1, earlier.operands[1])
        return op
    if POISON_INDEX in op.integers("static_position"):
        return POISON_VALUE
    if constants[0] is None or (type.element_count > MOST_COPIED and not op.result.has_one_use):
        return changed
    cells, inserted, values = _inserted_cells(op), numbers_in(constants[0]), numbers_in(constants[1])
    if cells is None or inserted is None or values is None:
        return changed
    values[cells.start : cells.stop] = inserted
    return DenseElementsAttr.get(type, values)


@vector.INSERT.canonicalization
def broadcast_whole(op: Operation, rewriter: Rewriter) -> bool:
    part, type = op.operands[0], vector_type(op.result)
    if not isinstance(part.type, VectorType) or part.type.element_count != type.element_count:
        return False
    if sum(part.type.scalable) != sum(type.scalable) or broadcast_complaint(part.type, type):
        return False
    return becomes_broadcast(rewriter, op, part)


@vector.INSERT.canonicalization
def keep_splat(op: Operation, rewriter: Rewriter) -> bool:
    scalar = splat_source(op.operands[0])
    return scalar is splat_source(op.operands[1]) and becomes_broadcast(rewriter, op, scalar)


@vector.INSERT.canonicalization
def list_elements(op: Operation, rewriter: Rewriter) -> bool:
    """The last of a chain of insertions that leaves nothing of the first vector."""
    count = vector_type(op.result).element_count
    if count > MOST_LISTED or any(use.owner.definition is vector.INSERT and use.index == 1 for use in op.result.uses()):
        return False
    parts: list[tuple[range, Value]] = []
    covered: set[int] = set()
    link: Operation | None = op
    while link is not None:
        cells = _inserted_cells(link)
        if cells is None or (link is not op and not link.result.has_one_use):
            return False
        if len(covered) < count:
            covered.update(cells)
            parts.append((cells, link.operands[0]))
        link = link.operands[1].defined_by(vector.INSERT)
    if len(covered) < count:
        return False
    elements: dict[int, Value] = {}
    for cells, part in reversed(parts):
        scalars = rewriter.create(vector.TO_ELEMENTS, [part]).results if isinstance(part.type, VectorType) else [part]
        elements.update(zip(cells, scalars, strict=True))
    rewriter.replace_with_new(op, vector.FROM_ELEMENTS, [[elements[cell] for cell in range(count)]])
    return True


@vector.FROM_ELEMENTS.folder
def fold_from_elements(op: Operation, constants: Constants) -> Folded:
    split = op.operands[0].defined_by(vector.TO_ELEMENTS)
    if split is not None and split.operands[0].type is op.result.type and split.results == op.operands:
        return split.operands[0]
    values = [number for constant in constants for number in numbers_in(constant) or ()]
    return DenseElementsAttr.get(vector_type(op.result), values) if len(values) == len(constants) else None


@vector.FROM_ELEMENTS.canonicalization
def broadcast_equal_elements(op: Operation, rewriter: Rewriter) -> bool:
    return len(set(op.operands)) == 1 and becomes_broadcast(rewriter, op, op.operands[0])


@vector.FROM_ELEMENTS.canonicalization
def cast_extracted_elements(op: Operation, rewriter: Rewriter) -> bool:
    """All the elements of one inner vector, in order."""
    first = op.operands[0].defined_by(vector.EXTRACT)
    if first is None or is_scalable(first.operands[0].type):
        return False
    source, count = first.operands[0], len(op.operands)
    shape = shape_of(source.type)
    depths = [depth for depth in range(len(shape)) if prod(shape[depth:]) == count]
    start = linearized(static_position(first) or [], shape)
    if not depths or start % count:
        return False
    for cell, element in enumerate(op.operands, start):
        each = element.defined_by(vector.EXTRACT)
        if each is None or each.operands[0] is not source or static_position(each) != delinearized(cell, shape):
            return False
    if depths[-1]:
        source = building.extract(rewriter, source, delinearized(start, shape)[: depths[-1]])
    rewriter.replace(op, [building.shape_cast(rewriter, source, op.result.type)])
    return True
