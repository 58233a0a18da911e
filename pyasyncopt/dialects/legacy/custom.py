"""Old custom forms. Each reader starts after the op's name, and says whether it found the old form."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyasyncopt.dialects.legacy.keywords import RENAMED_KEYWORDS, enum_attribute
from pyasyncopt.dialects.legacy.names import BODY_ENDS, current_name
from pyasyncopt.ir.attributes import IntegerAttr, StringAttr, i64_array
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.ir.dialect import find_op, foreign_op
from pyasyncopt.ir.operation import Block, Region
from pyasyncopt.ir.shaped import ShapedType
from pyasyncopt.ir.symbols import VISIBILITY
from pyasyncopt.ir.types import I1, I32, I64
from pyasyncopt.syntax.lexer import STRING, SYMBOL_NAME, VALUE_NAME, unquote
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.state import OpState


def read_op(parser: Parser, failed: OpState) -> OpState | None:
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
    if written == "return" and not parser.met_old_syntax:
        return None  # only an old `func` around it could make it valid
    if written in BODY_ENDS:
        return OpState(foreign_op(written), failed.location, failed.offset, 0)
    name = current_name(written)
    if name == "arith.constant" and parser.kind == SYMBOL_NAME:
        name = "func.constant"
    definition = failed.definition if name is None else find_op(name)
    if definition is None or (name is not None and definition is failed.definition):
        return None
    state = OpState(definition, failed.location, failed.offset, failed.named_results)
    reader = _READERS.get(written) or _READERS.get(definition.name)
    start = parser.start
    if reader is not None and reader(parser, state):
        return state
    if name is None:
        return None
    parser.seek(start)
    state = OpState(definition, failed.location, failed.offset, failed.named_results)
    parser.op_syntax(state)
    is_mistake = written == "constant" and isinstance(state.attributes.get("value"), StringAttr)
    return None if is_mistake else state


# A declaration without a visibility was private.
def _read_function(parser: Parser, state: OpState) -> bool:
    parser.met_old_syntax |= parser.kind == SYMBOL_NAME or parser.token in ("public", "private", "nested")
    parser.op_syntax(state)
    if state.regions[0].is_empty:
        state.attributes.setdefault(VISIBILITY, StringAttr.get("private"))
    return True


# `async.region` region attribute-dict? `:` `(` `)` `->` type
def _read_region(parser: Parser, state: OpState) -> bool:
    parser.met_old_syntax = True
    state.add_region(parser.region())
    parser.optional_attribute_dict(state)
    parser.expect(":")
    state.result_types = parser.signature().results.copy()
    state.set_segments([0, 0])
    return True


# Nothing follows the name. It is refused once the file is read, like its generic form.
def _read_group_without_size(parser: Parser, state: OpState) -> bool:
    from pyasyncopt.dialects.async_ import GROUP

    state.result_types = [GROUP]
    return "\n" in parser.text[state.offset : parser.start] or parser.token in ("}", "loc")


# operand `{` `count` `=` integer `:` `i32` `}` `:` type
def _read_narrow_count(parser: Parser, state: OpState) -> bool:
    if parser.kind != VALUE_NAME:
        return False
    operand = parser.operand()
    parser.optional_attribute_dict(state)
    count = state.attributes.get("count")
    if not isinstance(count, IntegerAttr) or count.type is not I32:
        return False
    state.attributes["count"] = IntegerAttr.get(I64, count.value)
    state.operands = [parser.resolve(operand, parser.colon_type())]
    return True


def _read_leading_keyword(parser: Parser, state: OpState) -> bool:
    current = RENAMED_KEYWORDS.get(unquote(parser.token) if parser.kind == STRING else parser.token)
    if current is None:
        return False
    parser.token = f'"{current}"' if parser.kind == STRING else current
    parser.op_syntax(state)
    return True


# operand groups attribute-dict? `:` type `into` type. Dynamic sizes are computed once the file is read.
def _read_expand_shape(parser: Parser, state: OpState) -> bool:
    if parser.kind != VALUE_NAME:
        return False
    source = parser.operand()
    if parser.token != "[":
        return False
    state.attributes["reassociation"] = parser.attribute()
    if parser.token != ":" and parser.token != "{":
        return False
    parser.optional_attribute_dict(state)
    state.operands = [parser.resolve(source, parser.colon_type())]
    parser.expect_keyword("into")
    result = parser.type()
    state.result_types = [result]
    state.attributes["static_output_shape"] = i64_array(list(result.shape) if isinstance(result, ShapedType) else [])
    return True


# `(` value `,` output `)` attribute-dict? `:` type `,` type (`->` type)?. MLIR 12 had the output first.
def _read_fill(parser: Parser, state: OpState) -> bool:
    if parser.token != "(":
        return False
    start = parser.start
    operands = parser.delimited_operands("(", 2)
    parser.optional_attribute_dict(state)
    state.operands = parser.resolve_each(operands, parser.colon_types(), start)
    if isinstance(state.operands[0].type, ShapedType) and not isinstance(state.operands[1].type, ShapedType):
        state.operands.reverse()
    state.result_types = parser.optional_arrow_types()
    state.set_segments([1, 1])
    scalar = state.operands[0].type
    body = state.add_region(Region()).add_block([scalar, scalar], state.location)
    terminator = find_op("linalg.yield")
    assert terminator is not None
    Builder.at_end(body, state.location).create(terminator, body.arguments[:1], [])
    return True


# `(` operand `)` `:` type region. The reductions of one loop are merged once the file is read.
def _read_reduce(parser: Parser, state: OpState) -> bool:
    if not parser.accept("(") or parser.kind != VALUE_NAME:
        return False
    operand = parser.operand()
    if not (parser.accept(")") and parser.token == ":"):
        return False
    state.operands = [parser.resolve(operand, parser.colon_type())]
    parser.met_old_syntax |= parser.token == "{"
    state.add_region(parser.region())
    return True


# value `,` offset `,` width mode `:` type
def _read_shuffle(parser: Parser, state: OpState) -> bool:
    operands = parser.operands()
    if len(operands) != 3 or parser.token not in ("xor", "up", "down", "idx"):
        return False
    state.attributes["mode"] = enum_attribute(state, "mode", parser.take())
    type = parser.colon_type()
    state.operands = parser.resolve_each(operands, [type, I32, I32], state.offset)
    state.result_types = [type, I1]
    return True


def read_printf_arguments(parser: Parser, place: tuple[Block, int]) -> bool:
    """Without a comma after its format, `gpu.printf` ends there, and its arguments look like the next op's results."""
    block, start = place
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


# By the name as written, or else today's name of the op.
_READERS: Final[dict[str, Callable[[Parser, OpState], bool]]] = {
    "func": _read_function,
    "builtin.func": _read_function,
    "async.region": _read_region,
    "async.create_group": _read_group_without_size,
    "async.runtime.add_ref": _read_narrow_count,
    "async.runtime.drop_ref": _read_narrow_count,
    "memref.atomic_rmw": _read_leading_keyword,
    "memref.expand_shape": _read_expand_shape,
    "linalg.fill": _read_fill,
    "scf.reduce": _read_reduce,
    "gpu.shuffle": _read_shuffle,
    "gpu.all_reduce": _read_leading_keyword,
}
