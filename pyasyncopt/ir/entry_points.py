"""Finds the plugins that installed packages offer. It is asked only about names that nothing else knows."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Final

from pyasyncopt.ir.diagnostics import describe_exception, error_at
from pyasyncopt.ir.locations import UNKNOWN

DIALECTS: Final = "pyasyncopt.dialects"
PASSES: Final = "pyasyncopt.passes"


@cache
def offered(group: str) -> dict[str, str]:
    """The module that defines each dialect or pass of the entry point `group`."""
    if not _is_mentioned(group):
        return {}
    from importlib.metadata import entry_points

    return {entry.name: entry.module for entry in entry_points(group=group)}


def _is_mentioned(group: str) -> bool:
    """Any foreign op or attribute leads here, and importing `importlib.metadata` would add half to a small run."""
    for folder in filter(os.path.isdir, sys.path):
        with suppress(OSError):
            for name in os.listdir(folder):
                if name.endswith((".dist-info", ".egg-info")) and f"[{group}]" in _entry_points_text(folder, name):
                    return True
    return False


def _entry_points_text(folder: str, distribution: str) -> str:
    try:
        with open(os.path.join(folder, distribution, "entry_points.txt"), encoding="latin-1") as file:
            return file.read()
    except OSError:
        return ""


def load_offered(group: str, name: str) -> None:
    module = offered(group).get(name)
    if module is not None:
        try:
            import_module(module)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raise error_at(UNKNOWN, f"cannot load plugin '{module}': {describe_exception(error)}") from error
