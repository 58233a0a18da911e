"""The command: from arguments to an exit status."""

from __future__ import annotations

from pyasyncopt.cli.arguments import PROGRAM, Arguments, UsageError, read_arguments
from pyasyncopt.cli.console import Console, open_console
from pyasyncopt.cli.files import FileError, Output, read_input
from pyasyncopt.cli.flags import SECTIONS
from pyasyncopt.cli.job import Job
from pyasyncopt.cli.messages import Formatter
from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.ir.headroom import DEEP_STACK, PAUSED_COLLECTOR


def run_command(words: list[str]) -> int:
    console = open_console()
    try:
        with DEEP_STACK, PAUSED_COLLECTOR:
            return 0 if _obey(read_arguments(words), console) else 1
    except UsageError as error:
        console.write(f"{PROGRAM}: {error}\n")
    except FileError as error:
        console.write(f"{error}\n")
    except DiagnosticError as error:
        for diagnostic in error.diagnostics:
            console.show(Formatter().messages(diagnostic))
    except MemoryError:
        console.write(f"{PROGRAM}: out of memory\n")
    except BrokenPipeError:
        pass  # the reader has seen enough
    finally:
        console.end_progress()
    return 1


def _obey(arguments: Arguments, console: Console) -> bool:
    if any(arguments.is_on(flag.name) for flag in SECTIONS["Information"]):
        # Only here: importing click takes as long as all the rest of a small run.
        from pyasyncopt.cli.help import information

        output = Output("-", console)
        output.write(information(arguments))
        output.commit()
        return True
    output = Output(arguments.text("o"), console)
    if arguments.has("import-dialect"):
        from pyasyncopt.importer import import_dialects

        if arguments.input != "-" or arguments.passes:
            raise UsageError("-import-dialect writes a plugin, and takes neither an input nor passes")
        output.write(import_dialects(read_input(arguments.text("import-dialect"))))
        output.commit()
        return True
    job = Job(arguments, output, console)
    try:
        succeeded = job.process(read_input(arguments.input))
    finally:
        output.flush()
    if succeeded:
        output.commit()
    return succeeded
