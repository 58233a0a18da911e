"""What an op touches, views, allocates and frees."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import ClassVar, Final, NamedTuple, final

from pyasyncopt.interfaces.terms import Number, filled_in
from pyasyncopt.ir.declarations import ALLOCATE, FREE, READ, WRITE
from pyasyncopt.ir.effects import own_effects
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType, VectorType, element_type, is_memref
from pyasyncopt.ir.types import FloatType, IntegerType, bit_width

# Accesses


class Span(NamedTuple):
    """One dimension of a block of elements, which takes `length` steps.

    A step moves each index in `moves` (axis, distance), and then `flat` elements on in the underlying buffer. What a
    span that `is_clipped` would touch past the end of an axis is left alone, and is no fault.
    """

    length: Number
    moves: tuple[tuple[int, Number], ...] = ()
    flat: Number = 0
    is_clipped: bool = False


def along(axis: int, length: Number, step: Number = 1, *, is_clipped: bool = False) -> Span:
    return Span(length, ((axis, step),), is_clipped=is_clipped)


class Access(NamedTuple):
    """A `READ`, a `WRITE`, or both as one atomic update, of the block with the `spans` whose corner is `at`.

    Without `at` it is of the whole memref. `mask` and `offsets` are vectors of the block's shape: a lane that is false
    touches nothing, and an offset moves its lane that many elements on. `at_most` says that any part of the block
    may go untouched.
    """

    kind: int
    memref: Value
    at: Sequence[Number] | None = None
    spans: Sequence[Span] = ()
    mask: Value | None = None
    offsets: Value | None = None
    at_most: bool = False


@final
@dataclass(frozen=True)
class Accesses:
    """The elements that an op itself touches, reads first. It says more than the op's declared effects do."""

    of: Callable[[Operation], Sequence[Access]]
    aspect: ClassVar[str] = "meaning"


TOUCHES_NOTHING: Final = Accesses(lambda op: [])


@final
@dataclass(frozen=True)
class LaneFormulas:
    """The lanes of the vector that the op makes of scalars, in row-major order. Empty if it is made otherwise."""

    of: Callable[[Operation], Sequence[Number]]
    aspect: ClassVar[str] = "meaning"


@final
@dataclass(frozen=True)
class MaskBounds:
    """The op makes a mask that is true in the lanes whose indices are all below these."""

    of: Callable[[Operation], Sequence[Number]]
    aspect: ClassVar[str] = "meaning"


@final
@dataclass(frozen=True)
class Commutes:
    """Atomic updates of one `kind` leave the same in any order. It is None for an op whose place in the order shows."""

    kind: Callable[[Operation], object]
    aspect: ClassVar[str] = "meaning"


def accesses_of(op: Operation) -> Sequence[Access] | None:
    """None if they are not known. An op with only declared effects accesses the whole of those operands."""
    stated = op.definition.interface(Accesses)
    if stated is not None:
        return stated.of(op)
    effects = own_effects(op)
    if effects is None:
        return None
    memrefs = [(kinds, value) for kinds, value in effects if value is not None and is_memref(value.type)]
    return [Access(kind, value) for kind in (READ, WRITE) for kinds, value in memrefs if kinds & kind]


# Views


class Layout(NamedTuple):
    """Where a memref's elements are in its buffer, counted in elements."""

    offset: Number
    sizes: Sequence[Number]
    strides: Sequence[Number]


class View(NamedTuple):
    """`result` is in the buffer of `source`; without a `layout`, it has the same elements.

    With a `byte_shift` its elements are of another type, and its layout counts from that many bytes into `source`.
    `window` is set where the view has to stay inside `source`: the corner, and a span for each of its own axes.
    `is_whole` says that it has exactly the elements of `source`, arranged otherwise.
    """

    result: Value
    source: Value
    layout: Layout | None = None
    byte_shift: Number | None = None
    window: tuple[Sequence[Number], Sequence[Span]] | None = None
    is_whole: bool = False

    @property
    def width(self) -> int:
        """How many elements of `source` one of `result` takes up, or 0 if that is not known."""
        if self.byte_shift is None:
            return 1
        own, unit = _bytes_of(element_type(self.result.type)), _bytes_of(element_type(self.source.type))
        return own // unit if unit else 0


def _bytes_of(element: Type) -> int:
    """0 for an element that may be padded."""
    scalar, lanes = element, 1
    if isinstance(element, VectorType) and not any(element.scalable):
        scalar, lanes = element.element, element.element_count
    bits = lanes * bit_width(scalar) if isinstance(scalar, (IntegerType, FloatType)) else 0
    return bits // 8 if bits.bit_count() == 1 else 0


@final
@dataclass(frozen=True)
class Views:
    of: Callable[[Operation], Sequence[View]]
    aspect: ClassVar[str] = "meaning"


@final
@dataclass(frozen=True)
class Formulas:
    """The op's results as terms, with None for each that is no index or has no formula."""

    of: Callable[[Operation], Sequence[Number | None]]
    aspect: ClassVar[str] = "meaning"


# Allocation


class Storage(Enum):
    HEAP = "heap"  # the host's, until it is freed
    STACK = "stack"  # until the enclosing allocation scope ends
    DEVICE = "device"  # until it is freed
    MANAGED = "managed"  # as `DEVICE`, but the host may touch it too


class Allocation(NamedTuple):
    """`result` is a new buffer. It starts with the elements of `copy_of`, as far as they go."""

    result: Value
    sizes: Sequence[Number]
    storage: Storage = Storage.HEAP
    symbols: Sequence[Number] = ()  # of its layout
    copy_of: Value | None = None


class Release(NamedTuple):
    memref: Value
    storage: Storage = Storage.HEAP


@final
@dataclass(frozen=True)
class Allocates:
    of: Callable[[Operation], Sequence[Allocation]]
    aspect: ClassVar[str] = "meaning"


@final
@dataclass(frozen=True)
class Frees:
    of: Callable[[Operation], Sequence[Release]]
    aspect: ClassVar[str] = "meaning"


@final
@dataclass(frozen=True)
class NamesBuffer:
    """Its result is the buffer of the symbol in the property `symbol`, or else the same for each op of its kind.

    Given that symbol's op, `contents` says what the buffer holds, if that never changes.
    """

    symbol: str = ""
    contents: Callable[[Operation], Attribute | None] = lambda symbol: None
    aspect: ClassVar[str] = "meaning"


def allocation(
    result: Value, dynamic_sizes: Sequence[Number], storage: Storage = Storage.HEAP, symbols: Sequence[Number] = ()
) -> Allocation:
    assert isinstance(result.type, MemRefType)
    return Allocation(result, filled_in(result.type.shape, dynamic_sizes), storage, symbols)


def allocations_of(op: Operation) -> Sequence[Allocation]:
    """A declared effect is enough for a result of static shape."""
    stated = op.definition.interface(Allocates)
    if stated is not None:
        return stated.of(op)
    results = [value for value in _affected(op, ALLOCATE) if value.op is op]
    return [allocation(new, ()) for new in results if isinstance(new.type, MemRefType) and new.type.has_static_shape]


def releases_of(op: Operation) -> Sequence[Release]:
    stated = op.definition.interface(Frees)
    return [Release(value) for value in _affected(op, FREE)] if stated is None else stated.of(op)


def _affected(op: Operation, kind: int) -> list[Value]:
    effects = own_effects(op) or ()
    return [value for kinds, value in effects if kinds & kind and value is not None and is_memref(value.type)]
