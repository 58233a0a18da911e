"""The `cf` dialect: branches between blocks, and assertions."""

import pyasyncopt.dialects.cf.syntax  # noqa: F401 - gives cf.switch its custom form
from pyasyncopt.dialects.cf.ops import ASSERT, BR, COND_BR, DIALECT, SWITCH, branch, case_values, cond_branch, switch

__all__ = ["ASSERT", "BR", "COND_BR", "DIALECT", "SWITCH", "branch", "case_values", "cond_branch", "switch"]
