"""Old forms that span several ops, and so are upgraded once the whole file is read."""

from __future__ import annotations

from math import prod
from typing import Final

from pyasyncopt.dialects.legacy.keywords import refuse_float_extremum
from pyasyncopt.dialects.legacy.names import BODY_ENDS
from pyasyncopt.ir.attributes import DYNAMIC, ArrayAttr, IntegerAttr
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.diagnostics import error_at
from pyasyncopt.ir.operation import Block, Operation
from pyasyncopt.ir.shaped import MemRefType
from pyasyncopt.ir.types import INDEX
from pyasyncopt.syntax.parser import Parser

_GROUP_WITHOUT_SIZE: Final = (
    "'async.create_group' without a size is the syntax of MLIR 12, and has no single meaning today: write "
    "`async.create_group %size : !async.group`, with the number of members that will be added"
)


def note_old_terminator(parser: Parser, names: tuple[str, str]) -> None:
    """`names` are those of an op and of the unexpected terminator of its region."""
    if names == ("scf.parallel", "scf.yield"):
        parser.met_old_syntax = True


def upgrade_file(parser: Parser, top: Block) -> None:
    for root in top.ops:
        for op in root.walk():
            if op.name in BODY_ENDS and not op.results and not op.regions:
                op.erase()
            elif op.name == "scf.parallel" and len(op.regions) == 1 and op.regions[0].has_one_block:
                _merge_reductions(op.body)
            elif op.name == "memref.expand_shape" and len(op.operands) == 1 and len(op.results) == 1:
                _compute_output_shape(op)
            elif op.name == "gpu.all_reduce":
                refuse_float_extremum(op)
            elif op.name == "async.create_group" and not op.operands:
                raise error_at(op.location, _GROUP_WITHOUT_SIZE)


def _merge_reductions(body: Block) -> None:
    """A loop had one `scf.reduce` for each result, anywhere in its body, and ended in `scf.yield`."""
    from pyasyncopt.dialects import scf

    last = body.last
    if last is None or last.results or not (last.definition is scf.REDUCE or _is_bare_yield(last)):
        return
    reductions = [op for op in body.ops if op.definition is scf.REDUCE and not op.results]
    if reductions == [last] or any(op.successors for op in reductions):
        return
    operands = [operand for op in reductions for operand in op.operands]
    regions = [region for op in reductions for region in op.regions]
    body.append(Operation(scf.REDUCE, last.location, operands, [], {}, regions))
    for op in dict.fromkeys([*reductions, last]):
        op.regions = []
        op.erase()


def _is_bare_yield(op: Operation) -> bool:
    return op.name == "scf.yield" and not op.operands


def _compute_output_shape(op: Operation) -> None:
    """A dynamic size was whatever the static ones of its group left over."""
    from pyasyncopt.dialects import arith, memref

    source, result, groups = op.operands[0], op.result.type, op.attributes.get("reassociation")
    if not isinstance(result, MemRefType) or not result.dynamic_count or not isinstance(groups, ArrayAttr):
        return
    builder = Builder.ahead_of(op)
    for axis, group in enumerate(groups.values):
        members = group.values if isinstance(group, ArrayAttr) else ()
        axes = [member.value for member in members if isinstance(member, IntegerAttr)]
        sizes = [result.shape[member] for member in axes if 0 <= member < result.rank]
        if sizes.count(DYNAMIC) > 1:
            raise op.error(
                f"without `output_shape` has no single meaning: dimension {axis} expands to several dynamic sizes"
            )
        if DYNAMIC in sizes:
            size = builder.create(memref.DIM, [source, arith.constant_index(builder, axis)], [INDEX]).result
            divisor = prod([static for static in sizes if static != DYNAMIC])
            if divisor != 1:
                size = builder.create(arith.DIVSI, [size, arith.constant_index(builder, divisor)], [INDEX]).result
            op.set_operands([*op.operands, size])
