"""Prints a whole op: labels first, then aliases, the op, and resources."""

from __future__ import annotations

from typing import Final, final

from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.traits import ISOLATED
from pyasyncopt.syntax.aliases import PrinterSpelling
from pyasyncopt.syntax.naming import Namer
from pyasyncopt.syntax.printer import Printer
from pyasyncopt.syntax.resources import ResourceGroups, resource_trailer

_external_resources: Final[dict[Operation, ResourceGroups]] = {}


@final
class PrintOptions:
    def __init__(self, generic: bool = False, debug_info: bool = False, local_scope: bool = False) -> None:
        self.generic = generic
        self.debug_info = debug_info
        self.local_scope = local_scope


def keep_external_resources(top: Operation, resources: ResourceGroups) -> None:
    """Has the entries that other tools left in a file's metadata printed after `top` again."""
    _external_resources[top] = resources


def print_op(op: Operation, options: PrintOptions | None = None) -> str:
    """A top op is printed as a file, which ends in a newline. Any other, or with `local_scope`, has no aliases."""
    options = options or PrintOptions()
    is_file = op.parent is None and not options.local_scope
    spelling = PrinterSpelling(is_file)
    chunks = _print_with(op, spelling, options)
    if not is_file:
        return "".join(chunks)
    holds = spelling.settle()
    head = spelling.definitions(trailing=False)
    if not holds:
        chunks = _print_with(op, spelling, options)
    tail = spelling.definitions(trailing=True)
    resources = resource_trailer(spelling.used_resources, _external_resources.get(op, {}))
    return "".join([head, *chunks, "\n", tail, resources])


def print_for_diagnostic(op: Operation, debug_info: bool = False) -> str:
    for inner in op.walk():
        for operand in inner.operands:
            operand.label = "<<UNKNOWN SSA VALUE>>"  # stays so if it is defined out of reach
    return print_op(op, PrintOptions(generic=True, debug_info=debug_info, local_scope=True))


def _label_root(op: Operation) -> Operation:
    outer = op.parent_op
    while outer is not None and not op.has(ISOLATED):
        op, outer = outer, outer.parent_op
    return op


def _print_with(op: Operation, spelling: PrinterSpelling, options: PrintOptions) -> list[str]:
    namer, root = Namer(options.generic), _label_root(op)
    namer.label_all(root, root is op)
    printer = Printer(spelling, namer, options.debug_info)
    printer.operation(op)
    return printer.chunks()
