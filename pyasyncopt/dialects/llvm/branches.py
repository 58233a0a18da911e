"""The terminators that stay within a function."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyasyncopt.dialects.llvm.constraints import ANY_POINTER, VALUES
from pyasyncopt.dialects.llvm.dialect import DIALECT
from pyasyncopt.dialects.llvm.metadata import LOOP_ANNOTATION
from pyasyncopt.ir.attributes import wrap_integer
from pyasyncopt.ir.constraints import ANY_SIGNLESS_INTEGER, ANY_TYPE, I1_TYPE, I32_ARRAY_ATTR, AttrConstraint
from pyasyncopt.ir.declarations import NestedVariadic, Variadic
from pyasyncopt.ir.elements import DenseElementsAttr
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Block, Operation, Value, types_of
from pyasyncopt.ir.shaped import VectorType
from pyasyncopt.ir.traits import PURE, TERMINATOR
from pyasyncopt.ir.types import IndexType, IntegerType
from pyasyncopt.syntax.format import define_directive
from pyasyncopt.syntax.state import Operand, OpState

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer

WEIGHTS: Final = {"branch_weights": I32_ARRAY_ATTR.optional()}
_INTEGER_ELEMENTS: Final = AttrConstraint(
    "integer elements attribute",
    lambda found: isinstance(found, DenseElementsAttr) and isinstance(found.type.element, (IntegerType, IndexType)),
)

BR: Final = DIALECT.op(
    "br",
    summary="Jumps to a block",
    operands={"destOperands": VALUES},
    properties=LOOP_ANNOTATION,
    successors={"dest": "destOperands"},
    traits=PURE | TERMINATOR,
    syntax="$dest (`(` $destOperands^ `:` type($destOperands) `)`)? attr-dict",
)
COND_BR: Final = DIALECT.op(
    "cond_br",
    summary="Jumps to one of two blocks",
    operands={"condition": I1_TYPE, "trueDestOperands": VALUES, "falseDestOperands": VALUES},
    properties={**WEIGHTS, **LOOP_ANNOTATION},
    successors={"trueDest": "trueDestOperands", "falseDest": "falseDestOperands"},
    traits=PURE | TERMINATOR,
    syntax="$condition (`weights` `(` $branch_weights^ `)`)? `,` "
    "$trueDest (`(` $trueDestOperands^ `:` type($trueDestOperands) `)`)? `,` "
    "$falseDest (`(` $falseDestOperands^ `:` type($falseDestOperands) `)`)? attr-dict",
)
SWITCH: Final = DIALECT.op(
    "switch",
    summary="Jumps to the block for an integer's value",
    operands={
        "value": ANY_SIGNLESS_INTEGER,
        "defaultOperands": Variadic(ANY_TYPE),
        "caseOperands": NestedVariadic(ANY_TYPE, "case_operand_segments"),
    },
    properties={"case_values": _INTEGER_ELEMENTS.optional(), "case_operand_segments": I32_ARRAY_ATTR, **WEIGHTS},
    successors={"defaultDestination": "defaultOperands", "caseDestinations": "caseOperands"},
    traits=PURE | TERMINATOR,
    syntax="$value `:` type($value) `,` $defaultDestination (`(` $defaultOperands^ `:` type($defaultOperands) `)`)? "
    "custom<Cases>(ref(type($value)), $case_values, $caseDestinations, $caseOperands, type($caseOperands)) "
    "attr-dict",
)
INDIRECTBR: Final = DIALECT.op(
    "indirectbr",
    summary="Jumps to the block at an address",
    operands={"addr": ANY_POINTER, "succOperands": NestedVariadic(ANY_TYPE, "indbr_operand_segments")},
    properties={"indbr_operand_segments": I32_ARRAY_ATTR},
    successors={"successors": "succOperands"},
    traits=PURE | TERMINATOR,
    syntax="$addr `:` type($addr) `,` custom<Destinations>($successors, $succOperands, type($succOperands)) attr-dict",
)
UNREACHABLE: Final = DIALECT.op(
    "unreachable", summary="Ends a block that never runs", traits=TERMINATOR, syntax="attr-dict"
)


@COND_BR.verifier
@SWITCH.verifier
def verify_weights(op: Operation) -> None:
    if "branch_weights" not in op.attribute_view:
        return
    weights, count = op.integers("branch_weights"), len(op.successors)
    if weights and len(weights) != count:
        raise op.plain_error(
            f"expects number of branch weights to match number of successors: {len(weights)} vs {count}"
        )
    if weights and not any(weights):
        raise op.plain_error("branch weights cannot all be zero")


def _verify_operand_lists(op: Operation, sizes: str, count: int) -> None:
    if len(op.integers(sizes)) < count:
        raise op.error(f"expects '{sizes}' to have an entry for each of its {count} destinations")


@SWITCH.verifier
def _verify_cases(op: Operation) -> None:
    values, cases = op.attribute_view.get("case_values"), len(op.successors) - 1
    if (values.type.element_count if isinstance(values, DenseElementsAttr) else 0) != cases:
        raise op.error("expects number of case values to match number of case destinations")
    if isinstance(values, DenseElementsAttr) and values.type.element is not op.operands[0].type:
        raise op.plain_error("expects case value type to match condition value type")
    _verify_operand_lists(op, "case_operand_segments", cases)


INDIRECTBR.verifier(lambda op: _verify_operand_lists(op, "indbr_operand_segments", len(op.successors)))


# destination ::= successor (`(` operands `:` types `)`)?
def parse_destination(parser: Parser, operands: list[list[Operand]], types: list[list[Type]]) -> Block:
    block = parser.successor()
    has_operands = parser.accept("(")
    operands.append(parser.operands() if has_operands else [])
    types.append(parser.colon_types() if has_operands else [])
    if has_operands:
        parser.expect(")")
    return block


def print_destination(printer: Printer, block: Block, operands: list[Value]) -> None:
    printer.successor(block)
    if operands:
        printer.write("(")
        printer.values(operands)
        printer.write(" : ")
        printer.types(types_of(operands))
        printer.write(")")


# cases ::= `[` (integer `:` destination),* `]`
def _parse_cases(parser: Parser, state: OpState, flag: Type) -> tuple[object, ...]:
    values: list[int] = []
    blocks: list[Block] = []
    operands: list[list[Operand]] = []
    types: list[list[Type]] = []
    more = parser.open_list("[")
    while more:
        values.append(wrap_integer(flag, parser.integer()))
        parser.expect(":")
        blocks.append(parse_destination(parser, operands, types))
        more = parser.continue_list("]")
    cases = DenseElementsAttr.get(VectorType.get([len(values)], flag), values) if values else None
    return (cases, blocks, operands, types)


def _print_cases(
    printer: Printer,
    op: Operation,
    flag: Type,
    values: Attribute | None,
    blocks: list[Block],
    operands: list[list[Value]],
    types: object,
) -> None:
    printer.write("[")
    if isinstance(values, DenseElementsAttr):
        for index, block in enumerate(blocks):
            printer.write("," if index else "")
            printer.newline()
            printer.write(f"  {values.values[0 if values.is_splat else index]}: ")
            print_destination(printer, block, operands[index])
    printer.newline()
    printer.write("]")


# destinations ::= `[` destination,* `]`
def _parse_destinations(parser: Parser, state: OpState) -> tuple[object, ...]:
    operands: list[list[Operand]] = []
    types: list[list[Type]] = []
    return (parser.delimited("[", lambda: parse_destination(parser, operands, types)), operands, types)


def _print_destinations(
    printer: Printer, op: Operation, blocks: list[Block], operands: list[list[Value]], types: object
) -> None:
    printer.write("[")
    for index, block in enumerate(blocks):
        printer.write("," if index else "")
        printer.newline()
        print_destination(printer, block, operands[index])
    if blocks:
        printer.newline()
    printer.write("]")


define_directive("llvm.Cases", _parse_cases, _print_cases)
define_directive("llvm.Destinations", _parse_destinations, _print_destinations)
