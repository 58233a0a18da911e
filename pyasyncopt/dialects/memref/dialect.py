"""The dialect, and the constraints and checks that its ops share."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyasyncopt.dialects.memref.layout import is_strided
from pyasyncopt.ir.constraints import ANY_MEMREF, ANY_TYPE, I64_ATTR, MEMREF_KIND, TypeConstraint, integer_where
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.dialect import Dialect
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Value
from pyasyncopt.ir.shaped import MemRefType
from pyasyncopt.ir.types import INDEX

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer
    from pyasyncopt.syntax.state import Operand


def is_power_of_two(value: int) -> bool:
    return value > 0 and value & (value - 1) == 0


DIALECT: Final = Dialect("memref")

STRIDED_MEMREF: Final = TypeConstraint(f"strided {ANY_MEMREF.summary}", is_strided, kind=MEMREF_KIND)
ALIGNMENT: Final = integer_where(
    I64_ATTR, "whose value is positive and whose value is a power of two > 0", is_power_of_two
).optional()


def memref_1d_of(element: TypeConstraint = ANY_TYPE) -> TypeConstraint:
    return TypeConstraint(
        f"1D memref of {element.summary} values",
        lambda type: isinstance(type, MemRefType) and type.rank == 1 and element.accepts(type.element),
        kind=MEMREF_KIND,
    )


def of_any_kind(constraint: TypeConstraint) -> TypeConstraint:
    """Leaves it to the verifier, not the parser, to refuse a type that is no memref."""
    return TypeConstraint(constraint.summary, constraint.accepts)


def named(definition: OpDef) -> OpDef:
    """Has the result printed as the op's mnemonic: `%subview`."""
    names = [definition.name.removeprefix("memref.")]
    definition.result_names(lambda op: names)
    return definition


# element ::= ssa-use `[` (ssa-use (`,` ssa-use)*)? `]`
def parse_element(parser: Parser) -> list[Operand]:
    """A memref and then its indices."""
    return [parser.operand(), *parser.delimited_operands("[")]


def resolve_element(parser: Parser, element: list[Operand], type: Type) -> list[Value]:
    return [parser.resolve(element[0], type), *parser.resolve_all(element[1:], INDEX)]


def parse_colon_memref(parser: Parser) -> Type:
    colon = parser.start
    type = parser.colon_type()
    if not isinstance(type, MemRefType):
        raise parser.custom_error(f"invalid kind of type specified: expected builtin.memref, but found '{type}'", colon)
    return type


def print_element(printer: Printer, element: list[Value]) -> None:
    printer.write(f" {element[0].label}[")
    printer.values(element[1:])
    printer.write("]")
