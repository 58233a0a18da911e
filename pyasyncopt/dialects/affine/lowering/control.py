"""Affine loops and conditionals become those of `scf`."""

from __future__ import annotations

from math import inf, nan
from typing import Final

from pyasyncopt.conversion.casts import CAST
from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.dialects import affine, arith, scf
from pyasyncopt.dialects.affine.control import condition_of, loop_bound
from pyasyncopt.dialects.affine.lowering.expressions import expand, extreme
from pyasyncopt.dialects.affine.parallel import group_sizes, parallel_bounds, parallel_steps, reductions
from pyasyncopt.dialects.arith.building import binary
from pyasyncopt.ir.affine import AffineMap
from pyasyncopt.ir.attributes import TRUE, FloatAttr, IntegerAttr
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.dialect import find_op
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Region, Value
from pyasyncopt.ir.types import FloatType, IndexType, IntegerType, bit_width

CONTROL: Final = Patterns()

# For each reduction, its op and the value that changes nothing.
_FLOAT_REDUCTIONS: Final = {
    "addf": (arith.ADDF, 0.0),
    "mulf": (arith.MULF, 1.0),
    "maximumf": (arith.MAXIMUMF, -inf),
    "minimumf": (arith.MINIMUMF, inf),
    "maxnumf": (arith.MAXNUMF, -nan),
    "minnumf": (arith.MINNUMF, nan),
}
_INTEGER_REDUCTIONS: Final = {
    "addi": (arith.ADDI, 0),
    "muli": (arith.MULI, 1),
    "andi": (arith.ANDI, -1),
    "ori": (arith.ORI, 0),
    "xori": (arith.XORI, 0),
    "maxu": (arith.MAXUI, 0),
    "minu": (arith.MINUI, -1),
    "maxs": (arith.MAXSI, 0),  # these two with the sign bit flipped
    "mins": (arith.MINSI, -1),
}


def _take_over(op: Operation, new: Operation, converter: Converter) -> bool:
    for index, region in enumerate(new.regions):
        region.take_blocks(op.regions[index])
    return converter.replace(op, new.results)


@CONTROL.converts(affine.YIELD)
def _yield(op: Operation, operands: list[Value], converter: Converter) -> bool:
    converter.create(scf.YIELD, operands, [])
    return converter.erase(op)


@CONTROL.converts(affine.FOR)
def _for(op: Operation, operands: list[Value], converter: Converter) -> bool:
    lower = extreme(converter, arith.MAXSI, *loop_bound(op, "lower"))
    upper = extreme(converter, arith.MINSI, *loop_bound(op, "upper"))
    step = arith.constant_index(converter, op.integer("step"))
    return _take_over(
        op, converter.create(scf.FOR, [lower, upper, step, op.group("inits")], op.result_types), converter
    )


@CONTROL.converts(affine.IF)
def _if(op: Operation, operands: list[Value], converter: Converter) -> bool:
    region = condition_of(op)
    zero = arith.constant_index(converter, 0)
    inside: Value | None = None
    for constraint, is_equality in zip(region.constraints, region.equalities, strict=True):
        distance = expand(converter, constraint, operands, region.dim_count)
        holds = arith.compare(converter, "eq" if is_equality else "sge", distance, zero)
        inside = holds if inside is None else binary(converter, arith.ANDI, inside, holds)
    condition = inside or arith.constant(converter, TRUE)
    return _take_over(op, converter.create(scf.IF, [condition], op.result_types), converter)


def _bound_maps(op: Operation, side: str) -> list[tuple[AffineMap, list[Value]]]:
    """One for each dimension."""
    map, inputs = parallel_bounds(op, side)
    results = iter(map.results)
    groups = [tuple([next(results) for _ in range(size)]) for size in group_sizes(op, side)]
    return [(AffineMap.get(map.dim_count, map.symbol_count, group), inputs) for group in groups]


@CONTROL.converts(affine.PARALLEL)
def _parallel(op: Operation, operands: list[Value], converter: Converter) -> bool:
    if not op.body.arguments:
        return _run_once(op, converter)
    lowers, uppers = [], []
    for lower, upper in zip(_bound_maps(op, "lower"), _bound_maps(op, "upper"), strict=True):
        lowers.append(extreme(converter, arith.MAXSI, *lower))
        uppers.append(extreme(converter, arith.MINSI, *upper))
    steps = [arith.constant_index(converter, step) for step in parallel_steps(op)]
    kinds, terminator = reductions(op), op.body.terminator
    inits = [_neutral(converter, kind, type) for kind, type in zip(kinds, op.result_types, strict=True)]
    loop = converter.create(scf.PARALLEL, [lowers, uppers, steps, inits], op.result_types)
    regions = [Region() for _ in kinds]
    converter.move_before(terminator)
    converter.insert(Operation(scf.REDUCE, terminator.location, terminator.operands.copy(), [], {}, regions))
    converter.erase(terminator)
    for kind, region, type in zip(kinds, regions, op.result_types, strict=True):
        body = region.add_block([type, type], terminator.location)
        converter.move_to_end(body)
        converter.create(scf.REDUCE_RETURN, [_combine(converter, kind, *body.arguments)], [])
    return _take_over(op, loop, converter)


def _run_once(op: Operation, converter: Converter) -> bool:
    """A `scf.parallel` needs a dimension."""
    return _take_over(op, converter.create(scf.EXECUTE_REGION, [], op.result_types), converter)


def _signless(type: Type) -> Type:
    return IntegerType.get(type.width) if isinstance(type, IntegerType) else type


def _as_type(builder: Builder, value: Value, type: Type) -> Value:
    """`arith` takes no integer with a sign, which `maxs` and its like ask for. LLVM has one type for both."""
    return value if value.type is type else builder.create(CAST, [value], [type]).result


def _neutral(builder: Builder, kind: str, type: Type) -> Value:
    if isinstance(type, FloatType):
        return arith.constant(builder, FloatAttr.get(type, _FLOAT_REDUCTIONS[kind][1] if kind != "assign" else 0.0))
    if not isinstance(type, (IntegerType, IndexType)):
        poison = find_op("ub.poison")
        assert poison is not None
        return builder.create(poison, [], [type]).result
    number = _INTEGER_REDUCTIONS[kind][1] if kind in _INTEGER_REDUCTIONS else 0
    if kind in ("maxs", "mins"):
        number ^= 1 << (bit_width(type) - 1)
    return _as_type(builder, arith.constant(builder, IntegerAttr.get(_signless(type), number)), type)


def _combine(builder: Builder, kind: str, lhs: Value, rhs: Value) -> Value:
    if kind == "assign":
        return rhs
    combiner: OpDef = (_FLOAT_REDUCTIONS.get(kind) or _INTEGER_REDUCTIONS[kind])[0]
    plain = [_as_type(builder, value, _signless(value.type)) for value in (lhs, rhs)]
    return _as_type(builder, binary(builder, combiner, plain[0], plain[1]), lhs.type)
