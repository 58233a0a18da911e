"""Lets Ctrl-C into compiled code, which by itself never looks for signals."""

from __future__ import annotations

from typing import Final, final

from pyasyncopt.native import handle_signals

_OPS_BETWEEN_LOOKS: Final = 4096


@final
class _Pulse:
    def __init__(self) -> None:
        self._left = _OPS_BETWEEN_LOOKS

    def beat(self) -> None:
        """For each op that is made, verified, rewritten or printed. It may raise `KeyboardInterrupt`."""
        self._left -= 1
        if self._left <= 0:
            self._left = _OPS_BETWEEN_LOOKS
            handle_signals()


PULSE: Final = _Pulse()
