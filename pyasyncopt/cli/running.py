"""`-run`, with its arguments and results."""

from __future__ import annotations

import gc
import os
from collections.abc import Callable

from pyasyncopt.cli.arguments import Arguments
from pyasyncopt.cli.files import Output
from pyasyncopt.files import write_file
from pyasyncopt.ir.diagnostics import Diagnostic, error_at
from pyasyncopt.ir.operation import Operation
from pyasyncopt.runtime.entry import data_type, find_entry, result_types
from pyasyncopt.runtime.options import RunOptions
from pyasyncopt.runtime.runner import execute


def run_options(arguments: Arguments, module: Operation) -> RunOptions:
    """The entry function's arguments in them are new each time."""
    entry, texts, data = find_entry(module, arguments.text("entry")), arguments.values.get("arg", []), []
    if texts or entry.body.arguments:
        from pyasyncopt.runtime.data_files import read_arguments

        data = read_arguments(entry, texts)
    return RunOptions(
        entry=arguments.text("entry"),
        schedules=int(arguments.text("schedules")),
        schedule_seed=arguments.integer("schedule-seed"),
        trace=arguments.text("trace") or None,
        max_steps=arguments.integer("max-steps"),
        arguments=data,
        checks=[check for check in arguments.names("checks") if check],
        keep_going=arguments.is_on("keep-going"),
    )


def run(module: Operation, arguments: Arguments, output: Output, emit: Callable[[Diagnostic], None]) -> None:
    options, path = run_options(arguments, module), arguments.text("results")
    entry = find_entry(module, options.entry)
    if arguments.has("compare-with"):
        from pyasyncopt.debugging.comparison import steady_clock

        options = options._replace(clock=steady_clock())
    inputs = [
        each
        for each in (arguments.input, arguments.text("compare-with"), *arguments.values.get("arg", []))
        if os.path.isfile(each)
    ]
    for written in (path, arguments.text("trace")):
        if os.path.isfile(written) and any(os.path.samefile(written, each) for each in inputs):
            raise error_at(entry.location, f"cannot write to '{written}': it is an input")

    def warn(warning: Diagnostic) -> None:
        output.flush()
        emit(warning)

    printed: list[str] = []

    def write_and_keep(text: str) -> None:
        printed.append(text)
        output.write(text)

    gc.enable()  # unlike a pass, a program can make garbage without end
    try:
        results = execute(module, options, write_and_keep if arguments.has("compare-with") else output.write, warn)
    finally:
        gc.disable()
        output.flush()  # what the program printed comes before its fault
    if path:
        from pyasyncopt.runtime.data_files import results_file

        types = [data_type(type) for type in [*[each.type for each in entry.body.arguments], *result_types(entry)]]
        try:
            write_file(path, results_file(options.arguments, results, types))
        except OSError as error:
            raise error_at(entry.location, f"cannot write the results to '{path}': {error.strerror}") from None
    if arguments.has("compare-with"):
        from pyasyncopt.cli.comparing import compare_with_file
        from pyasyncopt.debugging.comparison import Behaviour

        compare_with_file(module, Behaviour.of(entry, "".join(printed), options.arguments, results), arguments)
