"""Remembers the tokens that the lexer has met, as a state machine with one step for each character.

Most tokens of a file are repeats. Running the machine skips the white space before one, finds its end and gives the
same string as last time, already hashed: less than half the work of scanning it and cutting out a new string.
"""

from __future__ import annotations

from _thread import allocate_lock
from typing import Final, final

_ROW: Final = 128  # a state is the offset of its row, which has a step for each ASCII code
_MOST_STATES: Final = 4096  # past that, new tokens are scanned every time
_LONGEST_TOKEN: Final = 48

UNKNOWN: Final = 0
START: Final = _ROW


@final
class KnownToken:
    def __init__(self, kind: int, text: str) -> None:
        self.kind = kind
        self.text = text


# A positive step is the next state. A negative one is `-index` of the token that the character comes after.
STEPS: Final[list[int]] = [UNKNOWN] * _ROW + [START if chr(code) in " \t\r\n" else UNKNOWN for code in range(_ROW)]
TOKENS: Final[list[KnownToken]] = [KnownToken(0, "")]
_lock: Final = allocate_lock()


def remember(kind: int, token: str, following: int) -> None:
    if len(token) > _LONGEST_TOKEN or len(STEPS) > _MOST_STATES * _ROW:
        return
    with _lock:
        state = START
        for character in token:
            step = state + ord(character)
            if STEPS[step] == UNKNOWN:
                STEPS.extend([UNKNOWN] * _ROW)
                STEPS[step] = len(STEPS) - _ROW
            state = STEPS[step]
        TOKENS.append(KnownToken(kind, token))
        STEPS[state + following] = 1 - len(TOKENS)
