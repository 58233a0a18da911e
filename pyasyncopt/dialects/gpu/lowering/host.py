"""Allocations, copies and launches."""

from __future__ import annotations

from typing import Final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.dialects import gpu, llvm
from pyasyncopt.dialects.common.functions import function_type
from pyasyncopt.dialects.func.lowering.signatures import argument_pieces, pass_arguments
from pyasyncopt.dialects.gpu.lowering.library import invoke
from pyasyncopt.dialects.gpu.tokens import DEPENDENCIES, token_of
from pyasyncopt.dialects.llvm import types
from pyasyncopt.dialects.llvm.lowering import building, descriptors
from pyasyncopt.dialects.memref.layout import ranked_type, strides_of
from pyasyncopt.ir.attributes import DYNAMIC, SymbolRefAttr
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Value, types_of
from pyasyncopt.ir.shaped import MemRefType, element_type, is_memref
from pyasyncopt.ir.types import I8, FloatType, IntegerType

HOST: Final = Patterns()


def by_group(op: Operation, operands: list[Value]) -> dict[str, list[Value]]:
    """The `operands` that a pattern is given, under the names of their groups."""
    return {group.name: operands[slice(*op.bounds(group))] for group in op.definition.operands}


def finish(op: Operation, operands: list[Value], converter: Converter, results: list[Value]) -> bool:
    """Replaces `op`. Its token, which is unused by now, is its stream."""
    return converter.replace(op, results if token_of(op) is None else [*results, operands[0]])


def _is_contiguous(type: MemRefType) -> bool:
    if type.layout is None:
        return True
    step = 1
    for size, stride in zip(type.shape[::-1], strides_of(type)[0][::-1], strict=True):
        if step == DYNAMIC or stride != step:
            return False
        step = DYNAMIC if size == DYNAMIC else step * size
    return True


def _element_width(type: Type) -> int:
    """Zero unless the elements are integers or floats."""
    element = element_type(type)
    return element.width if isinstance(element, (IntegerType, FloatType)) else 0


def _element_count(converter: Converter, descriptor: Value, type: MemRefType) -> Value:
    if type.has_static_shape:
        return building.index(converter, building.index_type(converter), type.element_count)
    count = descriptors.size(converter, descriptor, 0)
    for dim in range(1, type.rank):
        count = building.binary(converter, llvm.MUL, count, descriptors.size(converter, descriptor, dim))
    return count


def _start(converter: Converter, descriptor: Value, type: MemRefType) -> Value:
    return building.in_address_space(converter, descriptors.first_element(converter, descriptor, type), types.PTR)


@HOST.converts(gpu.ALLOC)
def _alloc(op: Operation, operands: list[Value], converter: Converter) -> bool:
    type, given, is_shared = ranked_type(op.result), by_group(op, operands), "hostShared" in op.attribute_view
    descriptor = converter.types.convert(type)
    if descriptor is None or type.layout is not None or not (is_shared or given[DEPENDENCIES]):
        return False
    sizes, strides, count = descriptors.row_major(converter, type, given["dynamicSizes"])
    size = building.size_of(converter, building.lowered_type(converter, type.element), count.type, count)
    no_stream = converter.emit(llvm.ZERO, [], types.PTR)
    arguments = [size, no_stream if is_shared else operands[0], building.integer(converter, I8, int(is_shared))]
    address = invoke(converter, "MemAlloc", arguments, [types.PTR]).result
    address = building.in_address_space(converter, address, types.member(descriptor, descriptors.ALIGNED))
    memref = descriptors.describe(converter, descriptor, address, address, sizes, strides)
    return finish(op, operands, converter, [memref])


@HOST.converts(gpu.DEALLOC)
def _dealloc(op: Operation, operands: list[Value], converter: Converter) -> bool:
    if token_of(op) is None:
        return False
    address = descriptors.field(converter, operands[1], descriptors.ALLOCATED)
    invoke(converter, "MemFree", [building.in_address_space(converter, address, types.PTR), operands[0]])
    return finish(op, operands, converter, [])


