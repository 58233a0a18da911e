"""`gpu.warp_execute_on_lane_0`: code for one lane, on vectors that outside it are spread over the warp."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.gpu.dialect import DIALECT
from pyasyncopt.ir.attributes import IntegerAttr
from pyasyncopt.ir.constraints import ANY_TYPE, I64_ATTR, INDEX_TYPE, ONE_BLOCK
from pyasyncopt.ir.declarations import Variadic
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, types_of
from pyasyncopt.ir.shaped import VectorType
from pyasyncopt.ir.traits import RECURSIVE_EFFECTS
from pyasyncopt.ir.types import I64, INDEX
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.printer import Printer
from pyasyncopt.syntax.state import OpState

WARP_EXECUTE_ON_LANE_0: Final = DIALECT.op(
    "warp_execute_on_lane_0",
    summary="Runs a region in one lane, on vectors that all lanes share out",
    operands={"laneid": INDEX_TYPE, "args": Variadic(ANY_TYPE)},
    results={"results": Variadic(ANY_TYPE)},
    properties={"warp_size": I64_ATTR},
    regions={"warpRegion": ONE_BLOCK},
    traits=RECURSIVE_EFFECTS,
    implicit_terminator="gpu.yield",
)


# warp ::= `(` ssa-use `)` `[` integer `]` (`args` `(` ssa-uses `:` types `)`)? (`->` types)? region attribute-dict?
@WARP_EXECUTE_ON_LANE_0.parser
def parse_warp(parser: Parser, state: OpState) -> None:
    parser.expect("(")
    lane = parser.operand(allow_number=False)
    parser.expect(")")
    parser.expect("[")
    state.attributes["warp_size"] = IntegerAttr.get(I64, parser.integer())
    parser.expect("]")
    state.operands = [parser.resolve(lane, INDEX)]
    if parser.accept("args"):
        parser.expect("(")
        start = parser.start
        operands, types = parser.operands(), parser.colon_types()
        parser.expect(")")
        state.operands += parser.resolve_each(operands, types, start)
    state.result_types = parser.optional_arrow_types()
    parser.ensure_terminator(state.add_region(parser.region()), state)
    parser.optional_attribute_dict(state)


@WARP_EXECUTE_ON_LANE_0.printer
def print_warp(printer: Printer, op: Operation) -> None:
    printer.write(f"({op.operands[0].label})[{op.integer('warp_size')}]")
    operands = op.group("args")
    if operands:
        printer.write(" args(")
        printer.values(operands)
        printer.write(" : ")
        printer.types(types_of(operands))
        printer.write(")")
    if op.results:
        printer.write(" -> (")
        printer.types(op.result_types)
        printer.write(")")
    printer.write(" ")
    printer.region(op.regions[0], terminator=bool(op.results))
    printer.optional_attribute_dict(op, ["warp_size"])


@WARP_EXECUTE_ON_LANE_0.verifier
def verify_warp(op: Operation) -> None:
    operands, yielded = op.group("args"), op.body.terminator.operands
    if len(operands) != len(op.body.arguments):
        raise op.error("expected same number op arguments and block arguments.")
    if len(yielded) != len(op.results):
        raise op.error("expected same number of yield operands and return values.")
    for whole, share in zip(op.body.arguments + yielded, operands + op.results, strict=True):
        if whole.type is not share.type:
            _verify_distribution(op, whole.type, share.type)


def _verify_distribution(op: Operation, whole: Type, share: Type) -> None:
    """The warp's lanes, with one `share` each, hold exactly the `whole`."""
    if not isinstance(whole, VectorType) or not isinstance(share, VectorType):
        raise op.error("expected vector type for distributed operands.")
    if whole.rank != share.rank or whole.element is not share.element:
        raise op.error("expected distributed vectors to have same rank and element type.")
    for axis, size in enumerate(whole.shape):
        if size % share.shape[axis]:
            raise op.error(
                f"expected expanded vector dimension #{axis} ({size}) to be a multipler "
                f"of the distributed vector dimension ({share.shape[axis]})"
            )
    lanes = op.integer("warp_size")
    if whole.element_count != share.element_count * lanes:
        raise op.error(f"incompatible distribution dimensions from '{whole}' to '{share}' with warp size = {lanes}")
