"""Loads a plugin from its file."""

from __future__ import annotations

import os
import sys

from pyasyncopt.ir.diagnostics import describe_exception, error_at
from pyasyncopt.ir.locations import UNKNOWN, FileLocation, Location


def load_plugin(path: str | os.PathLike[str]) -> None:
    """Runs a Python file that defines dialects, patterns or passes, unless it has been run already."""
    from importlib.machinery import SourceFileLoader
    from importlib.util import module_from_spec, spec_from_loader

    from pyasyncopt.ir.plugin_faults import MODULE_PREFIX

    file = os.fspath(path)
    name = MODULE_PREFIX + os.fsencode(os.path.realpath(file)).hex()
    if name in sys.modules:
        return
    loader = SourceFileLoader(name, file)
    spec = spec_from_loader(name, loader)
    assert spec is not None
    sys.modules[name] = module_from_spec(spec)
    try:
        loader.exec_module(sys.modules[name])
    except BaseException as error:
        del sys.modules[name]
        if isinstance(error, KeyboardInterrupt):
            raise
        message = f"cannot load plugin '{file}': {describe_exception(error)}"
        raise error_at(_last_line_run(error, file), message) from error


def _last_line_run(error: BaseException, file: str) -> Location:
    from traceback import extract_tb

    lines = [frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == file]
    line = lines[-1] if lines else error.lineno if isinstance(error, SyntaxError) else None
    return FileLocation.get(file, line, 1) if line else UNKNOWN
