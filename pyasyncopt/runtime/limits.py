"""How much a program may ask of a run."""

from typing import Final

MOST_DEPTH: Final = 200_000  # of calls, and of tasks that start tasks
MOST_ELEMENTS: Final = 1 << 28  # in all the buffers that are not yet freed; also in one tensor or vector
LEAST_ON_STACK: Final = 128  # elements that a buffer there counts as, for its bookkeeping
MOST_RANK: Final = 30  # NumPy's own limit is 32 or 64, and lanes and elements that are vectors add axes
MOST_STRANDS: Final = 500_000  # unfinished tasks and GPU ops; also the threads that are under way at once
