"""Ops that read, change and write an element in one step."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyasyncopt.dialects.memref.dialect import DIALECT, parse_element, print_element, resolve_element
from pyasyncopt.dialects.memref.layout import ranked_type
from pyasyncopt.ir.constraints import (
    ANY_FLOAT,
    ANY_MEMREF,
    ANY_REGION,
    ANY_SIGNLESS_INTEGER,
    ANY_TYPE,
    INDEX_TYPE,
    any_of,
    shaped_of,
)
from pyasyncopt.ir.declarations import READ, WRITE, Effect, Variadic
from pyasyncopt.ir.effects import is_effect_free
from pyasyncopt.ir.enums import Enumeration
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.rules import all_types_match, type_follows
from pyasyncopt.ir.shaped import element_type
from pyasyncopt.ir.traits import FOREIGN, PURE, RECURSIVE_EFFECTS, RETURN_LIKE, TERMINATOR
from pyasyncopt.ir.types import FloatType

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer
    from pyasyncopt.syntax.state import OpState

ATOMIC_RMW_KIND: Final = Enumeration(
    "addf addi andi assign maximumf maxnumf maxs maxu minimumf minnumf mins minu mulf muli ori xori".split()  # noqa: SIM905
)
_KINDS_OF_ANY_TYPE: Final = ("assign", "maxnumf", "minnumf")  # the last two only because mlir-opt accepts them

_NUMBER: Final = any_of([ANY_SIGNLESS_INTEGER, ANY_FLOAT])
_MEMREF_OF_NUMBERS: Final = shaped_of(ANY_MEMREF, _NUMBER, f"memref of {_NUMBER.summary} values")
_UPDATE: Final = [Effect(READ, "memref"), Effect(WRITE, "memref")]

ATOMIC_RMW: Final = DIALECT.op(
    "atomic_rmw",
    summary="Combines a value into one element atomically",
    operands={"value": _NUMBER, "memref": _MEMREF_OF_NUMBERS, "indices": Variadic(INDEX_TYPE)},
    properties={"kind": ATOMIC_RMW_KIND.constraint},
    results={"result": _NUMBER},
    rules=[
        all_types_match("value", "result"),
        type_follows("value type matches element type of memref", "memref", "value", element_type),
    ],
    effects=_UPDATE,
    syntax="$kind $value `,` $memref `[` $indices `]` attr-dict `:` `(` type($value) `,` type($memref) `)`"
    " `->` type($result)",
)


@ATOMIC_RMW.verifier
def _verify_atomic_rmw(op: Operation) -> None:
    if len(op.operands) - 2 != ranked_type(op.operands[1]).rank:
        raise op.error("expects the number of subscripts to be equal to memref rank")
    kind = ATOMIC_RMW_KIND.keyword(op.attributes["kind"])
    wants_float = kind.endswith("f")
    if kind not in _KINDS_OF_ANY_TYPE and wants_float != isinstance(op.result.type, FloatType):
        raise op.error(f"with kind '{kind}' expects {'a floating-point' if wants_float else 'an integer'} type")


ATOMIC_YIELD: Final = DIALECT.op(
    "atomic_yield",
    summary="Gives the new value of a `memref.generic_atomic_rmw`",
    operands={"result": ANY_TYPE},
    traits=PURE | TERMINATOR | RETURN_LIKE,
    parents=["memref.generic_atomic_rmw"],
    syntax="$result attr-dict `:` type($result)",
)


@ATOMIC_YIELD.verifier
def _verify_yield(op: Operation) -> None:
    assert op.parent_op is not None
    given, wanted = op.operands[0].type, op.parent_op.result.type
    if given is not wanted:
        raise op.error(f"types mismatch between yield op: '{given}' and its parent: '{wanted}'")


GENERIC_ATOMIC_RMW: Final = DIALECT.op(
    "generic_atomic_rmw",
    summary="Replaces one element atomically by what a region computes from it",
    operands={"memref": _MEMREF_OF_NUMBERS, "indices": Variadic(INDEX_TYPE)},
    results={"result": _NUMBER},
    regions={"atomic_body": ANY_REGION},
    rules=[type_follows("result type matches element type of memref", "memref", "result", element_type)],
    effects=_UPDATE,
    implicit_terminator=ATOMIC_YIELD.name,
)


@GENERIC_ATOMIC_RMW.verifier
def _verify_update(op: Operation) -> None:
    arguments = op.regions[0].arguments
    if len(arguments) != 1:
        raise op.error("expected single number of entry block arguments")
    if arguments[0].type is not op.result.type:
        raise op.error("expected block argument of the same type result type")
    for inner in op.regions[0].walk(post_order=True):
        if not inner.has(FOREIGN | RECURSIVE_EFFECTS) and not is_effect_free(inner):
            raise inner.plain_error(f"body of '{op.name}' should contain only operations with no side effects")


# generic-atomic-rmw ::= element `:` type region attribute-dict?
@GENERIC_ATOMIC_RMW.parser
def _parse_update(parser: Parser, state: OpState) -> None:
    element = parse_element(parser)
    type = parser.colon_type()
    state.operands = resolve_element(parser, element, type)
    state.add_region(parser.region())
    parser.optional_attribute_dict(state)
    state.result_types = [element_type(type)]


@GENERIC_ATOMIC_RMW.printer
def _print_update(printer: Printer, op: Operation) -> None:
    print_element(printer, op.operands)
    printer.write(" : ")
    printer.type(op.operands[0].type)
    printer.write(" ")
    printer.region(op.regions[0])
    printer.optional_attribute_dict(op)
