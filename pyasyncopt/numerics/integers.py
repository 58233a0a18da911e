"""Two's-complement arithmetic at any width. Values are signed, so the one-bit `true` is -1."""

from __future__ import annotations

from typing import Final, final

WIDEST_FOLDED: Final = 1 << 13  # dividing and printing are quadratic in the bits, and longer numbers are not read back

_by_width: Final[dict[int, Integers]] = {}


class UndefinedResult(Exception):
    """An operation with undefined behaviour. Folding leaves it alone; running reports the message."""


@final
class Integers:
    """The operations of one width. Comparisons give -1 or 0.

    Where LLVM gives poison, as for a shift by the width or more, these give some value: a program may compute poison
    as long as it does not use it.
    """

    def __init__(self, width: int) -> None:
        self.width = width
        self.mask: int = (1 << width) - 1
        self.largest: int = self.mask >> 1
        self.smallest: int = self.largest - self.mask

    @staticmethod
    def of(width: int) -> Integers:
        found = _by_width.get(width)
        if found is None:
            found = _by_width[width] = Integers(width)
        return found

    def wrap(self, a: int) -> int:
        return a if self.smallest <= a <= self.largest else ((a - self.smallest) & self.mask) + self.smallest

    def unsigned(self, a: int) -> int:
        return a & self.mask

    def add(self, a: int, b: int) -> int:
        result = a + b
        return result if self.smallest <= result <= self.largest else self.wrap(result)

    def subtract(self, a: int, b: int) -> int:
        result = a - b
        return result if self.smallest <= result <= self.largest else self.wrap(result)

    def multiply(self, a: int, b: int) -> int:
        result = a * b
        return result if self.smallest <= result <= self.largest else self.wrap(result)

    def add_with_carry(self, a: int, b: int) -> tuple[int, int]:
        return self.add(a, b), -(((a & self.mask) + (b & self.mask)) >> self.width)

    def multiply_extended(self, a: int, b: int) -> tuple[int, int]:
        """The low and the high half of the product."""
        product = a * b
        return self.wrap(product), self.wrap(product >> self.width)

    def multiply_extended_unsigned(self, a: int, b: int) -> tuple[int, int]:
        return self.multiply_extended(a & self.mask, b & self.mask)

    def _quotient(self, quotient: int) -> int:
        if quotient > self.largest:
            raise UndefinedResult("signed division overflows")
        return quotient

    def divide(self, a: int, b: int) -> int:
        """Rounds toward zero."""
        return self.floor_divide(a, b) if (a < 0) == (b < 0) else self.ceil_divide(a, b)

    def floor_divide(self, a: int, b: int) -> int:
        return self._quotient(a // _divisor(b))

    def ceil_divide(self, a: int, b: int) -> int:
        return self._quotient(-(-a // _divisor(b)))

    def remainder(self, a: int, b: int) -> int:
        """Has the sign of `a`."""
        magnitude = abs(a) % abs(_divisor(b))
        return -magnitude if a < 0 else magnitude

    def divide_unsigned(self, a: int, b: int) -> int:
        return self.wrap((a & self.mask) // _divisor(b & self.mask))

    def ceil_divide_unsigned(self, a: int, b: int) -> int:
        return self.wrap(-(-(a & self.mask) // _divisor(b & self.mask)))

    def remainder_unsigned(self, a: int, b: int) -> int:
        return self.wrap((a & self.mask) % _divisor(b & self.mask))

    def power(self, base: int, exponent: int) -> int:
        """A negative power is rounded toward zero."""
        if exponent >= 0:
            return self.wrap(pow(base, exponent, self.mask + 1))
        if abs(_divisor(base)) > 1:
            return 0
        return base if exponent & 1 else 1

    def bitwise_and(self, a: int, b: int) -> int:
        return a & b

    def bitwise_or(self, a: int, b: int) -> int:
        return a | b

    def bitwise_xor(self, a: int, b: int) -> int:
        return a ^ b

    def can_shift_by(self, amount: int) -> bool:
        return amount & self.mask < self.width

    def shift_left(self, a: int, amount: int) -> int:
        return self.wrap(a << amount) if 0 <= amount < self.width else 0

    def shift_right(self, a: int, amount: int) -> int:
        return a >> (amount if 0 <= amount < self.width else self.width)

    def shift_right_unsigned(self, a: int, amount: int) -> int:
        return self.wrap((a & self.mask) >> amount) if 0 <= amount < self.width else 0

    def maximum(self, a: int, b: int) -> int:
        return a if a > b else b

    def minimum(self, a: int, b: int) -> int:
        return a if a < b else b

    def maximum_unsigned(self, a: int, b: int) -> int:
        return a if a & self.mask > b & self.mask else b

    def minimum_unsigned(self, a: int, b: int) -> int:
        return a if a & self.mask < b & self.mask else b

    def absolute(self, a: int) -> int:
        return self.wrap(abs(a))

    def leading_zeros(self, a: int) -> int:
        return self.wrap(self.width - (a & self.mask).bit_length())

    def trailing_zeros(self, a: int) -> int:
        return self.wrap((a & -a).bit_length() - 1 if a else self.width)

    def count_ones(self, a: int) -> int:
        return self.wrap((a & self.mask).bit_count())

    # The comparisons are named after the predicates of `arith.cmpi`.

    def eq(self, a: int, b: int) -> int:
        return -1 if a == b else 0

    def ne(self, a: int, b: int) -> int:
        return -1 if a != b else 0

    def slt(self, a: int, b: int) -> int:
        return -1 if a < b else 0

    def sle(self, a: int, b: int) -> int:
        return -1 if a <= b else 0

    def sgt(self, a: int, b: int) -> int:
        return -1 if a > b else 0

    def sge(self, a: int, b: int) -> int:
        return -1 if a >= b else 0

    def ult(self, a: int, b: int) -> int:
        return -1 if a & self.mask < b & self.mask else 0

    def ule(self, a: int, b: int) -> int:
        return -1 if a & self.mask <= b & self.mask else 0

    def ugt(self, a: int, b: int) -> int:
        return -1 if a & self.mask > b & self.mask else 0

    def uge(self, a: int, b: int) -> int:
        return -1 if a & self.mask >= b & self.mask else 0


def _divisor(value: int) -> int:
    if value == 0:
        raise UndefinedResult("division by zero")
    return value
