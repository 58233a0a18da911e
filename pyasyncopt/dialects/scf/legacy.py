"""The old spellings of the `scf` dialect."""

from __future__ import annotations

from pyasyncopt.dialects.legacy import old_custom_form, old_generic_form, old_terminator, once_read, renamed
from pyasyncopt.dialects.legacy.generic import has_segments, old_segments
from pyasyncopt.dialects.scf import FORALL, FORALL_IN_PARALLEL, PARALLEL, REDUCE, YIELD
from pyasyncopt.dialects.scf.ops import DIALECT
from pyasyncopt.ir.attributes import DYNAMIC, ArrayAttr, i32_array, i64_array
from pyasyncopt.ir.definition import SEGMENT_SIZES
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.types import INDEX
from pyasyncopt.syntax.lexer import VALUE_NAME
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.state import Argument, OpState

renamed(DIALECT, "foreach_thread", FORALL)
renamed(DIALECT, "foreach_thread.perform_concurrently", FORALL_IN_PARALLEL)
old_terminator(PARALLEL, YIELD)


@old_generic_form(FORALL)
def upgrade_foreach_thread(parser: Parser, state: OpState) -> None:
    """It had only a number of threads along each dimension, always as an operand."""
    sizes = [len(state.operands), 0] if parser.met_old_syntax and not has_segments(state) else old_segments(state, 2)
    if sizes and 0 <= sizes[0] <= len(state.operands):
        state.set_segments([0, sizes[0], 0, sizes[1]])
        for name, value in (("staticLowerBound", 0), ("staticUpperBound", DYNAMIC), ("staticStep", 1)):
            state.attributes[name] = i64_array([value] * sizes[0])


# `(` ssa-id,* `)` `in` `(` ssa-use,* `)` `->` types region attribute-dict?
@old_custom_form(FORALL, written="scf.foreach_thread")
def read_without_shared_outputs(parser: Parser, state: OpState) -> bool:
    threads = parser.delimited("(", parser.argument)
    parser.expect_keyword("in")
    state.operands = parser.resolve_all(parser.delimited_operands("("), INDEX)
    if parser.token != "->":
        return False
    state.result_types = parser.optional_arrow_types()
    state.add_region(parser.region([Argument(thread.name, thread.offset, INDEX) for thread in threads]))
    parser.optional_attribute_dict(state)
    upgrade_foreach_thread(parser, state)
    return True


@once_read(FORALL)
def share_outputs(loop: Operation) -> None:
    """In MLIR 15, each insertion named its tensor directly, and made one result."""
    if loop.attributes.get("thread_dim_mapping") is ArrayAttr.get([]):
        del loop.attributes["thread_dim_mapping"]
    last = loop.body.last if len(loop.regions) == 1 and loop.regions[0].has_one_block else None
    if last is None or last.definition is not FORALL_IN_PARALLEL or len(last.regions) != 1:
        return
    insertions = [op for block in last.regions[0].blocks for op in block.ops if len(op.operands) >= 2]
    count = len(loop.operands)
    if len(insertions) != len(loop.results) or loop.attributes.get(SEGMENT_SIZES) is not i32_array([0, count, 0, 0]):
        return
    for insertion in insertions:
        source, tensor, *indices = insertion.operands
        loop.set_operands([*loop.operands, tensor])
        insertion.set_operands([source, loop.body.add_argument(tensor.type, loop.location), *indices])
    loop.attributes[SEGMENT_SIZES] = i32_array([0, count, 0, len(insertions)])


# `(` operand `)` `:` type region. The reductions of one loop are merged once the file is read.
@old_custom_form(REDUCE)
def read_reduce(parser: Parser, state: OpState) -> bool:
    if not parser.accept("(") or parser.kind != VALUE_NAME:
        return False
    operand = parser.operand()
    if not (parser.accept(")") and parser.token == ":"):
        return False
    state.operands = [parser.resolve(operand, parser.colon_type())]
    parser.met_old_syntax |= parser.token == "{"
    state.add_region(parser.region())
    return True


@once_read(PARALLEL)
def merge_reductions(loop: Operation) -> None:
    """A loop had one `scf.reduce` for each result, anywhere in its body, and ended in `scf.yield`."""
    if len(loop.regions) != 1 or not loop.regions[0].has_one_block:
        return
    body = loop.body
    last = body.last
    if (
        last is None
        or last.results
        or not (last.definition is REDUCE or (last.definition is YIELD and not last.operands))
    ):
        return
    reductions = [op for op in body.ops if op.definition is REDUCE and not op.results]
    if reductions == [last] or any(op.successors for op in reductions):
        return
    operands = [operand for op in reductions for operand in op.operands]
    regions = [region for op in reductions for region in op.regions]
    body.append(Operation(REDUCE, last.location, operands, [], {}, regions))
    for op in dict.fromkeys([*reductions, last]):
        op.regions = []
        op.erase()


@old_generic_form(PARALLEL)
def note_final_yield(parser: Parser, state: OpState) -> None:
    ends = [block.last for region in state.regions for block in region.blocks]
    parser.met_old_syntax |= any(last is not None and last.definition is YIELD for last in ends)
