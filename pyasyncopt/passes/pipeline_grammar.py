"""Reads pipelines from text. pyparsing is slow to import: import this only when there is one."""

from __future__ import annotations

from typing import Final, NamedTuple, NoReturn

import pyparsing as pp

from pyasyncopt.ir.diagnostics import DiagnosticError, error_at
from pyasyncopt.ir.locations import UNKNOWN
from pyasyncopt.passes.pipeline import Pipeline
from pyasyncopt.passes.settings import check_nesting, not_added, parse_pass
from pyasyncopt.passes.table import ANY, all_passes, find_pass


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


_STEPS: Final = _steps_grammar()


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
    check_nesting(text)
    try:
        return _resolve(anchor, list(_STEPS.parse_string(text)), text)
    except pp.ParseBaseException as error:
        raise _error_in(text, error.loc, error.msg) from None


def _resolve(anchor: str, elements: list[_Element], text: str) -> Pipeline:
    pipeline = Pipeline(anchor, [])
    for offset, name, options, inner in elements:
        if inner is not None:
            pipeline.steps.append(_resolve(name, inner, text))
            continue
        definition = find_pass(name)
        if definition is None:
            raise _unknown_pass(name, text, offset)
        if ANY not in (anchor, definition.anchor) and anchor != definition.anchor:
            raise not_added(
                name,
                options,
                f"Can't add pass '{definition.title}' restricted to '{definition.anchor}' "
                f"on a PassManager intended to run on '{anchor}', did you intend to nest?",
            )
        pipeline.steps.append(parse_pass(definition, options))
    return pipeline


def _unknown_pass(name: str, text: str, offset: int) -> DiagnosticError:
    from difflib import get_close_matches

    from pyasyncopt.passes.upstream import is_upstream_pass

    error = _error_in(text, offset, f"'{name}' does not refer to a registered pass or pass pipeline")
    if is_upstream_pass(name):
        return error.note(UNKNOWN, f"'{name}' is a pass of mlir-opt's that pyasyncopt does not have")
    for nearest in get_close_matches(name, [known.name for known in all_passes()], n=1):
        error.note(UNKNOWN, f"did you mean '{nearest}'?")
    return error


def _error_in(text: str, offset: int, message: str) -> DiagnosticError:
    column = pp.col(offset, text)
    return error_at(
        UNKNOWN,
        f"MLIR Textual PassPipeline Parser:{pp.lineno(offset, text)}:{column}: error: {message}\n"
        f"{pp.line(offset, text)}\n{'^':>{column}}\n",
    )
