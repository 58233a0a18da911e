"""Reads pipelines and pass options from text. pyparsing is slow to import: import this only when there is some."""

from __future__ import annotations

from difflib import get_close_matches
from itertools import accumulate
from typing import Final, NamedTuple, NoReturn

import pyparsing as pp

from pyasyncopt.ir.diagnostics import DiagnosticError, error_at
from pyasyncopt.ir.locations import UNKNOWN
from pyasyncopt.passes.pipeline import Pass, Pipeline
from pyasyncopt.passes.table import ANY, PassDef, all_passes, find_pass

_MAX_NESTING: Final = 32


class _Element(NamedTuple):
    offset: int
    name: str
    options: str
    inner: list[_Element] | None


def _refuse(message: str) -> pp.ParserElement:
    def fail(text: str, offset: int, _: pp.ParseResults) -> NoReturn:
        raise pp.ParseFatalException(text, offset, message)

    return pp.Empty().set_parse_action(fail)


def _element(text: str, offset: int, found: pp.ParseResults) -> _Element:
    inner = list(found["inner"]) if "inner" in found else None
    return _Element(offset, found[0].strip(), found["options"][1:-1] if "options" in found else "", inner)


def _steps_grammar() -> pp.ParserElement:
    """steps ::= step (`,` step)*;  step ::= name | name `{` options `}` | name `(` steps `)`"""
    steps = pp.Forward()
    braces = pp.original_text_for(pp.nested_expr("{", "}", ignore_expr=pp.NoMatch()))
    options = pp.FollowedBy("{") + (braces("options") | _refuse("missing closing '}' while processing pass options"))
    unclosed = pp.FollowedBy(pp.StringEnd()) + _refuse("encountered unbalanced parentheses while parsing pipeline")
    unseparated = _refuse("expected ',' after parsing pipeline")
    inner = pp.Suppress("(") + pp.Group(steps)("inner") + (pp.Suppress(")") | unclosed | unseparated)
    step = (pp.Regex(r"[^,(){]*") + pp.Opt(options | inner)).set_parse_action(_element)
    steps <<= pp.DelimitedList(step)
    unopened = pp.FollowedBy(")") + _refuse(
        "encountered extra closing ')' creating unbalanced parentheses while parsing pipeline"
    )
    return (steps + (pp.StringEnd() | unopened | unseparated)).parse_with_tabs()


def _options_grammar() -> pp.ParserElement:
    """options ::= (name (`=` value)?)*, where a value has spaces only inside quotes or braces"""
    braces = pp.original_text_for(pp.nested_expr("{", "}"))
    piece = pp.Regex(r"\"[^\"]*\"|'[^']*'|[^\s{\"']+") | braces
    setting = pp.Group(pp.Regex(r"[^\s=]+") + pp.Opt(pp.Suppress("=") + pp.ZeroOrMore(~pp.White() + piece)))
    return pp.ZeroOrMore(setting).parse_with_tabs()


_STEPS: Final = _steps_grammar()
_OPTIONS: Final = _options_grammar()


def parse_pipeline(text: str) -> Pipeline:
    """Reads `anchor(steps)`."""
    anchor, _, steps = text.strip().partition("(")
    if not anchor or not steps.endswith(")"):
        raise error_at(
            UNKNOWN, "expected pass pipeline to be wrapped with the anchor operation type, e.g. 'builtin.module(...)'"
        )
    return parse_steps(anchor.strip(), steps[:-1])


def parse_steps(anchor: str, text: str) -> Pipeline:
    if not text.strip():
        return Pipeline(anchor, [])
    _check_nesting(text)
    try:
        return _resolve(anchor, list(_STEPS.parse_string(text)), text)
    except pp.ParseBaseException as error:
        raise _error_in(text, error.loc, error.msg) from None


def parse_pass(definition: PassDef, options: str) -> Pass:
    _check_nesting(options)
    try:
        settings = _OPTIONS.parse_string(options, parse_all=True)
        return Pass(definition, [(name, _unwrapped("".join(value))) for name, *value in settings])
    except pp.ParseBaseException as error:
        reason = f"<Pass-Options-Parser>: expected an option at '{options[error.loc :]}'"
    except ValueError as error:
        reason = str(error)
    raise _not_added(definition.name, options, reason)


def _check_nesting(text: str) -> None:
    if max(accumulate((char in "({") - (char in ")}") for char in text), default=0) > _MAX_NESTING:
        raise error_at(UNKNOWN, f"pass pipeline is nested more than {_MAX_NESTING} levels deep")


def _unwrapped(value: str) -> str:
    return value[1:-1].strip() if len(value) > 1 and value[0] + value[-1] in ("{}", '""', "''") else value


def _resolve(anchor: str, elements: list[_Element], text: str) -> Pipeline:
    pipeline = Pipeline(anchor, [])
    for offset, name, options, inner in elements:
        if inner is not None:
            pipeline.steps.append(_resolve(name, inner, text))
            continue
        definition = find_pass(name)
        if definition is None:
            error = _error_in(text, offset, f"'{name}' does not refer to a registered pass or pass pipeline")
            for nearest in get_close_matches(name, [known.name for known in all_passes()], n=1):
                error.note(UNKNOWN, f"did you mean '{nearest}'?")
            raise error
        if ANY not in (anchor, definition.anchor) and anchor != definition.anchor:
            raise _not_added(
                name,
                options,
                f"Can't add pass '{definition.title}' restricted to '{definition.anchor}' "
                f"on a PassManager intended to run on '{anchor}', did you intend to nest?",
            )
        pipeline.steps.append(parse_pass(definition, options))
    return pipeline


def _not_added(name: str, options: str, reason: str) -> DiagnosticError:
    return error_at(UNKNOWN, f"{reason}\nfailed to add `{name}` with options `{options}`\n")


def _error_in(text: str, offset: int, message: str) -> DiagnosticError:
    column = pp.col(offset, text)
    return error_at(
        UNKNOWN,
        f"MLIR Textual PassPipeline Parser:{pp.lineno(offset, text)}:{column}: error: {message}\n"
        f"{pp.line(offset, text)}\n{'^':>{column}}\n",
    )
