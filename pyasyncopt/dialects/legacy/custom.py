"""Old custom forms."""

from __future__ import annotations

from pyasyncopt.dialects.legacy import OldForms
from pyasyncopt.dialects.legacy.names import BODY_ENDS, former_op
from pyasyncopt.ir.attributes import StringAttr
from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.ir.dialect import find_op, foreign_op
from pyasyncopt.ir.operation import Block, Value
from pyasyncopt.syntax.lexer import SYMBOL_NAME
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.state import Operand, OpState


def read_custom_op(parser: Parser, failed: OpState) -> OpState | None:
    """`failed` is today's attempt. Its error stands if the old reading fails too, in a file not known to be old."""
    default_dialect = parser.default_dialect
    try:
        return _read_old_op(parser, failed)
    except DiagnosticError:
        if parser.met_old_syntax:
            raise
        parser.default_dialect = default_dialect  # today's error names it
        return None


def _read_old_op(parser: Parser, failed: OpState) -> OpState | None:
    parser.seek(failed.offset)
    written = parser.take()
    if written in ("return", "yield") and not parser.met_old_syntax:
        return None  # only an old `func` around it could make it valid
    if written in BODY_ENDS:
        return OpState(foreign_op(written), failed.location, failed.offset, 0)
    names_function = written.removeprefix("std.") == "constant" and parser.kind == SYMBOL_NAME
    former = find_op("func.constant") if names_function else former_op(written)
    if former is failed.definition:
        return None
    definition, start = former or failed.definition, parser.start
    parser.met_old_syntax |= former is not None and "." in written  # today no op has that name
    for only_after, read in (definition.interface(OldForms) or OldForms()).readers:
        parser.seek(start)
        state = OpState(definition, failed.location, failed.offset, failed.named_results)
        if only_after in ("", written) and read(parser, state):
            return state
    if former is None:
        return None
    parser.seek(start)
    state = OpState(definition, failed.location, failed.offset, failed.named_results)
    parser.op_syntax(state)
    is_mistake = written == "constant" and isinstance(state.attributes.get("value"), StringAttr)
    return None if is_mistake else state


def resolve_as_defined(parser: Parser, operands: list[Operand]) -> list[Value]:
    """For a form that leaves the operands' types out, which works if they are defined earlier."""
    values: list[Value] = []
    for operand in operands:
        known = parser.value_named(operand.name)
        if known is None:
            raise parser.error_at(operand.offset, f"this old form needs '{operand.name}' to be defined before it")
        values.append(parser.resolve(operand, known.type))
    return values


def read_stray_operands(parser: Parser, block: Block, start: int) -> bool:
    """Without a comma after its format, `gpu.printf` ends there, and its arguments look like the next op's results."""
    printf = block.last
    if printf is None or printf.name != "gpu.printf" or printf.operands:
        return False
    parser.seek(start)
    operands = parser.operands()
    if not parser.accept(":") or not parser.at_type():
        return False
    printf.set_operands(parser.resolve_each(operands, parser.types(), start))
    printf.location = parser.optional_location() or printf.location
    return True
