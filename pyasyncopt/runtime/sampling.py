"""mlir-runner's random numbers, as they come out with GNU's C++ library."""

from __future__ import annotations

from typing import Final, final

import numpy as np

_WORD: Final = 1 << 32


@final
class Generator:
    """A Mersenne Twister of 32 bits."""

    def __init__(self, seed: int) -> None:
        self._state = np.random.RandomState(seed % _WORD)

    def _word(self) -> int:
        return int(self._state.randint(_WORD, dtype=np.uint32))

    def below(self, count: int) -> int:
        """Draws that would favour some numbers are made again."""
        while count > _WORD:
            number = self.below((count - 1) // _WORD + 1) * _WORD + self._word()
            if number < count:
                return number
        while True:
            number, remainder = divmod(self._word() * count, _WORD)
            if remainder >= _WORD % count:
                return number

    def permutation(self, count: int) -> list[int]:
        """Each number is swapped with one up to itself. A draw serves two of them if it has the bits."""
        numbers, at = list(range(count)), 1
        while at < count:
            is_paired = count * count < _WORD and (count - at) % 2 == 0
            others = divmod(self.below((at + 1) * (at + 2)), at + 2) if is_paired else (self.below(at + 1),)
            for other in others:
                numbers[at], numbers[other] = numbers[other], numbers[at]
                at += 1
        return numbers
