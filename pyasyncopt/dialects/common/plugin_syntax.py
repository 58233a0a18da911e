"""What stands in for the C++ parser, printer or result names of an imported op."""

from __future__ import annotations

from pyasyncopt.dialects.common.function_syntax import parse_function, print_function
from pyasyncopt.dialects.common.functions import FUNCTION_PROPERTIES, MATCHES_SIGNATURE
from pyasyncopt.ir.declarations import Rule
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.invariants import unmet_constraint
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.traits import FUNCTION
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.state import OpState


def names_of_groups(op: Operation) -> list[str]:
    """For `OpDef.result_names`: each group of results is named as it is declared."""
    sizes = [(group.name, len(op.values_of(group))) for group in op.definition.results]
    return ["" if index else name for name, size in sizes for index in range(size)]


def use_function_syntax(definition: OpDef) -> None:
    """Makes an op with a `sym_name`, a `function_type` and one region a function, written as `func.func` is."""
    definition.traits |= FUNCTION

    def verify(op: Operation) -> None:
        for name, constraint in FUNCTION_PROPERTIES.items():
            if name in op.attributes and not constraint.accepts(op.attributes[name]):
                raise op.error(unmet_constraint(name, constraint))

    definition.adopt([Rule(verify), MATCHES_SIGNATURE], definition.effects)
    definition.parser(parse_function)
    definition.printer(print_function)


def read_only_generic_form(definition: OpDef, why: str) -> None:
    """Has the custom form of an op refused with an error that says `why`."""

    def refuse(parser: Parser, state: OpState) -> None:
        way_out = "print the input with `mlir-opt -mlir-print-op-generic`, or give the op a syntax in its plugin"
        raise parser.custom_error(f"can be read only in generic form, because {why}: {way_out}", state.offset)

    definition.parser(refuse)
