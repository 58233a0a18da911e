"""What a caller may choose about a run."""

from __future__ import annotations

from os import PathLike
from typing import NamedTuple


class RunOptions(NamedTuple):
    """`schedules` random schedules are tried after the first, which is itself random if there is a `schedule_seed`."""

    entry: str = "main"
    schedules: int = 0
    schedule_seed: int | None = None
    trace: str | PathLike[str] | None = None
    max_steps: int | None = None
