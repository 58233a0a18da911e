"""Turns an exception in a plugin's code into an error at the plugin's line."""

from __future__ import annotations

from typing import Final

from pyasyncopt.ir import entry_points
from pyasyncopt.ir.diagnostics import DeclarationError, DiagnosticError, describe_exception, error_at
from pyasyncopt.ir.locations import UNKNOWN, FileLocation

MODULE_PREFIX: Final = "pyasyncopt_plugin_"  # of the modules that are loaded from a file


def blame_plugin(error: BaseException, activity: str, culprit: object = None) -> DiagnosticError | None:
    """None if no plugin had a part in `error`. `culprit` is the function to blame if none was running."""
    from traceback import walk_tb

    if isinstance(error, KeyboardInterrupt):
        return None
    places = [
        (frame.f_code, line)
        for frame, line in walk_tb(error.__traceback__)
        if _is_plugin(frame.f_globals.get("__name__"))
    ]
    code = getattr(culprit, "__code__", None)
    if not places and code is not None and _is_plugin(getattr(culprit, "__module__", None)):
        places.append((code, code.co_firstlineno))
    if not places and isinstance(error, DeclarationError):
        return error_at(UNKNOWN, f"plugin failed {activity}: {error}")
    if not places:
        return None
    code, line = places[-1]
    blamed = error_at(
        FileLocation.get(code.co_filename, line, 1), f"plugin failed {activity}: {describe_exception(error)}"
    )
    if len(places) > 1:
        code, line = places[0]
        blamed.note(FileLocation.get(code.co_filename, line, 1), f"reached from '{code.co_name}'")
    return blamed


def _is_plugin(module: object) -> bool:
    if not isinstance(module, str):
        return False
    offered = [
        *entry_points.offered(entry_points.DIALECTS).values(),
        *entry_points.offered(entry_points.PASSES).values(),
    ]
    return module.startswith(MODULE_PREFIX) or module.partition(".")[0] in [name.partition(".")[0] for name in offered]
