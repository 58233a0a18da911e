"""Of the `linalg` dialect, only `linalg.fill`, and the `linalg.yield` that its generic form holds."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.constraints import ANY_REGION, ANY_TYPE, TypeConstraint
from pyasyncopt.ir.declarations import WRITE, Effect, Variadic
from pyasyncopt.ir.dialect import Dialect
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.locations import UNKNOWN
from pyasyncopt.ir.operation import Operation, Region, Value, types_of
from pyasyncopt.ir.shaped import MemRefType, ShapedType, TensorType, element_type, is_memref, is_tensor
from pyasyncopt.ir.traits import FOREIGN, PURE, RECURSIVE_EFFECTS, RETURN_LIKE, TERMINATOR

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer
    from pyasyncopt.syntax.state import OpState

DIALECT: Final = Dialect("linalg", rewrites="pyasyncopt.dialects.linalg.rewrites", partial=True)

_SHAPED: Final = TypeConstraint("shaped of any type values", lambda type: isinstance(type, ShapedType))
_RANKED_TENSOR: Final = TypeConstraint("ranked tensor of any type values", lambda type: isinstance(type, TensorType))

YIELD: Final = DIALECT.op("yield", operands={"values": Variadic(ANY_TYPE)}, traits=PURE | RETURN_LIKE | TERMINATOR)

FILL: Final = DIALECT.op(
    "fill",
    operands={"inputs": Variadic(ANY_TYPE), "outputs": Variadic(_SHAPED)},
    results={"result_tensors": Variadic(_RANKED_TENSOR)},
    regions={"region": ANY_REGION},
    traits=RECURSIVE_EFFECTS,
    effects=[Effect(WRITE, "outputs")],
    implicit_terminator=YIELD.name,
)


def _scalar_type(type: Type) -> Type:
    """What stands for an operand in the body."""
    return type.element if isinstance(type, (MemRefType, TensorType)) else type


def fill_body(operand_types: list[Type]) -> Region:
    """The region that the custom form of `linalg.fill` leaves out: it yields the value."""
    region = Region()
    block = region.add_block([element_type(type) if _is_container(type) else type for type in operand_types])
    Builder.at_end(block, UNKNOWN).create(YIELD, block.arguments[:1])
    return region


def _is_container(type: Type) -> bool:
    return is_memref(type) or is_tensor(type)


# fill ::= attribute-dict? (`ins` typed-operands)? (`outs` typed-operands)? attribute-dict? (`->` result-types)?
@FILL.parser
def _parse_fill(parser: Parser, state: OpState) -> None:
    parser.optional_attribute_dict(state)
    inputs, outputs = _parse_operands(parser, "ins"), _parse_operands(parser, "outs")
    state.operands = inputs + outputs
    state.set_segments([len(inputs), len(outputs)])
    parser.optional_attribute_dict(state)
    state.result_types = parser.optional_arrow_types()
    if len(state.operands) != 2:
        raise parser.custom_error(
            f"[parseNamedStructuredOpRegion] ods-gen generated region expects 2 args, got {len(state.operands)}"
        )
    state.add_region(fill_body(types_of(state.operands)))


# typed-operands ::= `(` ssa-use (`,` ssa-use)* `:` type (`,` type)* `)`
def _parse_operands(parser: Parser, keyword: str) -> list[Value]:
    if not parser.accept(keyword):
        return []
    parser.expect("(")
    start = parser.start
    operands, types = parser.operands(), parser.colon_types()
    parser.expect(")")
    return parser.resolve_each(operands, types, start)


@FILL.printer
def _print_fill(printer: Printer, op: Operation) -> None:
    printer.optional_attribute_dict(op, ["linalg.memoized_indexing_maps"])
    for keyword, operand in zip(("ins", "outs"), op.operands, strict=True):
        printer.write(f" {keyword}({operand.label} : ")
        printer.type(operand.type)
        printer.write(")")
    printer.optional_arrow_types(op.result_types)


@FILL.verifier
def _verify_operands(op: Operation) -> None:
    if len(op.group("inputs")) != 1 or len(op.operands) != 2:
        raise op.plain_error("expected op with 1 input and 1 output")
    value, output = op.operand_types
    if _is_container(value):
        raise op.plain_error("expected op with scalar input")
    if value is not element_type(output):
        raise op.error(f"expected fill value type ('{value}') to match output element type ('{element_type(output)}')")


@FILL.region_verifier
def _verify_results_and_body(op: Operation) -> None:
    output = op.operands[1].type
    if len(op.results) != is_tensor(output):
        raise op.error(
            f"expected the number of tensor results ({len(op.results)}) to be equal to the number of output tensors "
            f"({int(is_tensor(output))})"
        )
    if op.results and op.result.type is not output:
        raise op.error(
            f"expected type of operand #1 ('{output}') to match type of corresponding result ('{op.result.type}')"
        )
    if op.regions[0].is_empty:
        raise op.error("expects to have 1 region with 1 block")
    if len(op.body.arguments) != 2:
        raise op.error(
            "expected as many non-induction variable region arguments as the number of input/output operands"
        )
    for argument in op.body.arguments:
        wanted = _scalar_type(op.operands[argument.index].type)
        if argument.type is not wanted:
            raise op.error(
                f"expected type of bb argument #{argument.index} ('{argument.type}') to match element or self type of "
                f"the corresponding operand ('{wanted}')"
            )


# yield ::= (ssa-use (`,` ssa-use)*)? attribute-dict? (`:` type (`,` type)*)?
@YIELD.parser
def _parse_yield(parser: Parser, state: OpState) -> None:
    start = parser.start
    operands = parser.operands()
    parser.optional_attribute_dict(state)
    state.operands = parser.resolve_each(operands, parser.colon_types() if operands else [], start)


@YIELD.printer
def _print_yield(printer: Printer, op: Operation) -> None:
    printer.write(" " if op.operands else "")
    printer.values(op.operands)
    printer.optional_attribute_dict(op)
    printer.write(" : " if op.operands else "")
    printer.types(op.operand_types)


@YIELD.verifier
def _verify_yield(op: Operation) -> None:
    parent = op.parent_op
    if parent is not None and parent.has(FOREIGN):
        return
    if parent is None or parent.definition is not FILL:
        raise op.error("expected parent op with LinalgOp interface")
    if len(op.operands) != 1:
        raise op.error(
            f"expected number of yield values ({len(op.operands)}) to match the number of inits / outs operands of the "
            "enclosing LinalgOp (1)"
        )
    given, wanted = op.operands[0].type, _scalar_type(parent.operands[1].type)
    if given is not wanted:
        raise op.error(
            f"type of yield operand 1 ('{given}') doesn't match the element type of the enclosing linalg.generic op "
            f"('{wanted}')"
        )
