"""The `async.coro` ops as LLVM's intrinsics for switched-resume coroutines."""

from __future__ import annotations

from typing import Final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.dialects import async_, llvm
from pyasyncopt.dialects.cf.ops import case_properties
from pyasyncopt.dialects.llvm.lowering.building import binary, constant, integer
from pyasyncopt.dialects.llvm.lowering.symbols import call_function
from pyasyncopt.dialects.llvm.types import PTR, TOKEN
from pyasyncopt.ir.attributes import FALSE
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.types import I1, I8, I32, I64

COROUTINES: Final = Patterns()


@COROUTINES.converts(async_.CORO_ID)
def _identify(op: Operation, operands: list[Value], converter: Converter) -> bool:
    alignment, null = integer(converter, I32, 0), converter.emit(llvm.ZERO, [], PTR)
    return converter.replace_by(op, converter.emit(llvm.CORO_ID, [alignment, null, null, null], TOKEN))


@COROUTINES.converts(async_.CORO_BEGIN)
def _begin(op: Operation, operands: list[Value], converter: Converter) -> bool:
    """The frame is on the heap. `aligned_alloc` wants a size that is a multiple of the alignment."""
    size, alignment = converter.emit(llvm.CORO_SIZE, [], I64), converter.emit(llvm.CORO_ALIGN, [], I64)
    size = binary(converter, llvm.ADD, size, alignment)
    size = binary(converter, llvm.SUB, size, integer(converter, I64, 1))
    size = binary(converter, llvm.AND, size, binary(converter, llvm.SUB, integer(converter, I64, 0), alignment))
    frame = call_function(converter, "aligned_alloc", [alignment, size], [PTR])
    return converter.replace_by(op, converter.emit(llvm.CORO_BEGIN, operands + frame, PTR))


@COROUTINES.converts(async_.CORO_FREE)
def _free(op: Operation, operands: list[Value], converter: Converter) -> bool:
    call_function(converter, "free", [converter.emit(llvm.CORO_FREE, operands, PTR)], [])
    return converter.erase(op)


@COROUTINES.converts(async_.CORO_END)
def _end(op: Operation, operands: list[Value], converter: Converter) -> bool:
    is_unwinding, results = constant(converter, I1, FALSE), converter.emit(llvm.NONE_TOKEN, [], TOKEN)
    converter.emit(llvm.CORO_END, [*operands, is_unwinding, results], I1)
    return converter.erase(op)


@COROUTINES.converts(async_.CORO_SAVE)
def _save(op: Operation, operands: list[Value], converter: Converter) -> bool:
    return converter.replace_by(op, converter.emit(llvm.CORO_SAVE, operands, TOKEN))


@COROUTINES.converts(async_.CORO_SUSPEND)
def _suspend(op: Operation, operands: list[Value], converter: Converter) -> bool:
    """The intrinsic gives 0 to a coroutine that is resumed, and 1 to one that is destroyed."""
    is_final = constant(converter, I1, FALSE)
    outcome = converter.emit(llvm.SEXT, [converter.emit(llvm.CORO_SUSPEND, [*operands, is_final], I8)], I32)
    converter.create(llvm.SWITCH, [outcome], [], case_properties(I32, [0, 1], [0, 0]), op.successors)
    return converter.erase(op)
