"""The intrinsics of coroutines, which async lowering makes."""

from __future__ import annotations

from pyasyncopt.dialects import llvm
from pyasyncopt.dialects.legacy import old_custom_form, once_read
from pyasyncopt.dialects.legacy.custom import resolve_as_defined
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.types import FunctionType
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.state import OpState


# ssa-use,* attribute-dict? (`:` result-type)?
@old_custom_form(llvm.CORO_ID, llvm.CORO_BEGIN, llvm.CORO_SAVE, llvm.CORO_END, llvm.CORO_FREE, llvm.CORO_RESUME)
def _read_without_operand_types(parser: Parser, state: OpState) -> bool:
    """Up to MLIR 16, when all their pointers were to `i8`."""
    operands = parser.operands()
    parser.optional_attribute_dict(state)
    state.result_types = [parser.colon_type()] if state.definition.results else []
    if parser.token == ":" or any(isinstance(type, FunctionType) for type in state.result_types):
        return False
    state.operands = resolve_as_defined(parser, operands)
    return True


@old_custom_form(llvm.CORO_END)
def _read_end_without_results(parser: Parser, state: OpState) -> bool:
    start, operands = parser.start, parser.operands()
    parser.optional_attribute_dict(state)
    parser.expect(":")
    signature = parser.signature()
    state.operands = parser.resolve_each(operands, signature.inputs, start)
    state.result_types = signature.results.copy()
    return len(operands) == 2


@once_read(llvm.CORO_END)
def _add_no_results(op: Operation) -> None:
    if len(op.operands) == 2:
        op.set_operands([*op.operands, Builder.ahead_of(op).create(llvm.NONE_TOKEN).result])
