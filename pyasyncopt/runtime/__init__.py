"""Runs a program, with a simulated GPU, and reports its races, deadlocks and other faults.

The `assembler` prepares each function once, as blocks of closures over a list of registers; `ops` says how for each op.
The `machine` runs these blocks for one strand at a time. Strands carry `clocks`, which `races` holds against each
access to memory.
"""

from pyasyncopt.runtime.options import RunOptions
from pyasyncopt.runtime.runner import execute

__all__ = ["RunOptions", "execute"]
