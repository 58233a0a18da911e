"""`linalg.generic`, which spells out its loops, its maps and its body."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyasyncopt.dialects.linalg.dialect import ITERATOR_TYPE, MAPS_ATTR
from pyasyncopt.dialects.linalg.structured import Loops, inputs_of, maps_in, outputs_of, structured_op
from pyasyncopt.dialects.linalg.syntax import parse_dictionary, parse_operands, print_operands
from pyasyncopt.ir.attributes import ArrayAttr, DictionaryAttr, StringAttr
from pyasyncopt.ir.constraints import STRING_ATTR, array_attr_of
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer
    from pyasyncopt.syntax.state import OpState


def _loops(op: Operation) -> Loops:
    reduction = ITERATOR_TYPE.get("reduction")
    iterators = op.attribute("iterator_types", ArrayAttr).values
    return Loops(maps_in(op.attributes["indexing_maps"]), [iterator is reduction for iterator in iterators])


GENERIC: Final = structured_op(
    "generic",
    "Runs its body on the elements that its maps give, for each point of a nest of loops",
    _loops,
    {
        "indexing_maps": MAPS_ATTR,
        "iterator_types": array_attr_of(ITERATOR_TYPE.constraint, "Iterator type should be an enum."),
        "doc": STRING_ATTR.optional(),
        "library_call": STRING_ATTR.optional(),
    },
)
GENERIC.argument_names(lambda op: ["in"] * len(inputs_of(op)) + ["out"] * len(outputs_of(op)))


# generic ::= attribute-dict operands (`attrs` `=` attribute-dict)? region (`->` result-types)?
@GENERIC.parser
def _parse(parser: Parser, state: OpState) -> None:
    start = parser.start
    state.attributes.update(parse_dictionary(parser))
    iterators = state.attributes.get("iterator_types")
    if not isinstance(iterators, ArrayAttr):
        raise parser.custom_error('expected "iterator_types" array attribute', start)
    state.attributes["iterator_types"] = ArrayAttr.get([_iterator(parser, each) for each in iterators.values])
    parse_operands(parser, state)
    if parser.accept("attrs"):
        parser.expect("=")
        parser.optional_attribute_dict(state)
    state.add_region(parser.region())
    state.result_types = parser.optional_arrow_types()


def _iterator(parser: Parser, written: Attribute) -> Attribute:
    if not isinstance(written, StringAttr):
        return written
    if written.value not in ITERATOR_TYPE.cases:
        raise parser.custom_error(f"unexpected iterator_type ({written.value})")
    return ITERATOR_TYPE.get(written.value)


@GENERIC.printer
def _print(printer: Printer, op: Operation) -> None:
    traits = {name: op.attributes[name] for name in GENERIC.properties if name in op.attributes}
    iterators = op.attribute("iterator_types", ArrayAttr).values
    traits["iterator_types"] = ArrayAttr.get([StringAttr.get(ITERATOR_TYPE.keyword(each)) for each in iterators])
    printer.optional_dictionary(DictionaryAttr.get(traits))
    print_operands(printer, op)
    if not all(GENERIC.is_property(name) for name in op.attributes):
        printer.write(" attrs = ")
        printer.optional_attribute_dict(op, list(traits))
    printer.write(" ")
    printer.region(op.regions[0])
    printer.optional_arrow_types(op.result_types)
