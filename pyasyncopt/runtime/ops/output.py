"""`vector.print`."""

from __future__ import annotations

from typing import Final

from pyasyncopt.ir.operation import Operation
from pyasyncopt.runtime.assembler import Assembler, keyword_of, prepares
from pyasyncopt.runtime.printing import formatter

_PUNCTUATION: Final = {"no_punctuation": "", "newline": "\n", "comma": ", ", "open": "( ", "close": " )"}


@prepares("vector.print")
def _print(assembler: Assembler, op: Operation) -> None:
    write = assembler.machine.write
    end = (
        op.string("stringLiteral") if "stringLiteral" in op.attributes else _PUNCTUATION[keyword_of(op, "punctuation")]
    )
    assembler.switch_point()
    if op.operands:
        spell = formatter(op.operands[0].type)
        assembler.evaluate(lambda value: write(spell(value) + end))
    else:
        assembler.evaluate(lambda: write(end))
