"""The custom syntax that structured ops share."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyasyncopt.dialects.common.typed_operands import parse_typed_operands, print_typed_operands
from pyasyncopt.dialects.linalg.bodies import Formula, UnsupportedTypes, build_body
from pyasyncopt.dialects.linalg.dialect import MEMOIZED_MAPS
from pyasyncopt.dialects.linalg.structured import inputs_of, outputs_of
from pyasyncopt.ir.attributes import AffineMapAttr, ArrayAttr, DictionaryAttr
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.traits import SEGMENTED
from pyasyncopt.syntax.properties import first_misfit

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer
    from pyasyncopt.syntax.state import OpState

_SHOWN_ELSEWHERE: Final = [MEMOIZED_MAPS, "indexing_maps", "kind"]


# operands ::= (`<` attribute-dict `>`)? attribute-dict? (`ins` typed-operands)? (`outs` typed-operands)?
def parse_operands(parser: Parser, state: OpState) -> list[Value]:
    """Gives the outputs."""
    if parser.accept("<"):
        state.attributes.update(parse_dictionary(parser))
        parser.expect(">")
    start = parser.start
    if parser.token == "{":
        parser.attribute_dict(state.attributes)
    inputs = parse_typed_operands(parser) if parser.accept("ins") else []
    outputs = parse_typed_operands(parser, parser.start) if parser.accept("outs") else []
    state.operands = inputs + outputs
    if state.definition.traits & SEGMENTED:
        state.set_segments([len(inputs), len(outputs)])
    complaint = first_misfit(state.definition, state.attributes)
    if complaint:
        raise parser.custom_error(complaint, start)
    return outputs


def parse_dictionary(parser: Parser) -> dict[str, Attribute]:
    """It may be an alias."""
    start = parser.start
    dictionary = parser.attribute()
    if not isinstance(dictionary, DictionaryAttr):
        raise parser.custom_error("invalid kind of attribute specified", start)
    return dictionary.entries


def print_operands(printer: Printer, op: Operation) -> None:
    print_typed_operands(printer, " ins", inputs_of(op))
    print_typed_operands(printer, " outs", outputs_of(op))


# named-op ::= operands attribute-dict? (`->` result-types)?
def parse_named(parser: Parser, state: OpState, operand_count: int, formula: Formula) -> None:
    start = parser.start
    parse_operands(parser, state)
    parser.optional_attribute_dict(state)
    state.result_types = parser.optional_arrow_types()
    if len(state.operands) != operand_count:
        counts = f"expects {operand_count} args, got {len(state.operands)}"
        raise parser.custom_error(f"[parseNamedStructuredOpRegion] ods-gen generated region {counts}")
    try:
        state.add_region(build_body(formula, state))
    except UnsupportedTypes as error:
        raise parser.custom_error(str(error), start) from None


def print_named(printer: Printer, op: Operation) -> None:
    elided = [name for name in _SHOWN_ELSEWHERE if name == MEMOIZED_MAPS or name in op.definition.properties]
    printer.optional_attribute_dict(op, elided)
    print_operands(printer, op)
    printer.optional_arrow_types(op.result_types)


# indexing-maps ::= `indexing_maps` `=` `[` affine-map,+ `]`
def parse_optional_maps(parser: Parser, is_one_attribute: bool) -> Attribute | None:
    """Where the list `is_one_attribute`, it may be an alias or empty."""
    if not parser.accept("indexing_maps"):
        return None
    parser.expect("=")
    if not is_one_attribute:
        parser.expect("[")
        maps = parser.separated(lambda: _parse_map(parser))
        parser.expect("]")
        return ArrayAttr.get(maps)
    start = parser.start
    array = parser.attribute()
    if not isinstance(array, ArrayAttr):
        raise parser.custom_error("invalid kind of attribute specified", start)
    if not all(isinstance(entry, AffineMapAttr) for entry in array.values):
        raise parser.custom_error("element of indexing_maps array is not an affine_map")
    return array


def _parse_map(parser: Parser) -> Attribute:
    map = parser.attribute()
    if not isinstance(map, AffineMapAttr):
        raise parser.custom_error("expected affine map attribute")
    return map


def print_maps_unless(printer: Printer, op: Operation, default: Attribute | None) -> None:
    maps = op.attributes.get("indexing_maps", default)
    if maps is not None and maps is not default:
        printer.write(" indexing_maps = ")
        printer.attribute(maps)
