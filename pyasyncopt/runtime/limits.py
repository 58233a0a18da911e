"""How much a program may ask of the interpreter."""

from typing import Final

MOST_DEPTH: Final = 200_000  # of calls, and of tasks that start tasks
MOST_ELEMENTS: Final = 1 << 26  # in all the buffers that are not yet freed
MOST_LANES: Final = 1 << 20  # in one vector
MOST_STRANDS: Final = 500_000  # unfinished tasks and GPU ops; also the threads of one block
