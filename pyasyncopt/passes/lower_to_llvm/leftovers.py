"""Says what the chain cannot lower, and what to do about it."""

from __future__ import annotations

from typing import Final

from pyasyncopt.conversion.casts import CAST
from pyasyncopt.dialects import builtin, func, memref
from pyasyncopt.dialects.common.functions import function_type
from pyasyncopt.dialects.llvm import types as llvm
from pyasyncopt.dialects.llvm.lowering.type_converter import llvm_types
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.shaped import MemRefType, element_type, is_tensor
from pyasyncopt.ir.types import FloatType

_DEVICE_DIALECTS: Final = ("gpu", "nvgpu", "nvvm", "xegpu")
_REFUSAL: Final = "cannot be lowered to the llvm dialect"


def dialect_of(kind: OpDef) -> str:
    return kind.name.partition(".")[0]


def refusal(op: Operation, reason: str) -> DiagnosticError:
    return op.error(_REFUSAL).note(op.location, reason)


def refuse_device_code(module: Operation) -> None:
    for op in module.walk():
        if dialect_of(op.definition) in _DEVICE_DIALECTS:
            raise refusal(op, "-lower-to-llvm is for CPU code; mlir-opt compiles device code")


def leftovers(module: Operation) -> list[Operation]:
    return [op for op in module.walk() if op.definition is not builtin.MODULE and dialect_of(op.definition) != "llvm"]


def refuse_leftovers(module: Operation) -> None:
    """A cast is only the sign of another op that is left, if there is one."""
    left = leftovers(module)
    if not left:
        return
    op = next((op for op in left if op.definition is not CAST), left[0])
    types = op.operand_types + op.result_types
    if op.definition is func.FUNC:
        types = function_type(op).inputs + function_type(op).results
    converter = llvm_types(module, {})
    for type in types:
        obstacle = _obstacle(op, type, converter.convert(type) is not None)
        if obstacle:
            raise refusal(op, obstacle)
    if dialect_of(op.definition) == "bufferization":
        raise refusal(op, "run mlir-opt's -convert-bufferization-to-memref first")
    raise op.error(_REFUSAL)


def _obstacle(op: Operation, type: Type, has_llvm_type: bool) -> str:
    if not has_llvm_type:
        return f"'{type}' has no LLVM type" + (": bufferize it with mlir-opt first" if is_tensor(type) else "")
    element = element_type(type)
    if isinstance(element, FloatType) and not llvm.is_float(element):
        return f"LLVM can hold an '{element}', but cannot compute with it"
    if isinstance(type, MemRefType) and type.layout is not None and op.definition in (memref.ALLOC, memref.ALLOCA):
        return "the strides and the offset of a new buffer must be constants that are not negative"
    return ""
