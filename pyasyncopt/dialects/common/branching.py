"""Where the branches of `cf` and `llvm` go. Their first operand decides."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from pyasyncopt.interfaces.control import Branches
from pyasyncopt.interfaces.terms import Number, is_equal
from pyasyncopt.ir.elements import DenseElementsAttr
from pyasyncopt.ir.operation import Operation


def _switch_cases(op: Operation) -> Sequence[tuple[Number, int]]:
    cases = op.attributes.get("case_values")
    values = cases.values if isinstance(cases, DenseElementsAttr) else ()
    tests = [is_equal(op.operands[0], values[index % len(values)]) for index in range(len(op.successors) - 1)]
    return [*[(test, index) for index, test in enumerate(tests, 1)], (1, 0)]


JUMPS: Final = Branches(lambda op: [(1, 0)])
CHOOSES: Final = Branches(lambda op: [(op.operands[0], 0), (1, 1)])
SWITCHES: Final = Branches(_switch_cases)
