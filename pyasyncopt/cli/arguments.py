"""Reads a command line by LLVM's rules: one dash or two, no abbreviations, and passes in order."""

from __future__ import annotations

import os
from typing import Final, final

from pyasyncopt.api import load_plugin
from pyasyncopt.cli.flags import FLAGS, IMPLIED_VALUES, NEEDS, PASS_NAMES, SHORT_NAMES
from pyasyncopt.passes.options import BOOLEAN
from pyasyncopt.passes.table import PassDef, all_passes, find_pass

PROGRAM: Final = "pyasyncopt"

_MAX_RESPONSE_DEPTH: Final = 16


class UsageError(Exception):
    pass


@final
class Arguments:
    """Where a flag is repeated its last value counts, except for `names`."""

    def __init__(self) -> None:
        self.input = "-"
        self.passes: list[tuple[PassDef, str]] = []  # each with the text of its options
        self.values: dict[str, list[str]] = {}

    def has(self, flag: str) -> bool:
        return flag in self.values

    def text(self, flag: str) -> str:
        return self.values[flag][-1] if flag in self.values else FLAGS[flag].default

    def is_on(self, flag: str) -> bool:
        return self.text(flag) == "true"

    def integer(self, flag: str) -> int | None:
        return int(self.text(flag)) if self.has(flag) else None

    def names(self, flag: str) -> list[str]:
        return [name for value in self.values.get(flag, []) for name in value.split(",")]


def read_arguments(words: list[str]) -> Arguments:
    """Loads the plugins that the words name, since those may define the passes that others name."""
    arguments = Arguments()
    try:
        inputs, others = _take_flags(_expand_response_files(words, 0), arguments.values)
        for path in arguments.values.get("load-plugin", []):
            load_plugin(path)
        arguments.passes = [_pass_flag(word) for word in others]
        _check_combinations(arguments)
    except ValueError as error:
        raise UsageError(str(error)) from None
    if len(inputs) > 1:
        raise UsageError(
            "Too many positional arguments specified!\n"
            f"Can specify at most 1 positional arguments: See: {PROGRAM} --help"
        )
    if inputs:
        arguments.input = inputs[0]
    return arguments


def _expand_response_files(words: list[str], depth: int) -> list[str]:
    expanded: list[str] = []
    for word in words:
        if word.startswith("@") and os.path.exists(word[1:]):
            if depth == _MAX_RESPONSE_DEPTH:
                raise UsageError(f"recursive expansion of: '{word[1:]}'")
            expanded += _expand_response_files(_words_in(word[1:]), depth + 1)
        else:
            expanded.append(word)
    return expanded


def _words_in(path: str) -> list[str]:
    import shlex

    try:
        with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
            text = file.read()
        if "\0" in text:
            raise ValueError("it is not UTF-8 text")
        return shlex.split(text)
    except (OSError, ValueError) as error:
        raise UsageError(f"cannot read response file '{path}': {error}") from None


def _split(word: str) -> tuple[str, str, str]:
    return word.removeprefix("-").removeprefix("-").partition("=")


def _take_flags(words: list[str], values: dict[str, list[str]]) -> tuple[list[str], list[str]]:
    """Fills in `values`, and returns the inputs and the flags that are not in the table."""
    inputs: list[str] = []
    others: list[str] = []
    remaining = iter(words)
    for word in remaining:
        name, equals, text = _split(word)
        flag = FLAGS.get(SHORT_NAMES.get(name, name))
        if word == "--":
            inputs += remaining
        elif word == "-" or not word.startswith("-"):
            inputs.append(word)
        elif flag is None:
            others.append(word)
        else:
            value = text if equals or flag.kind == BOOLEAN or flag.name in IMPLIED_VALUES else next(remaining, None)
            if value is None:
                raise flag.refusal("requires a value!")
            values.setdefault(flag.name, []).append(flag.read(value or IMPLIED_VALUES.get(flag.name, "")))
    return inputs, others


def _pass_flag(word: str) -> tuple[PassDef, str]:
    name, _, options = _split(word)
    definition = find_pass(name)
    if definition is not None:
        return definition, options
    from difflib import get_close_matches

    from pyasyncopt.passes.upstream import is_upstream_flag, is_upstream_pass

    if is_upstream_pass(name) or is_upstream_flag(name):
        kind = "pass" if is_upstream_pass(name) else "flag"
        raise UsageError(f"'-{name}' is a {kind} of mlir-opt's that {PROGRAM} does not have.  Try: '{PROGRAM} --help'")
    message = f"Unknown command line argument '{word}'.  Try: '{PROGRAM} --help'"
    for nearest in get_close_matches(name, [*FLAGS, *[known.name for known in all_passes()]], n=1, cutoff=0.3):
        message += f"\n{PROGRAM}: Did you mean '--{nearest}'?"
    raise UsageError(message)


def _check_combinations(arguments: Arguments) -> None:
    for flag in [FLAGS[name] for name in arguments.values]:
        if flag.kind == PASS_NAMES:
            for name in arguments.names(flag.name):
                if find_pass(name) is None:
                    raise flag.refusal(f"Cannot find option named '{name}'!")
        if flag.name in NEEDS and not any(map(arguments.has, NEEDS[flag.name])):
            raise flag.refusal(f"has no effect without --{' or --'.join(NEEDS[flag.name])}")
