"""What a conversion may leave behind."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Final, final

from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.operation import Operation

LEGAL: Final = 0  # left as it is
UNKNOWN: Final = 1  # folded or converted if it can be
ILLEGAL: Final = 2  # the same, but an error if it cannot be

LegalityTest = Callable[[Operation], bool]


@final
class Target:
    """Sorts ops into the `legal` and the `illegal`, by their `OpDef` or by the name of their dialect.

    What is said of an `OpDef` comes first. An op under `legal_if` is legal where its test holds, and illegal
    elsewhere. An `unknown` one is converted where a fold or a pattern applies, and otherwise left. So are the ops that
    are not named, unless `others` says whether they are legal, or is a test that does.
    """

    def __init__(
        self,
        legal: Sequence[OpDef | str] = (),
        illegal: Sequence[OpDef | str] = (),
        legal_if: dict[OpDef | str, LegalityTest] | None = None,
        others: LegalityTest | bool | None = None,
        unknown: Sequence[OpDef | str] = (),
    ) -> None:
        self._rules: dict[OpDef | str, tuple[int, LegalityTest | None]] = {}
        for key in unknown:
            self._rules[key] = (UNKNOWN, None)
        for key in legal:
            self._rules[key] = (LEGAL, None)
        for key in illegal:
            self._rules[key] = (ILLEGAL, None)
        for key, test in (legal_if or {}).items():
            self._rules[key] = (ILLEGAL, test)
        self._others: tuple[int, LegalityTest | None] = (UNKNOWN, None)
        if isinstance(others, bool):
            self._others = (LEGAL if others else ILLEGAL, None)
        elif others is not None:
            self._others = (ILLEGAL, others)

    def rule_for(self, definition: OpDef) -> tuple[int, LegalityTest | None]:
        """The legality of such ops, and the test that makes one legal all the same."""
        if definition in self._rules:
            return self._rules[definition]
        dialect = definition.name.partition(".")[0]
        return self._rules.get(dialect, self._others)
