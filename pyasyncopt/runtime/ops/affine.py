"""The `affine` dialect."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import islice, product
from typing import Any

from pyasyncopt.dialects.memref import ATOMIC_RMW_KIND
from pyasyncopt.hazards.reports import READS, WRITES
from pyasyncopt.ir.affine import AffineMap
from pyasyncopt.ir.affine_expr import CONSTANT, DIM, SYMBOL, AffineExpr
from pyasyncopt.ir.attributes import AffineMapAttr, ArrayAttr, IntegerAttr, IntegerSetAttr, wrap_integer
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import VectorType, element_type
from pyasyncopt.ir.types import INDEX
from pyasyncopt.runtime.assembler import Assembler, leave_region, prepares
from pyasyncopt.runtime.code import Fault
from pyasyncopt.runtime.memory import View, fill_in
from pyasyncopt.runtime.ops.accesses import load, store, transfer
from pyasyncopt.runtime.ops.arithmetic import combiner, identity_of
from pyasyncopt.runtime.ops.loops import carrying_loop, loop_nest
from pyasyncopt.runtime.ops.structured import if_else
from pyasyncopt.runtime.races import Site
from pyasyncopt.runtime.values import constant_elements, lane_count

prepares("affine.yield")(leave_region)


def _map_of(op: Operation, name: str = "map") -> AffineMap:
    return op.attribute(name, AffineMapAttr).value


def _checked(function: Callable[[list[int]], Any]) -> Callable[..., Any]:
    def evaluate(*inputs: int) -> Any:
        try:
            return function(list(inputs))
        except ZeroDivisionError:
            raise Fault("division by zero") from None

    return evaluate


def _applied(assembler: Assembler, map: AffineMap, operands: Sequence[Value]) -> list[int]:
    """The registers that hold the results of `map`."""
    inputs = assembler.registers(operands)
    return [_evaluated(assembler, result, inputs, map.dim_count) for result in map.results]


def _evaluated(assembler: Assembler, expression: AffineExpr, inputs: list[int], dim_count: int) -> int:
    if expression.kind == CONSTANT:
        return assembler.temporary(expression.value)
    if expression.kind in (DIM, SYMBOL):
        return inputs[expression.value + (dim_count if expression.kind == SYMBOL else 0)]
    result = assembler.temporary()
    assembler.compute(_checked(lambda values: expression.evaluate(values, values[dim_count:])), inputs, result)
    return result


def _extreme(assembler: Assembler, choose: Callable[..., int], candidates: list[int]) -> int:
    if not candidates:
        raise Fault("cannot take the least or the greatest result of a map that has none")
    if len(candidates) == 1:
        return candidates[0]
    result = assembler.temporary()
    assembler.compute(choose, candidates, result)
    return result


@prepares("affine.apply", "affine.min", "affine.max")
def _apply(assembler: Assembler, op: Operation) -> None:
    result = _extreme(assembler, max if op.name == "affine.max" else min, _applied(assembler, _map_of(op), op.operands))
    assembler.move([result], [assembler.register(op.result)])


@prepares("affine.if")
def _if(assembler: Assembler, op: Operation) -> None:
    condition, set = assembler.temporary(), op.attribute("condition", IntegerSetAttr).value
    assembler.compute(_checked(set.contains), assembler.registers(op.operands), condition)
    if_else(assembler, op, condition)


@prepares("affine.for")
def _for(assembler: Assembler, op: Operation) -> None:
    lower = _extreme(assembler, max, _applied(assembler, _map_of(op, "lowerBoundMap"), op.group("lowerBoundOperands")))
    upper = _extreme(assembler, min, _applied(assembler, _map_of(op, "upperBoundMap"), op.group("upperBoundOperands")))
    bounds = (lower, upper, assembler.temporary(op.integer("step")))
    inits = assembler.registers(op.group("inits"))
    carrying_loop(assembler, op, assembler.register(op.body.arguments[0]), bounds, inits)


@prepares("affine.parallel")
def _parallel(assembler: Assembler, op: Operation) -> None:
    split = _map_of(op, "lowerBoundsMap").input_count
    lower = _parallel_bounds(assembler, op, "lowerBounds", max, op.operands[:split])
    upper = _parallel_bounds(assembler, op, "upperBounds", min, op.operands[split:])
    steps = [assembler.temporary(_integer(step)) for step in op.attribute("steps", ArrayAttr).values]
    kinds = [ATOMIC_RMW_KIND.keyword(kind) for kind in op.attribute("reductions", ArrayAttr).values]
    combiners = [combiner(kind, type) for kind, type in zip(kinds, op.result_types, strict=True)]
    identities = [identity_of(kind, type) for kind, type in zip(kinds, op.result_types, strict=True)]
    totals = assembler.registers(op.results)

    def reduce(terminator: Operation) -> None:
        for combine, total, value in zip(combiners, totals, assembler.registers(terminator.operands), strict=True):
            assembler.compute(combine, [total, value], total)

    assembler.move([assembler.temporary(identity) for identity in identities], totals)
    bounds = list(zip(lower, upper, steps, strict=True))
    loop_nest(assembler, op, assembler.registers(op.body.arguments), bounds, reduce)


def _integer(attribute: Attribute) -> int:
    assert isinstance(attribute, IntegerAttr)
    return attribute.value


def _parallel_bounds(
    assembler: Assembler, op: Operation, name: str, choose: Callable[..., int], operands: list[Value]
) -> list[int]:
    results = iter(_applied(assembler, _map_of(op, f"{name}Map"), operands))
    sizes = constant_elements(op.attributes[f"{name}Groups"], INDEX, len(op.body.arguments))
    return [_extreme(assembler, choose, list(islice(results, size))) for size in sizes]


@prepares("affine.load")
def _load(assembler: Assembler, op: Operation) -> None:
    load(assembler, op.operands[0], _applied(assembler, _map_of(op), op.operands[1:]), assembler.register(op.result))


@prepares("affine.store")
def _store(assembler: Assembler, op: Operation) -> None:
    value, memref, *operands = op.operands
    store(assembler, memref, _applied(assembler, _map_of(op), operands), assembler.register(value))


def _lane_positions(vector: Value, memref: Value) -> Callable[[View, Sequence[int]], list[int]]:
    """A vector covers a box in the last dimensions of the memref."""
    type = vector.type
    assert isinstance(type, VectorType)
    lane_count(type)
    offsets = list(product(*map(range, type.shape)))

    def positions(view: View, corner: Sequence[int]) -> list[int]:
        outer = len(corner) - type.rank
        if outer < 0 or element_type(memref.type) is not type.element:
            raise Fault(f"cannot run an access to a '{type}' in a '{memref.type}'")
        lanes = [[corner[outer + axis] + step for axis, step in enumerate(offset)] for offset in offsets]
        return [view.position([*corner[:outer], *lane], memref) for lane in lanes]

    return positions


@prepares("affine.vector_load")
def _vector_load(assembler: Assembler, op: Operation) -> None:
    memref, *operands = op.operands
    positions, site = _lane_positions(op.result, memref), Site(assembler.machine, op, READS)
    assembler.compute(
        lambda view, *corner: tuple(view.read(positions(view, corner), site)),
        [assembler.register(memref), *_applied(assembler, _map_of(op), operands)],
        assembler.register(op.result),
    )


@prepares("affine.vector_store")
def _vector_store(assembler: Assembler, op: Operation) -> None:
    vector, memref, *operands = op.operands
    positions, site = _lane_positions(vector, memref), Site(assembler.machine, op, WRITES)
    assembler.compute(
        lambda lanes, view, *corner: view.write(positions(view, corner), lanes, site),
        [*assembler.registers([vector, memref]), *_applied(assembler, _map_of(op), operands)],
        assembler.temporary(),
    )


@prepares("affine.dma_start")
def _dma_start(assembler: Assembler, op: Operation) -> None:
    operands = iter(op.operands)

    def element(name: str) -> tuple[Value, list[int]]:
        map = _map_of(op, name)
        return next(operands), _applied(assembler, map, list(islice(operands, map.input_count)))

    source, target, _ = element("src_map"), element("dst_map"), element("tag_map")
    transfer(assembler, source, target, assembler.registers(list(operands)))


@prepares("affine.delinearize_index")
def _delinearize_index(assembler: Assembler, op: Operation) -> None:
    static, count = op.integers("static_basis"), len(op.results)

    def delinearize(operands: list[int]) -> Any:
        rest, basis, indices = operands[0], fill_in(static, operands[1:]), []
        for size in reversed(basis[len(basis) - count + 1 :]):  # The outermost size, if given, is only a hint.
            rest, index = divmod(rest, size)
            indices.append(index)
        return [rest, *reversed(indices)] if indices else rest

    assembler.evaluate(_checked(delinearize))


@prepares("affine.linearize_index")
def _linearize_index(assembler: Assembler, op: Operation) -> None:
    static, count = op.integers("static_basis"), len(op.group("multi_index"))

    def linearize(*operands: int) -> int:
        basis, total = fill_in(static, operands[count:]), operands[0] if count else 0
        for index, size in zip(operands[1:count], basis[len(basis) - count + 1 :], strict=True):
            total = total * size + index
        return wrap_integer(INDEX, total)

    assembler.evaluate(linearize)
