"""Loads, stores, copies and atomic updates as ops of `llvm`."""

from __future__ import annotations

from typing import Final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.conversion.splitting import cut_before
from pyasyncopt.dialects import arith, llvm, memref
from pyasyncopt.dialects.llvm import enums, types
from pyasyncopt.dialects.llvm.lowering import building, descriptors, unranked
from pyasyncopt.dialects.llvm.lowering.symbols import call_function
from pyasyncopt.dialects.memref.layout import memref_type, ranked_type, strides_of
from pyasyncopt.ir.attributes import TRUE, UNIT, IntegerAttr
from pyasyncopt.ir.branches import allows_branches
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType
from pyasyncopt.ir.types import I1, I32, IntegerType, bit_width

ACCESSES: Final = Patterns()

_ATOMIC_OPERATIONS: Final = {
    "assign": "xchg",
    "addi": "add",
    "andi": "_and",
    "ori": "_or",
    "xori": "_xor",
    "maxs": "max",
    "mins": "min",
    "maxu": "umax",
    "minu": "umin",
    "addf": "fadd",
    "maxnumf": "fmax",
    "minnumf": "fmin",
    "maximumf": "fmaximum",
    "minimumf": "fminimum",
}
_PRODUCTS: Final = {"muli": arith.MULI, "mulf": arith.MULF}


def _address(op: Operation, operands: list[Value], at: int, converter: Converter, is_in_bounds: bool = False) -> Value:
    """Of the element of the memref that is operand `at`, whose indices follow it."""
    type = ranked_type(op.operands[at])
    return descriptors.element_address(converter, operands[at], type, operands[at + 1 :], is_in_bounds)


def _access_properties(op: Operation) -> dict[str, Attribute]:
    properties: dict[str, Attribute] = {}
    if op.attribute_view.get("nontemporal") is TRUE:
        properties["nontemporal"] = UNIT
    if "alignment" in op.attribute_view:
        properties["alignment"] = op.attribute_view["alignment"]
    return properties


@ACCESSES.converts(memref.LOAD)
def _load(op: Operation, operands: list[Value], converter: Converter) -> bool:
    address, type = _address(op, operands, 0, converter, True), building.lowered_type(converter, op.result.type)
    return converter.replace_by(op, converter.emit(llvm.LOAD, [address], type, _access_properties(op)))


@ACCESSES.converts(memref.STORE)
def _store(op: Operation, operands: list[Value], converter: Converter) -> bool:
    address = _address(op, operands, 1, converter, True)
    converter.insert(Operation(llvm.STORE, op.location, [operands[0], address], [], _access_properties(op)))
    return converter.erase(op)


@ACCESSES.converts(memref.PREFETCH)
def _prefetch(op: Operation, operands: list[Value], converter: Converter) -> bool:
    properties: dict[str, Attribute] = {
        "rw": IntegerAttr.get(I32, int(op.attribute_view["isWrite"] is TRUE)),
        "hint": op.attribute_view["localityHint"],
        "cache": IntegerAttr.get(I32, int(op.attribute_view["isDataCache"] is TRUE)),
    }
    converter.create(llvm.PREFETCH, [_address(op, operands, 0, converter)], [], properties)
    return converter.erase(op)


@ACCESSES.converts(memref.ATOMIC_RMW)
def _update(op: Operation, operands: list[Value], converter: Converter) -> bool:
    kind = memref.ATOMIC_RMW_KIND.keyword(op.attribute_view["kind"])
    if kind in _PRODUCTS:
        return allows_branches(op.block.region) and _multiply_in_a_loop(op, kind, converter)
    properties: dict[str, Attribute] = {
        "bin_op": enums.ATOMIC_OPERATION.get(_ATOMIC_OPERATIONS[kind]),
        "ordering": enums.ORDERING.get("acq_rel"),
    }
    inputs = [_address(op, operands, 1, converter), operands[0]]
    return converter.replace_by(op, converter.emit(llvm.ATOMICRMW, inputs, operands[0].type, properties))


