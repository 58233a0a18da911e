"""What the `linalg` ops touch."""

from __future__ import annotations

from collections.abc import Sequence

from pyasyncopt.dialects.linalg.dialect import DIALECT
from pyasyncopt.dialects.linalg.structured import STRUCTURED, inputs_of, loops_of, projected_loops
from pyasyncopt.interfaces import terms
from pyasyncopt.interfaces.inlining import HostsInlining, Movable
from pyasyncopt.interfaces.memory import Access, Accesses, Span
from pyasyncopt.interfaces.terms import Number
from pyasyncopt.ir.affine import AffineMap
from pyasyncopt.ir.affine_expr import ADD, CONSTANT, DIM, MUL, AffineExpr
from pyasyncopt.ir.declarations import READ, WRITE
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import is_memref

DIALECT.implements(Movable(), HostsInlining(lambda call, callee: callee.regions[0].has_one_block, repeats=True))


def _is_linear(index: AffineExpr) -> bool:
    if index.kind == MUL:
        return index.rhs.kind == CONSTANT and _is_linear(index.lhs)
    return index.kind in (DIM, CONSTANT) or (index.kind == ADD and all(map(_is_linear, index.operands)))


def linear_form(map: AffineMap) -> tuple[list[int], list[list[int]]] | None:
    """The indices in the first iteration, and how far a step of each loop moves each. None if that varies."""
    if not all(_is_linear(index) for index in map.results):
        return None
    loops = range(map.dim_count)
    corner = map.evaluate([0] * map.dim_count)
    stepped = [map.evaluate([int(loop == other) for other in loops]) for loop in loops]
    return corner, [[after - before for after, before in zip(each, corner, strict=True)] for each in stepped]


def _access(kind: int, memref: Value, map: AffineMap, counts: list[Number]) -> Access:
    loops, form = projected_loops(map), linear_form(map)
    if form is None:
        return Access(kind, memref, at_most=True)
    corner, steps = form
    spans = []
    for count, step in zip(counts, steps, strict=True):
        moves = tuple([(axis, distance) for axis, distance in enumerate(step) if distance])
        if moves:
            spans.append(Span(count, moves))
        elif not isinstance(count, int) or not count:  # A loop that never runs leaves every operand alone.
            spans.append(Span(terms.minimum([count, 1])))
    if loops is not None and len(spans) == len(loops) and [counts[loop] for loop in loops] == terms.sizes(memref):
        return Access(kind, memref)
    return Access(kind, memref, corner, spans)


def _accesses(op: Operation) -> Sequence[Access]:
    """An operand is read only if the body uses its element."""
    loops = loops_of(op)
    counts = [terms.size(op.operands[operand], dim) for operand, dim in loops.bounds()]
    read = [(READ, argument.index) for argument in op.body.arguments if argument.is_used]
    written = [(WRITE, index) for index in range(len(inputs_of(op)), len(op.operands))]
    return [
        _access(kind, op.operands[index], loops.maps[index], counts)
        for kind, index in read + written
        if is_memref(op.operands[index].type)
    ]


for _definition in STRUCTURED:
    _definition.implements(Accesses(_accesses))
