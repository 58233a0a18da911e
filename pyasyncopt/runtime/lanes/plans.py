"""What lanes need to know about code before they run it."""

from __future__ import annotations

import sys
from math import prod
from typing import Final, final

from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.shaped import VectorType
from pyasyncopt.runtime.code import Code
from pyasyncopt.runtime.lanes.claims import Habits
from pyasyncopt.runtime.values import is_number

NEVER_SPREAD: Final = 1 << 10  # as the rank of a register that cannot hold an array with an axis for the lanes


def _successors(code: Code) -> list[Code]:
    is_end = code.returns is not None or (code.action is not None and code.in_lanes is None)
    return [] if is_end else code.successors


@final
class Plan:
    """Lanes that have parted meet again if those at the code that is first in `order` always go next.

    `live` has the registers that matter at the start of each code. A register holds a value for each lane if it is an
    array of more than its rank in `ranks`.
    """

    def __init__(self, entry: Code, types: list[Type]) -> None:
        self.entry = entry
        self.types = types
        self.ranks = [
            0 if is_number(type) else type.rank if isinstance(type, VectorType) else NEVER_SPREAD for type in types
        ]
        codes = _reverse_post_order(entry)
        self.order = {code: position for position, code in enumerate(codes)}
        self.live = _liveness(codes)
        made = [types[output] for code in codes for step in code.steps for output in step.outputs]
        self.largest_vector = max([prod(type.shape) for type in made if isinstance(type, VectorType)], default=0)
        self.may_meet = any(code.in_lanes is not None and code.in_lanes.lanes is not None for code in codes)
        # What earlier runs have taught: to leave it to the plain path, to take fewer lanes at once, or to look more
        # closely at some buffers.
        self.is_unfit = False
        self.most_lanes = sys.maxsize
        self.habits: dict[object, Habits] = {}


def _reverse_post_order(entry: Code) -> list[Code]:
    """The way out of a loop is its last successor, and is visited first, so that it comes after the whole loop."""
    finished: list[Code] = []
    seen, stack = {entry}, [(entry, _successors(entry))]
    while stack:
        code, rest = stack[-1]
        if not rest:
            finished.append(code)
            stack.pop()
        elif (successor := rest.pop()) not in seen:
            seen.add(successor)
            stack.append((successor, _successors(successor)))
    return finished[::-1]


def _liveness(codes: list[Code]) -> dict[Code, list[int]]:
    live: dict[Code, set[int]] = {code: set() for code in codes}
    has_changed = True
    while has_changed:
        has_changed = False
        for code in reversed(codes):
            needed = set(code.returns or ()).union(*[live[successor] for successor in _successors(code)])
            if code.selector is not None:
                needed.add(code.selector)
            for step in reversed([*code.steps, code.in_lanes] if code.in_lanes else code.steps):
                needed.difference_update(step.outputs)
                needed.update(step.inputs)
            has_changed |= needed != live[code]
            live[code] = needed
    return {code: sorted(registers) for code, registers in live.items()}
