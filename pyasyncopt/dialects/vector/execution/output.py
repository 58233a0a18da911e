"""`vector.print`."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.vector import PRINT, PUNCTUATION
from pyasyncopt.ir.operation import Operation
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.printing import formatter
from pyasyncopt.runtime.registry import prepares

_MARKS: Final = {"no_punctuation": "", "newline": "\n", "comma": ", ", "open": "( ", "close": " )"}


@prepares(PRINT)
def _print(assembler: Assembler, op: Operation) -> None:
    end = _MARKS[PUNCTUATION.keyword(op.attributes["punctuation"])]
    if "stringLiteral" in op.attributes:
        end = op.string("stringLiteral")
    spell = formatter(op.operands[0].type) if op.operands else str
    assembler.print(lambda *values: "".join(map(spell, values)) + end)
