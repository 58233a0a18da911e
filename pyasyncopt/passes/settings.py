"""Reads the options that one use of a pass is given, as in `top-down=false max-iterations=4`."""

from __future__ import annotations

from itertools import accumulate
from typing import Final

from pyasyncopt.ir.diagnostics import DiagnosticError, error_at
from pyasyncopt.ir.locations import UNKNOWN
from pyasyncopt.passes.pipeline import Pass
from pyasyncopt.passes.table import PassDef

_MAX_NESTING: Final = 32


def parse_pass(definition: PassDef, options: str) -> Pass:
    try:
        return Pass(definition, [_setting(word) for word in _words(options)])
    except ValueError as error:
        raise not_added(definition.name, options, str(error)) from None


def _words(options: str) -> list[str]:
    if not any(opening in options for opening in "{\"'"):  # then any space separates, and pyparsing can stay unloaded
        return options.split()
    from pyasyncopt.passes.option_grammar import split_options

    check_nesting(options)
    return split_options(options)


def _setting(word: str) -> tuple[str, str]:
    name, _, value = word.partition("=")
    is_wrapped = len(value) > 1 and value[0] + value[-1] in ("{}", '""', "''")
    return name, value[1:-1].strip() if is_wrapped else value


def check_nesting(text: str) -> None:
    """The grammars recurse."""
    if max(accumulate((char in "({") - (char in ")}") for char in text), default=0) > _MAX_NESTING:
        raise error_at(UNKNOWN, f"pass pipeline is nested more than {_MAX_NESTING} levels deep")


def not_added(name: str, options: str, reason: str) -> DiagnosticError:
    return error_at(UNKNOWN, f"{reason}\nfailed to add `{name}` with options `{options}`\n")