@HOST.converts(gpu.MEMCPY)
def _memcpy(op: Operation, operands: list[Value], converter: Converter) -> bool:
    target_type, source_type = ranked_type(op.value("dst")), ranked_type(op.value("src"))
    if token_of(op) is None or not _is_contiguous(target_type) or not _is_contiguous(source_type):
        return False
    stream, target, source = operands
    count = _element_count(converter, source, source_type)
    size = building.size_of(converter, building.lowered_type(converter, source_type.element), count.type, count)
    source = _start(converter, source, source_type)
    invoke(converter, "Memcpy", [_start(converter, target, target_type), source, size, stream])
    return finish(op, operands, converter, [])


@HOST.converts(gpu.MEMSET)
def _memset(op: Operation, operands: list[Value], converter: Converter) -> bool:
    type = ranked_type(op.value("dst"))
    width = _element_width(type)
    if token_of(op) is None or not _is_contiguous(type) or width not in (16, 32):
        return False
    stream, target, value = operands
    count = _element_count(converter, target, type)
    bits = converter.emit(llvm.BITCAST, [value], IntegerType.get(width))
    invoke(converter, f"Memset{width}", [_start(converter, target, type), bits, count, stream])
    return finish(op, operands, converter, [])


@HOST.converts(gpu.HOST_REGISTER, gpu.HOST_UNREGISTER)
def _register(op: Operation, operands: list[Value], converter: Converter) -> bool:
    element = building.lowered_type(converter, element_type(op.operands[0].type))
    size = building.size_of(converter, element, building.index_type(converter))
    name = "MemHostRegisterMemRef" if op.definition is gpu.HOST_REGISTER else "MemHostUnregisterMemRef"
    invoke(converter, name, [*descriptors.unpack(converter, operands[0]), size])
    return converter.erase(op)


@HOST.converts(gpu.SET_DEFAULT_DEVICE)
def _set_device(op: Operation, operands: list[Value], converter: Converter) -> bool:
    invoke(converter, "SetDefaultDevice", operands)
    return converter.erase(op)


def _byte_size(op: Operation, type: Type) -> int:
    width = _element_width(type)
    if isinstance(type, MemRefType) and type.has_static_shape and width and width % 8 == 0:
        return type.element_count * width // 8
    raise op.error(
        f"cannot be given the size of an argument of type '{type}', which is no static memref of whole bytes"
    )


@HOST.converts(gpu.LAUNCH_FUNC)
def _launch(op: Operation, operands: list[Value], converter: Converter) -> bool:
    """The op stays, with its stream and with arguments of LLVM's types. LLVM's translation makes the calls."""
    given, inputs = by_group(op, operands), [argument.type for argument in op.group("kernelOperands")]
    is_bare = converter.flag("use-bare-pointers-for-kernels")
    is_lowered = token_of(op) is None and operands == op.operands and not any(map(is_memref, inputs))
    if is_lowered or argument_pieces(inputs, is_bare, converter) is None:
        return False
    arguments = pass_arguments(converter, inputs, given["kernelOperands"], is_bare)
    if converter.flag("intersperse-sizes-for-kernels"):
        if len(arguments) != len(inputs):
            raise op.error("can be given the sizes of its arguments only with use-bare-pointers-for-kernels")
        sizes = [building.index(converter, building.index_type(converter), _byte_size(op, type)) for type in inputs]
        arguments = [value for pair in zip(arguments, sizes, strict=True) for value in pair]
    kernel = converter.symbols.lookup(op, op.attribute("kernel", SymbolRefAttr))
    if kernel is not None and kernel.definition is gpu.FUNC and function_type(kernel).inputs != types_of(arguments):
        raise op.error("passes arguments that change when they are lowered, so its kernel must be lowered first").note(
            kernel.location, "lower this kernel with mlir-opt, as with -convert-gpu-to-nvvm"
        )
    given.update(kernelOperands=arguments, asyncObject=given[DEPENDENCIES] or given["asyncObject"])
    given[DEPENDENCIES] = []
    converter.create(gpu.LAUNCH_FUNC, list(given.values()), [], {"kernel": op.attribute_view["kernel"]})
    return finish(op, operands, converter, [])
