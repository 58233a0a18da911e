"""What a caller may choose about a run."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import Any, Final, NamedTuple

# The checks that depend on the platform
UNINITIALIZED: Final = "uninitialized"
MEMORY_SPACE: Final = "memory-space"
LEAK: Final = "leak"
CHECKS: Final = (UNINITIALIZED, MEMORY_SPACE, LEAK)


class RunOptions(NamedTuple):
    """`schedules` random schedules are tried after the first, which is itself random if there is a `schedule_seed`."""

    entry: str = "main"
    schedules: int = 0
    schedule_seed: int | None = None
    trace: str | PathLike[str] | None = None
    max_steps: int | None = None
    arguments: Sequence[Any] = ()
    externals: Mapping[str, Callable[..., Any]] = {}
    checks: Sequence[str] = ()
    keep_going: bool = False
    clock: Callable[[], float] | None = None  # the seconds that the program is told, in place of those of its steps
    count_steps: Callable[[int], None] | None = None  # is told how many each schedule took
