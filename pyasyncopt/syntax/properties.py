"""Properties in text: the short forms of custom syntax, and the `<{...}>` of the generic form."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyasyncopt.ir.attributes import DenseArrayAttr, DictionaryAttr, StringAttr, i32_array
from pyasyncopt.ir.builder import share_results_evenly
from pyasyncopt.ir.constraints import I32_ARRAY_ATTR, AttrConstraint
from pyasyncopt.ir.declarations import Group
from pyasyncopt.ir.definition import RESULT_SEGMENT_SIZES, SEGMENT_SIZES, OpDef
from pyasyncopt.ir.diagnostics import DiagnosticError, error_at
from pyasyncopt.ir.enums import Enumeration
from pyasyncopt.ir.families import stripped
from pyasyncopt.ir.interned import WITH_TYPE, WITHOUT_TYPE, Attribute, Spelling
from pyasyncopt.ir.invariants import unmet_constraint
from pyasyncopt.ir.quoting import keyword_or_string, symbol_name
from pyasyncopt.ir.traits import FOREIGN, RESULT_SEGMENTED, SEGMENTED
from pyasyncopt.syntax.lexer import KEYWORD, STRING, SYMBOL_NAME
from pyasyncopt.syntax.state import OpState

if TYPE_CHECKING:
    from pyasyncopt.syntax.attribute_parser import AttributeParser


def read_property(parser: AttributeParser, name: str, constraint: AttrConstraint) -> Attribute:
    if constraint.enumeration is not None:
        return _read_keyword(parser, name, constraint.enumeration)
    if constraint.is_symbol_name:
        return StringAttr.get(parser.symbol_name())
    return parser.attribute_of_kind(constraint, constraint.value_type)


def read_optional_property(parser: AttributeParser, name: str, constraint: AttrConstraint) -> Attribute | None:
    start = parser.start
    if constraint.enumeration is not None:
        is_present = parser.kind == STRING or parser.token in constraint.enumeration.attributes
        return _read_keyword(parser, name, constraint.enumeration) if is_present else None
    if constraint.is_symbol_name:
        return StringAttr.get(parser.symbol_name()) if parser.kind == SYMBOL_NAME else None
    if constraint.kind_name == "builtin.string" and parser.kind != STRING:
        return None
    if constraint.kind_name == "builtin.array" and parser.token != "[":
        return None
    if parser.token == "<" and constraint.family is not None and constraint.family.syntax.startswith("`<`"):
        return read_property(parser, name, constraint)  # without its mnemonic, as it is printed
    attribute = parser.optional_attribute(constraint.value_type)
    return None if attribute is None else parser.check_kind(attribute, constraint, start)


def _read_keyword(parser: AttributeParser, name: str, enumeration: Enumeration) -> Attribute:
    start, cases = parser.start, enumeration.attributes
    if parser.kind == KEYWORD and parser.token in cases:
        return cases[parser.take()]
    if parser.kind != STRING:
        wanted = f"one of the following enum values for attribute '{name}' [{', '.join(cases)}]"
        raise parser.custom_error(f"expected string or keyword containing {wanted}")
    keyword = parser.string()
    found = enumeration.find(keyword)
    if found is None:
        raise parser.custom_error(f'invalid {name} attribute specification: "{keyword}"', start)
    return found


def spell_property(spelling: Spelling, attribute: Attribute, constraint: AttrConstraint) -> str:
    if constraint.enumeration is not None:
        return keyword_or_string(constraint.enumeration.keyword(attribute))
    if constraint.is_symbol_name and isinstance(attribute, StringAttr):
        return symbol_name(attribute.value)
    if constraint.family is not None:
        return stripped(attribute, spelling)
    if constraint.array_of is not None and isinstance(attribute, DenseArrayAttr):
        return f"[{attribute.spell_values()}]"
    return spelling.of_attribute(attribute, WITH_TYPE if constraint.value_type is None else WITHOUT_TYPE)


def first_misfit(definition: OpDef, attributes: dict[str, Attribute]) -> str:
    """The complaint about the first property among `attributes` that breaks its constraint, or nothing."""
    misfits = [
        name
        for name, constraint in definition.properties.items()
        if name in attributes and not constraint.accepts(attributes[name])
    ]
    if not misfits:
        return ""
    name = min(misfits)
    return f"'{definition.name}' op {unmet_constraint(name, definition.properties[name])}"


def drop_misfits(state: OpState) -> None:
    """A property of the wrong kind in an attribute dictionary counts as absent."""
    for name, constraint in state.definition.properties.items():
        if name in state.attributes and not constraint.kind(state.attributes[name]):
            del state.attributes[name]


def may_be_old(state: OpState) -> bool:
    """Whether a known op's generic form is not quite what today's printer would write."""
    definition, properties = state.definition, state.properties
    is_segmented = definition.traits & SEGMENTED != 0
    if not isinstance(properties, DictionaryAttr):
        return is_segmented or len(definition.named_properties) > 0
    if not is_segmented and not definition.named_properties:
        return True
    for named in definition.named_properties:
        attribute = properties.entries.get(named.name)
        if not (named.constraint.is_optional if attribute is None else named.constraint.accepts(attribute)):
            return True
    if is_segmented:
        sizes = properties.entries.get(SEGMENT_SIZES)
        return not isinstance(sizes, DenseArrayAttr) or len(sizes.values) != len(definition.operands)
    has_fixed_shape = not (definition.variadic_operands or definition.variadic_results or definition.region_groups)
    return has_fixed_shape and not definition.successors and len(state.result_types) != len(definition.results)


def adopt_generic_properties(state: OpState) -> None:
    """Moves the `<{...}>` of a known op in with its other attributes."""
    definition = state.definition
    if definition.traits & FOREIGN:
        return
    if state.properties is None:
        complaint = first_misfit(definition, state.attributes)
        if complaint:
            raise error_at(state.location, complaint)
    else:
        drop_misfits(state)
    if definition.traits & SEGMENTED:
        given = state.attributes.pop("operand_segment_sizes", None)
        given = state.attributes.get(SEGMENT_SIZES, given)
        fits = given is not None and not _segments_complaint(definition.operands, given)
        state.attributes[SEGMENT_SIZES] = given if given and fits else i32_array([0] * len(definition.operands))
    if state.properties is not None:
        state.attributes.update(checked_properties(state, state.properties))
        state.properties = None
    if definition.traits & RESULT_SEGMENTED:
        share_results_evenly(definition, state.attributes, len(state.result_types))


def checked_properties(state: OpState, properties: Attribute) -> dict[str, Attribute]:
    definition = state.definition
    if not definition.properties and not definition.traits & SEGMENTED:
        raise _invalid_properties(state, "this operation does not support properties")
    if not isinstance(properties, DictionaryAttr):
        raise _invalid_properties(state, "expected DictionaryAttr to set properties")
    checked: dict[str, Attribute] = {}
    for name, attribute in properties.entries.items():
        constraint = definition.properties.get(name)
        if constraint is not None:
            if not constraint.accepts(attribute) and not constraint.kind(attribute):
                raise _invalid_properties(state, f"Invalid attribute `{name}` in property conversion: {attribute}")
            checked[name] = attribute
    if definition.traits & SEGMENTED:
        sizes = properties.entries.get(SEGMENT_SIZES) or properties.entries.get("operand_segment_sizes")
        _adopt_segments(state, checked, SEGMENT_SIZES, definition.operands, sizes)
    if definition.traits & RESULT_SEGMENTED:
        sizes = properties.entries.get(RESULT_SEGMENT_SIZES) or properties.entries.get("result_segment_sizes")
        _adopt_segments(state, checked, RESULT_SEGMENT_SIZES, definition.results, sizes)
    return checked


def _adopt_segments(
    state: OpState, checked: dict[str, Attribute], name: str, groups: list[Group], sizes: Attribute | None
) -> None:
    if sizes is not None:
        complaint = _segments_complaint(groups, sizes)
        if complaint:
            raise _invalid_properties(state, complaint)
        checked[name] = sizes


def _segments_complaint(groups: list[Group], sizes: Attribute) -> str:
    if not isinstance(sizes, DenseArrayAttr) or not I32_ARRAY_ATTR.accepts(sizes):
        return "expected DenseI32ArrayAttr for key `value`"
    if len(sizes.values) != len(groups):
        return f"size mismatch in attribute conversion: {len(sizes.values)} vs {len(groups)}"
    return ""


def _invalid_properties(state: OpState, why: str) -> DiagnosticError:
    return error_at(state.location, f"invalid properties {state.properties} for op {state.definition.name}: {why}")
