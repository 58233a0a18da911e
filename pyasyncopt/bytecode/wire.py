"""The numbers and sections that a bytecode file is made of."""

from __future__ import annotations

from typing import Final, final

MAGIC: Final = b"ML\xefR"

# The version of the format that brought each feature.
DIALECT_VERSIONS: Final = 1
ISOLATED_SECTIONS: Final = 2
USE_ORDERS: Final = 3
OPTIONAL_LOCATIONS: Final = 4
PROPERTIES: Final = 5
NATIVE_SEGMENTS: Final = 6
NEWEST: Final = 6

STRING_SECTION: Final = 0
DIALECT_SECTION: Final = 1
ENTRY_SECTION: Final = 2  # attributes and types
ENTRY_OFFSET_SECTION: Final = 3
IR_SECTION: Final = 4
RESOURCE_SECTION: Final = 5
RESOURCE_OFFSET_SECTION: Final = 6
DIALECT_VERSION_SECTION: Final = 7
PROPERTY_SECTION: Final = 8

# Which parts of an op follow.
HAS_ATTRIBUTES: Final = 0x01
HAS_RESULTS: Final = 0x02
HAS_OPERANDS: Final = 0x04
HAS_SUCCESSORS: Final = 0x08
HAS_REGIONS: Final = 0x10
HAS_USE_ORDERS: Final = 0x20
HAS_PROPERTIES: Final = 0x40

_IS_ALIGNED: Final = 0x80
_PADDING: Final = b"\xcb"
_WORD: Final = (1 << 64) - 1


class BytecodeError(Exception):
    """A file cannot be read, or a module cannot be written. The message says why."""


@final
class Cursor:
    """Reads `data` from `position` up to `end`. Positions count from the start of the file, as alignment does."""

    def __init__(self, data: bytes, position: int, end: int) -> None:
        self.data = data
        self.position = position
        self.end = end

    @property
    def remaining(self) -> int:
        return self.end - self.position

    def byte(self) -> int:
        if self.position >= self.end:
            raise BytecodeError(f"unexpected end of data at byte {self.position}")
        self.position += 1
        return self.data[self.position - 1]

    def part(self, size: int) -> Cursor:
        if size > self.remaining:
            raise BytecodeError(f"{size} bytes are needed at byte {self.position}, but only {self.remaining} remain")
        self.position += size
        return Cursor(self.data, self.position - size, self.position)

    def take(self, size: int) -> bytes:
        return self.data[self.part(size).position : self.position]

    def until_null(self) -> bytes:
        end = self.data.find(b"\0", self.position, self.end)
        if end < 0:
            raise BytecodeError(f"the string at byte {self.position} has no end")
        return self.take(end + 1 - self.position)[:-1]

    def number(self) -> int:
        """The trailing zeros of the first byte count the bytes that follow it."""
        first = self.byte()
        if first & 1:
            return first >> 1
        if first & 2:
            return first >> 2 | self.byte() << 6
        if first == 0:
            return int.from_bytes(self.take(8), "little")
        size = (first & -first).bit_length()
        return (first | int.from_bytes(self.take(size - 1), "little") << 8) >> size

    def signed(self) -> int:
        number = self.number()
        return number >> 1 ^ -(number & 1)

    def flagged(self) -> tuple[int, bool]:
        number = self.number()
        return number >> 1, number & 1 == 1

    def count(self) -> int:
        """Of things that take a byte or more, so that a corrupt count reserves no memory."""
        count = self.number()
        if count > self.remaining:
            raise BytecodeError(f"{count} entries are announced, but only {self.remaining} bytes remain")
        return count

    def index(self, size: int, noun: str) -> int:
        return checked_index(self.number(), size, noun)

    def align(self, alignment: int) -> None:
        if not 0 < alignment < 1 << 32 or alignment & (alignment - 1):
            raise BytecodeError(f"expected alignment to be a power of two, but it is {alignment}")
        if self.take(-self.position % alignment).strip(_PADDING):
            raise BytecodeError(f"expected padding before byte {self.position}")

    def section(self) -> tuple[int, Cursor]:
        kind, size = self.byte(), self.number()
        if kind & _IS_ALIGNED:
            self.align(self.number())
        return kind & ~_IS_ALIGNED, self.part(size)

    def expect_end(self, noun: str) -> None:
        if self.remaining:
            raise BytecodeError(f"unexpected trailing bytes after {noun}")


def checked_index(index: int, size: int, noun: str) -> int:
    if index >= size:
        raise BytecodeError(f"invalid {noun} index: {index}")
    return index


@final
class Emitter:
    """Writes what `Cursor` reads."""

    def __init__(self) -> None:
        self.data = bytearray()
        self.alignment = 1  # that `data` needs to keep its parts aligned

    def byte(self, value: int) -> None:
        self.data.append(value)

    def number(self, value: int) -> None:
        if value < 0x80:
            self.data.append(value << 1 | 1)
            return
        size = (value.bit_length() + 6) // 7
        if size > 8:
            self.data += b"\0" + value.to_bytes(8, "little")
        else:
            self.data += ((value << 1 | 1) << (size - 1)).to_bytes(size, "little")

    def signed(self, value: int) -> None:
        """Takes any 64 bits, whether they are given with a sign or without."""
        value &= _WORD
        self.number((value << 1 ^ -(value >> 63)) & _WORD)

    def flagged(self, value: int, flag: bool) -> None:
        self.number(value << 1 | int(flag))

    def align(self, alignment: int) -> None:
        self.data += _PADDING * (-len(self.data) % alignment)
        self.alignment = max(self.alignment, alignment)

    def section(self, kind: int, content: Emitter) -> None:
        self.byte(kind | (_IS_ALIGNED if content.alignment > 1 else 0))
        self.number(len(content.data))
        if content.alignment > 1:
            self.number(content.alignment)
            self.align(content.alignment)
        self.data += content.data
