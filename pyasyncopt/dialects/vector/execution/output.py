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
    write = assembler.machine.write
    end = _MARKS[PUNCTUATION.keyword(op.attributes["punctuation"])]
    if "stringLiteral" in op.attributes:
        end = op.string("stringLiteral")
    assembler.switch_point()
    if op.operands:
        spell = formatter(op.operands[0].type)
        assembler.evaluate(lambda value: write(spell(value) + end))
    else:
        assembler.evaluate(lambda: write(end))
