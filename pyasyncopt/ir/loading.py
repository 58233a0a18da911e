"""Imports on first need, so that no thread meets a module that another is halfway through."""

from __future__ import annotations

from _thread import RLock
from importlib import import_module
from typing import Final, final

LOADING: Final = RLock()  # held while anything defines dialects, ops or passes
_finished: Final[set[str]] = set()
_under_way: Final[list[str]] = []


def load(module: str, if_present: bool = False) -> bool:
    """Says whether `module` is sure to be whole: one that is asked for in the middle of an import may not be."""
    if module in _finished:
        return True
    with LOADING:
        _under_way.append(module)
        try:
            import_module(module)
        except ModuleNotFoundError as error:
            if not if_present or error.name != module:
                raise
        finally:
            _under_way.pop()
        if not _under_way:
            _finished.add(module)
        return not _under_way


@final
class Aspects:
    """The modules of a dialect's package that say more about its ops, such as `rewrites` and `meaning`."""

    def __init__(self, package: str) -> None:
        self.package = package
        self.elsewhere: dict[str, str] = {}  # the module of each aspect that is not in the package
        self._loaded = {""}  # an interface without an aspect is attached where its op is defined

    def load(self, aspect: str) -> bool:
        if aspect in self._loaded:
            return True
        if aspect in self.elsewhere:
            is_whole = load(self.elsewhere[aspect])
        else:
            is_whole = not self.package or load(f"{self.package}.{aspect}", if_present=True)
        if is_whole:
            self._loaded.add(aspect)
        return is_whole
