"""Prints a whole op: labels first, then aliases, the op, and resources."""

from __future__ import annotations

from typing import Final, final

from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.traits import ISOLATED
from pyasyncopt.syntax.aliases import PrinterSpelling
from pyasyncopt.syntax.naming import Namer
from pyasyncopt.syntax.printer import Printer
from pyasyncopt.syntax.resources import ResourceGroups, resource_trailer

_MOST_ELEMENTS_IN_DIAGNOSTICS: Final = 16


@final
class PrintOptions:
    """The settings that are no arguments help to debug. With some of them the text does not read back."""

    def __init__(self, generic: bool = False, debug_info: bool = False, local_scope: bool = False) -> None:
        self.generic = generic
        self.debug_info = debug_info
        self.local_scope = local_scope
        self.most_elements: int | None = None  # of an attribute, before it is elided
        self.most_listed: int | None = None  # before it is written in hexadecimal
        self.longest_resource: int | None = None
        self.skips_regions = False
        self.shows_users = False
        self.unique_labels = False
        self.labels_from_locations = False


def keep_external_resources(top: Operation, resources: ResourceGroups) -> None:
    """Has the entries that other tools left in a file's metadata printed after `top` again."""
    top.extras.external_resources = resources


def external_resources(top: Operation) -> ResourceGroups:
    return top.extras.external_resources


def print_op(op: Operation, options: PrintOptions | None = None) -> str:
    return "".join(print_in_pieces(op, options))


def print_in_pieces(op: Operation, options: PrintOptions | None = None) -> list[str]:
    """A top op is printed as a file, which ends in a newline. Any other, or with `local_scope`, has no aliases."""
    options = options or PrintOptions()
    is_file = op.parent is None and not options.local_scope
    spelling = PrinterSpelling(is_file)
    spelling.most_elements, spelling.most_listed = options.most_elements, options.most_listed
    chunks = _print_with(op, spelling, options)
    if not is_file:
        return chunks
    holds = spelling.settle()
    head = spelling.definitions(trailing=False)
    if not holds:
        chunks = _print_with(op, spelling, options)
    tail = spelling.definitions(trailing=True)
    resources = resource_trailer(spelling.used_resources, external_resources(op), options.longest_resource)
    return [head, *chunks, "\n", tail, resources]


def print_for_diagnostic(op: Operation, debug_info: bool = False) -> str:
    for inner in op.walk():
        for operand in inner.operands:
            operand.label = "<<UNKNOWN SSA VALUE>>"  # stays so if it is defined out of reach
    options = PrintOptions(generic=True, debug_info=debug_info, local_scope=True)
    options.most_elements = _MOST_ELEMENTS_IN_DIAGNOSTICS
    return print_op(op, options)


def _label_root(op: Operation) -> Operation:
    outer = op.parent_op
    while outer is not None and not op.has(ISOLATED):
        op, outer = outer, outer.parent_op
    return op


def _print_with(op: Operation, spelling: PrinterSpelling, options: PrintOptions) -> list[str]:
    namer, root = Namer(options.generic), _label_root(op)
    printer = Printer(spelling, namer, options.debug_info)
    printer.skips_regions = options.skips_regions
    if options.shows_users or options.unique_labels or options.labels_from_locations:
        from pyasyncopt.syntax.debug_labels import DebugLabels

        labels = DebugLabels(options.generic, options.unique_labels, options.labels_from_locations, options.shows_users)
        labels.label_all(root)
        printer.user_comments = labels if options.shows_users else None
    else:
        namer.label_all(root, root is op)
    printer.operation(op)
    return printer.chunks()
