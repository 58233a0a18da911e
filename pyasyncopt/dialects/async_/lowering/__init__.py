"""The runtime-level `async` ops as LLVM's coroutine intrinsics and calls of its async runtime.

Tokens, values, groups and handles become pointers, wherever they stand.
"""

from __future__ import annotations

from typing import Final

from pyasyncopt.conversion.casts import CAST
from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.driver import convert
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.conversion.retyping import convert_function_type, has_legal_types, retype
from pyasyncopt.conversion.target import Target
from pyasyncopt.conversion.types import TypeConverter
from pyasyncopt.dialects import arith, async_
from pyasyncopt.dialects.async_.lowering.coroutines import COROUTINES
from pyasyncopt.dialects.async_.lowering.resumption import awaits_before_locks
from pyasyncopt.dialects.async_.lowering.runtime import RuntimeCalls, declare_runtime
from pyasyncopt.dialects.llvm import types as llvm_types
from pyasyncopt.dialects.llvm.lowering import type_converter
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.traits import FOREIGN
from pyasyncopt.ir.types import FunctionType

_HANDLES: Final[dict[Type, Type]] = {
    async_.CORO_ID_TYPE: llvm_types.TOKEN,
    async_.CORO_STATE_TYPE: llvm_types.TOKEN,
    async_.CORO_HANDLE_TYPE: llvm_types.PTR,
}


def lower_runtime_ops(module: Operation, is_whole_program: bool) -> None:
    """A coroutine moves to a worker after an await where it could otherwise hang.

    In a whole program, whose text need not be mlir-opt's, it always does: a long chain of tasks then cannot overflow
    a stack, and the program can wait for its tasks before it ends.
    """

    def rule(type: Type) -> Type | None:
        return convert_function_type(type, types) if isinstance(type, FunctionType) else _own_type(type) or type

    types = TypeConverter(rule)
    requeued = None if is_whole_program else awaits_before_locks(module)
    calls = RuntimeCalls(type_converter.llvm_types(module, {}, _own_type), requeued)
    target = Target(
        legal=["llvm", arith.CONSTANT], illegal=["async"], legal_if={CAST: lambda op: has_legal_types(op, types)}
    )
    declare_runtime(module)
    convert(module, target, Patterns(COROUTINES, calls.patterns, otherwise=_pass_pointers_on), types)


def _own_type(type: Type) -> Type | None:
    return llvm_types.PTR if async_.is_ref_counted(type) else _HANDLES.get(type)


def _pass_pointers_on(op: Operation, operands: list[Value], converter: Converter) -> bool:
    if op.definition.dialect is async_.DIALECT:
        raise op.plain_error(f"failed to legalize operation '{op.name}' that was explicitly marked illegal").note(
            op.location, "run -async-func-to-async-runtime and -async-to-async-runtime first"
        )
    return not op.has(FOREIGN) and not has_legal_types(op, converter.types) and retype(op, operands, converter)
