"""What the command says about itself: help and shell completion, by click; the version; the listings."""

from __future__ import annotations

import sys
from importlib.machinery import EXTENSION_SUFFIXES

import click

from pyasyncopt import __version__
from pyasyncopt.cli.arguments import PROGRAM, Arguments
from pyasyncopt.cli.flags import FILE, IMPLIED_VALUES, PASS_NAMES, SECTIONS
from pyasyncopt.ir import entry_points
from pyasyncopt.ir.dialect import dialect_names
from pyasyncopt.ir.operation import Operation
from pyasyncopt.passes.options import BOOLEAN, Option
from pyasyncopt.passes.table import all_passes

_DESCRIPTION = """Reads MLIR from INPUT or standard input, runs passes on it, and prints or runs the result.

Every flag takes one dash or two. Passes run left to right, and take their options as in
-canonicalize='top-down=false max-iterations=4'; -list-passes shows them. @FILE reads more arguments from FILE."""


class _Command(click.Command):
    def __init__(self) -> None:
        self.sections = {title: [_click_option(flag) for flag in flags] for title, flags in SECTIONS.items()}
        self.sections["Passes"] = [_click_option(Option(each.name, False, each.summary)) for each in all_passes()]
        parameters: list[click.Parameter] = [click.Argument(["input"], type=click.Path(), required=False)]
        parameters += [option for options in self.sections.values() for option in options]
        super().__init__(PROGRAM, params=parameters, help=_DESCRIPTION, add_help_option=False)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, options in self.sections.items():
            with formatter.section(title):
                rows = [(option.opts[0] + (option.metavar or ""), option.help or "") for option in options]
                formatter.write_dl(rows, col_max=42)


def value_hint(flag: Option) -> str:
    """What follows the name of a flag in help."""
    if flag.kind == BOOLEAN:
        return "[=false]" if flag.default == "true" else ""
    return f"[={flag.placeholder}]" if flag.name in IMPLIED_VALUES else f"={flag.placeholder}"


def _click_option(flag: Option) -> click.Option:
    spellings = list(dict.fromkeys([f"-{flag.name}", flag.spelling]))
    if flag.kind == BOOLEAN or flag.name in IMPLIED_VALUES:
        return click.Option(spellings, is_flag=True, help=flag.summary, metavar=value_hint(flag))
    choices = [definition.name for definition in all_passes()] if flag.kind == PASS_NAMES else flag.choices
    kind = click.Path() if flag.kind == FILE else click.Choice(choices) if choices else click.STRING
    return click.Option(spellings, type=kind, help=flag.summary, metavar=value_hint(flag))


def complete() -> None:
    """Answers the shell's request, which is in the environment, and exits."""
    _Command().main([], PROGRAM)


def information(arguments: Arguments) -> str:
    if arguments.is_on("help"):
        command = _Command()
        return command.get_help(click.Context(command, info_name=PROGRAM, max_content_width=120)) + "\n"
    if arguments.is_on("version"):
        core = str(sys.modules[Operation.__module__].__file__)
        build = "compiled" if core.endswith(tuple(EXTENSION_SUFFIXES)) else "uncompiled"
        return f"{PROGRAM} {__version__} ({build}), after mlir-opt 22\n"
    if arguments.is_on("show-dialects"):
        names = sorted({*dialect_names(), *entry_points.offered(entry_points.DIALECTS)})
        return f"Available Dialects: {','.join(names)}\n"
    return _pass_listing()


def _pass_listing() -> str:
    lines = ["Passes:"]
    for definition in all_passes():
        lines.append(f"  --{definition.name:<53} -   {definition.summary}")
        for option in definition.options.values():
            usage = f"{option.name}={option.placeholder}".removesuffix("=")
            lines.append(f"    --{usage:<51} - {option.summary}")
    return "\n".join(lines) + "\n"
