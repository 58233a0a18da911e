"""What the `affine` ops touch and compute, how they loop, and what may be inlined among them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import islice

from pyasyncopt.dialects import affine, memref
from pyasyncopt.dialects.affine.dialect import DIALECT, map_of
from pyasyncopt.dialects.affine.dma import element_starts
from pyasyncopt.dialects.affine.parallel import group_sizes
from pyasyncopt.dialects.affine.scopes import is_valid_dimension, is_valid_symbol
from pyasyncopt.dialects.common.transfers import transfer_accesses
from pyasyncopt.interfaces import terms
from pyasyncopt.interfaces.control import Choice, CountedLoop, Range
from pyasyncopt.interfaces.inlining import HostsInlining, Movable
from pyasyncopt.interfaces.memory import TOUCHES_NOTHING, Access, Accesses, Formulas, along
from pyasyncopt.interfaces.order import EndsTransfer, StartsTransfer
from pyasyncopt.interfaces.terms import Number, maximum, minimum, of_map
from pyasyncopt.ir.attributes import ArrayAttr, IntegerAttr, IntegerSetAttr
from pyasyncopt.ir.declarations import READ, WRITE
from pyasyncopt.ir.operation import Operation, Region, Value
from pyasyncopt.ir.shaped import VectorType
from pyasyncopt.ir.traits import AFFINE_SCOPE, CONSTANT, NO_EFFECTS

# Accesses


def _element(op: Operation, kind: int) -> Access:
    return Access(kind, op.value("memref"), of_map(map_of(op, "map"), op.group("indices")))


def _box(op: Operation, kind: int, vector: Value) -> Access:
    """A vector covers a box in the last dimensions of the memref."""
    corner = _element(op, kind)
    assert isinstance(vector.type, VectorType) and corner.at is not None
    outer = len(corner.at) - vector.type.rank
    return corner._replace(spans=[along(at, size) for at, size in enumerate(vector.type.shape, outer) if at >= 0])


def _dma_element(op: Operation, kind: int, start: int, role: str) -> Access:
    return Access(kind, op.operands[start], of_map(map_of(op, f"{role}_map"), op.operands[start + 1 :]))


def _transferred(op: Operation) -> Sequence[Access]:
    source, target, _, count = element_starts(op)
    ends = _dma_element(op, READ, source, "src"), _dma_element(op, WRITE, target, "dst")
    return transfer_accesses(*ends, op.operands[count], op.operands[count + 1 :])


affine.LOAD.implements(Accesses(lambda op: [_element(op, READ)]))
affine.STORE.implements(Accesses(lambda op: [_element(op, WRITE)]))
affine.VECTOR_LOAD.implements(Accesses(lambda op: [_box(op, READ, op.result)]))
affine.VECTOR_STORE.implements(Accesses(lambda op: [_box(op, WRITE, op.value("value"))]))
affine.PREFETCH.implements(TOUCHES_NOTHING)
affine.DMA_START.implements(
    Accesses(_transferred), StartsTransfer(lambda op: _dma_element(op, WRITE, element_starts(op)[2], "tag"))
)
affine.DMA_WAIT.implements(TOUCHES_NOTHING, EndsTransfer(lambda op: _dma_element(op, READ, 0, "tag")))

# Indices


def _applied(op: Operation) -> list[Number]:
    return of_map(map_of(op, "map"), op.operands)


def _inner_basis(op: Operation, count: int) -> Sequence[Number]:
    """The outermost size, if given, is only a hint."""
    basis: Sequence[Number] = terms.filled_in(op.integers("static_basis"), op.group("dynamic_basis"))
    return basis[len(basis) - count + 1 :]


def _delinearized(op: Operation) -> Sequence[Number]:
    sizes = _inner_basis(op, len(op.results))
    first, *rest = [terms.floor_divide(op.value("linear_index"), stride) for stride in terms.row_major([1, *sizes])]
    return [first, *map(terms.modulo, rest, sizes)]


def _linearized(op: Operation) -> Sequence[Number]:
    indices = op.group("multi_index")
    return [terms.total(map(terms.multiply, indices, terms.row_major([1, *_inner_basis(op, len(indices))])))]


affine.APPLY.implements(Formulas(_applied))
affine.MIN.implements(Formulas(lambda op: [minimum(_applied(op))]))
affine.MAX.implements(Formulas(lambda op: [maximum(_applied(op))]))
affine.DELINEARIZE_INDEX.implements(Formulas(_delinearized))
affine.LINEARIZE_INDEX.implements(Formulas(_linearized))

# Control


def _for_range(op: Operation) -> Sequence[Range]:
    lower = maximum(of_map(map_of(op, "lowerBoundMap"), op.group("lowerBoundOperands")))
    upper = minimum(of_map(map_of(op, "upperBoundMap"), op.group("upperBoundOperands")))
    return [Range(lower, upper, op.integer("step"))]


def _parallel_ranges(op: Operation) -> Sequence[Range]:
    def bounds(side: str, choose: Callable[[Sequence[Number]], Number], operands: list[Value]) -> list[Number]:
        results = iter(of_map(map_of(op, f"{side}BoundsMap"), operands))
        return [choose(list(islice(results, size))) for size in group_sizes(op, side)]

    split = map_of(op, "lowerBoundsMap").input_count
    lower, upper = bounds("lower", maximum, op.operands[:split]), bounds("upper", minimum, op.operands[split:])
    steps = [step.value for step in op.attribute("steps", ArrayAttr).values if isinstance(step, IntegerAttr)]
    return list(map(Range, lower, upper, steps))


def _if_cases(op: Operation) -> Sequence[tuple[Number, Region]]:
    set = op.attribute("condition", IntegerSetAttr).value
    numbers = [terms.of_expression(constraint, op.operands, set.dim_count) for constraint in set.constraints]
    tests = [
        terms.is_equal(number, 0) if is_equality else terms.is_less(-1, number)
        for number, is_equality in zip(numbers, set.equalities, strict=True)
    ]
    return [(minimum([*tests, 1]), op.regions[0]), (1, op.regions[1])]


affine.FOR.implements(CountedLoop(_for_range, "inits"))
affine.PARALLEL.implements(CountedLoop(_parallel_ranges, is_parallel=True))
affine.IF.implements(Choice(_if_cases))

# Inlining

_INDEXED = (affine.APPLY, affine.LOAD, affine.STORE, affine.VECTOR_LOAD, affine.VECTOR_STORE)
_HOSTS = (affine.FOR, affine.IF, affine.PARALLEL)


def _keeps_its_scope(op: Operation, call: Operation) -> bool:
    host = call.parent_op
    return host is not None and (host.has(AFFINE_SCOPE) or host.definition in _HOSTS)


def _stays_affine(op: Operation, call: Operation) -> bool:
    """An affine loop takes no effect that it cannot analyse, and no index that stops being a dimension or symbol."""
    if op.definition not in _INDEXED:
        return op.has(NO_EFFECTS)
    scope = call.enclosing(AFFINE_SCOPE)
    if scope is None:
        return False
    affine_map = map_of(op, "map")
    for position, index in enumerate(op.operands[len(op.operands) - affine_map.input_count :]):
        is_valid = is_valid_dimension if position < affine_map.dim_count else is_valid_symbol
        if index.op is None and not is_valid(call.operands[index.index], scope.regions[0]):
            return False
        if index.op is not None and not index.op.has(CONSTANT) and index.op.definition is not memref.DIM:
            return False
    return True


DIALECT.implements(Movable(_keeps_its_scope))
for _host in _HOSTS:
    _host.implements(HostsInlining(lambda call, callee: all(_stays_affine(op, call) for op in callee.body.ops)))