def _multiply_in_a_loop(op: Operation, kind: str, converter: Converter) -> bool:
    """LLVM has no atomic product."""
    factor, type = op.operands[0], op.result.type
    loop = converter.create(memref.GENERIC_ATOMIC_RMW, op.operands[1:], [type])
    body = loop.regions[0].add_block([type], op.location)
    converter.move_to_end(body)
    converter.create(memref.ATOMIC_YIELD, [converter.emit(_PRODUCTS[kind], [body.arguments[0], factor], type)], [])
    return converter.replace(op, loop.results)


@ACCESSES.converts(memref.GENERIC_ATOMIC_RMW)
def _update_in_a_loop(op: Operation, operands: list[Value], converter: Converter) -> bool:
    """Computes the new value and swaps it in, until nobody has changed the old one in between."""
    body = op.body
    if not allows_branches(op.block.region):
        return False
    type, terminator = building.lowered_type(converter, op.result.type), body.terminator
    address = _address(op, operands, 0, converter)
    converter.create(llvm.BR, [building.load(converter, address, type)], [], successors=[body])
    head, tail = cut_before(op)
    head.region.take_blocks(op.regions[0], tail)
    converter.convert_block(body)
    converter.move_before(terminator)
    bits = IntegerType.get(bit_width(type))  # only integers can be swapped
    new = converter.converted(terminator.operands[0])
    assert new is not None
    inputs = [address, _as_type(converter, body.arguments[0], bits), _as_type(converter, new, bits)]
    orderings: dict[str, Attribute] = {
        "success_ordering": enums.ORDERING.get("acq_rel"),
        "failure_ordering": enums.ORDERING.get("monotonic"),
    }
    outcome = converter.emit(llvm.CMPXCHG, inputs, types.struct([bits, I1]), orderings)
    found = _as_type(converter, building.extract(converter, outcome, [0]), type)
    converter.create(llvm.COND_BR, [building.extract(converter, outcome, [1]), None, found], [], None, [tail, body])
    converter.erase(terminator)
    return converter.replace_by(op, found)


def _as_type(converter: Converter, value: Value, type: Type) -> Value:
    return value if value.type is type else converter.emit(llvm.BITCAST, [value], type)


def _is_contiguous(type: Type) -> bool:
    if not isinstance(type, MemRefType) or type.layout is None:
        return isinstance(type, MemRefType)
    if not type.has_static_shape or not type.element_count:
        return False
    expected = 1
    for size, stride in reversed(list(zip(type.shape, strides_of(type)[0], strict=True))):
        if stride != expected and size != 1:
            return False
        expected *= size
    return True


@ACCESSES.converts(memref.COPY)
def _copy(op: Operation, operands: list[Value], converter: Converter) -> bool:
    source = memref_type(op.operands[0])
    element, index = building.lowered_type(converter, source.element), building.index_type(converter)
    if not _is_contiguous(source) or not _is_contiguous(op.operands[1].type):
        _copy_by_library(op, operands, element, converter)
        return converter.erase(op)
    count = building.index(converter, index, 1)
    for dim in range(source.rank):
        count = building.binary(converter, llvm.MUL, count, descriptors.size(converter, operands[0], dim))
    size = building.binary(converter, llvm.MUL, count, building.size_of(converter, element, index))
    starts: list[Value] = []
    for descriptor in operands:
        aligned, offset = [
            descriptors.field(converter, descriptor, at) for at in (descriptors.ALIGNED, descriptors.OFFSET)
        ]
        starts.append(building.advance(converter, aligned, element, [offset]))
    building.copy_bytes(converter, starts[1], starts[0], size)
    return converter.erase(op)


def _copy_by_library(op: Operation, operands: list[Value], element: Type, converter: Converter) -> None:
    """`memrefCopy`, of LLVM's `mlir_c_runner_utils`, takes the addresses of two unranked descriptors."""
    index = building.index_type(converter)
    saved = converter.emit(llvm.STACKSAVE, [], types.PTR)
    for position, operand in enumerate(op.operands):
        if isinstance(operand.type, MemRefType):
            rank = building.integer(converter, index, operand.type.rank)
            operands[position] = unranked.describe(converter, rank, unranked.spill(converter, operands[position]))
    one = building.index(converter, index, 1)
    addresses = [building.spill(converter, operand, one) for operand in operands]
    call_function(converter, "memrefCopy", [building.size_of(converter, element, index), *addresses], [])
    converter.create(llvm.STACKRESTORE, [saved], [])
