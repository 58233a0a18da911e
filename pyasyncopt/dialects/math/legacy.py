"""The old spellings of the `math` dialect."""

from __future__ import annotations

from pyasyncopt.dialects.legacy import renamed
from pyasyncopt.dialects.math import ABSF, DIALECT

renamed(DIALECT, "abs", ABSF)
