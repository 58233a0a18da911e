"""The parser's `OldSpellings`."""

from __future__ import annotations

from pyasyncopt.dialects.legacy import OldForms
from pyasyncopt.dialects.legacy.custom import read_custom_op, read_stray_operands
from pyasyncopt.dialects.legacy.generic import find_renamed, upgrade_generic_op
from pyasyncopt.dialects.legacy.keywords import renamed_keyword
from pyasyncopt.dialects.legacy.names import BODY_ENDS
from pyasyncopt.dialects.legacy.types import read_retired_attribute, read_retired_type, read_strides, read_type_alias
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.diagnostics import DiagnosticError, error_at
from pyasyncopt.ir.invariants import verify_invariants
from pyasyncopt.ir.operation import Block, Operation
from pyasyncopt.syntax.parser import Parser

__all__ = [
    "find_renamed",
    "note_terminator",
    "read_custom_op",
    "read_retired_attribute",
    "read_retired_type",
    "read_stray_operands",
    "read_strides",
    "read_type_alias",
    "renamed_keyword",
    "upgrade_file",
    "upgrade_generic_op",
]


def note_terminator(parser: Parser, op: OpDef, terminator: OpDef) -> None:
    forms = op.interface(OldForms)
    parser.met_old_syntax |= forms is not None and terminator in forms.terminators


def upgrade_file(top: Block) -> None:
    for op in [op for root in top.ops for op in root.walk(post_order=True)]:
        forms = op.definition.interface(OldForms)
        if op.name in BODY_ENDS and not op.results and not op.regions:
            op.erase()
        elif forms is not None and forms.is_retired:
            _replace_retired(op, forms)
        elif forms is not None:
            for finish in forms.finishers:
                finish(op)


def _replace_retired(op: Operation, forms: OldForms) -> None:
    """One that was invalid in its own time too gets today's error."""
    try:
        verify_invariants(op)
        for finish in forms.finishers:
            finish(op)
    except DiagnosticError as error:
        why = f"earlier releases had it, but not in this form: {error.diagnostics[0].message}"
        raise error_at(op.location, f"custom op '{op.name}' is unknown").note(op.location, why) from None
