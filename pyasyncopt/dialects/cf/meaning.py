"""Where branches go, and what an assertion asks."""

from __future__ import annotations

from collections.abc import Sequence

from pyasyncopt.dialects.cf.ops import ASSERT, BR, COND_BR, DIALECT, SWITCH
from pyasyncopt.interfaces.control import Asserts, Branches
from pyasyncopt.interfaces.inlining import Movable
from pyasyncopt.interfaces.terms import Number, is_equal
from pyasyncopt.ir.elements import DenseElementsAttr
from pyasyncopt.ir.operation import Operation


def _switch_cases(op: Operation) -> Sequence[tuple[Number, int]]:
    cases = op.attributes.get("case_values")
    values = cases.values if isinstance(cases, DenseElementsAttr) else ()
    tests = [is_equal(op.value("flag"), values[index % len(values)]) for index in range(len(op.successors) - 1)]
    return [*[(test, index) for index, test in enumerate(tests, 1)], (1, 0)]


DIALECT.implements(Movable())
ASSERT.implements(Asserts("arg"))
BR.implements(Branches(lambda op: [(1, 0)]))
COND_BR.implements(Branches(lambda op: [(op.value("condition"), 0), (1, 1)]))
SWITCH.implements(Branches(_switch_cases))
