"""Finds the plugins that installed packages offer. It is asked only about names that nothing else knows."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import Final

from pyasyncopt.ir.diagnostics import error_at
from pyasyncopt.ir.locations import UNKNOWN

DIALECTS: Final = "pyasyncopt.dialects"
PASSES: Final = "pyasyncopt.passes"


@cache
def offered(group: str) -> dict[str, str]:
    """The module that defines each dialect or pass of the entry point `group`."""
    from importlib.metadata import entry_points

    return {entry.name: entry.module for entry in entry_points(group=group)}


def load_offered(group: str, name: str) -> None:
    module = offered(group).get(name)
    if module is not None:
        try:
            import_module(module)
        except Exception as error:
            raise error_at(UNKNOWN, f"cannot load plugin '{module}': {type(error).__name__}: {error}") from error
