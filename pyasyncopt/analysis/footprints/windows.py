"""What is known of the values in a function: polynomials for integers, and for memrefs, windows on buffers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, NamedTuple, final

from pyasyncopt.analysis.footprints.extents import Extent, Origin, Root
from pyasyncopt.analysis.footprints.polynomials import ONE, ZERO, Polynomial, below, constant, is_natural, unknown
from pyasyncopt.interfaces.memory import Access, Span, View
from pyasyncopt.interfaces.terms import Number, Operator, evaluate
from pyasyncopt.ir.attributes import DYNAMIC
from pyasyncopt.ir.operation import Value
from pyasyncopt.ir.shaped import MemRefType
from pyasyncopt.ir.types import INDEX, IntegerType

Vector = tuple[Polynomial, ...]


class Window(NamedTuple):
    """A memref, which lies within `bound`.

    If it is followed exactly, it has a `corner`: the coordinates of its first element. Each of `steps` is what one step
    along an axis adds to those. Each element is `width` elements of the root.
    """

    bound: Extent
    sizes: Vector | None = None
    corner: Vector = ()
    steps: tuple[Vector, ...] = ()
    width: int = 1


# A memref is any one of its windows. None is nothing.
Known = Polynomial | list[Window] | None

_MOST_WINDOWS: Final = 4


def _moved(corner: Vector, step: Vector, times: Polynomial) -> Vector:
    return tuple([start + distance * times for start, distance in zip(corner, step, strict=False)])


@final
class Values:
    """The values of one run of a function's body. It is the `Numbers` that terms are evaluated in."""

    def __init__(self, anywhere: Root) -> None:
        self.depth = 0  # of the loops around the op at hand
        self.anywhere = [Window(Extent(anywhere))]
        self.known: dict[Value, Known] = {}
        self.escaped: list[Root] = []
        self._computed: dict[tuple[object, ...], Polynomial] = {}

    def bind(self, values: list[Value], knowns: Sequence[Known] = ()) -> None:
        """Of the values beyond the `knowns`, nothing is known."""
        for index, value in enumerate(values):
            known = knowns[index] if index < len(knowns) else None
            is_integer = value.type is INDEX or isinstance(value.type, IntegerType)
            self.known[value] = unknown(self.depth) if known is None and is_integer else known

    def of_all(self, values: list[Value]) -> list[Known]:
        return [self.known.get(value) for value in values]

    def either(self, choices: list[Known]) -> Known:
        if not any(isinstance(choice, list) for choice in choices):
            return choices[0] if all(choice == choices[0] for choice in choices) else None
        lists = [choice if isinstance(choice, list) else self.anywhere for choice in choices]
        windows = list(dict.fromkeys([window for some in lists for window in some]))
        return windows if len(windows) <= _MOST_WINDOWS else self.any_of(windows)

    def number(self, number: Number) -> Polynomial:
        return evaluate(number, self)

    def windows(self, memref: Value) -> list[Window]:
        known = self.known.get(memref)
        return known if isinstance(known, list) else self.anywhere

    def function_of(
        self, function: object, operands: Sequence[Polynomial], lower: Vector = (), upper: Vector = ()
    ) -> Polynomial:
        """One symbol for each computation, so that it is seen to be equal when it is repeated."""
        key = (function, *operands)
        if key not in self._computed:
            self._computed[key] = unknown(max([operand.depth for operand in operands], default=0), lower, upper)
        return self._computed[key]

    # Numbers

    def constant(self, number: int) -> Polynomial:
        return constant(number)

    def value(self, value: Value) -> Polynomial:
        known = self.known.get(value)
        return known if isinstance(known, Polynomial) else unknown(self.depth)

    def size(self, shaped: Value, axis: int) -> Polynomial:
        window, *others = self.windows(shaped)
        if window.sizes and _has_rank_of(window, shaped) and all(other.sizes == window.sizes for other in others):
            return window.sizes[axis]
        return unknown(self.depth, [ZERO])

    def stride(self, memref: Value, axis: int) -> Polynomial:
        window = self._in_memory(memref)
        return unknown(self.depth) if window is None else window.steps[axis][0]

    def offset(self, memref: Value) -> Polynomial:
        window = self._in_memory(memref)
        return unknown(self.depth) if window is None else window.corner[0]

    def _in_memory(self, memref: Value) -> Window | None:
        window, *others = self.windows(memref)
        is_known = not others and window.corner and _has_rank_of(window, memref) and window.width == 1
        return window if is_known and window.bound.root.is_dense else None

    def binary(self, operator: Operator, lhs: Polynomial, rhs: Polynomial) -> Polynomial:
        if operator in (Operator.ADD, Operator.MULTIPLY):
            result = lhs + rhs if operator is Operator.ADD else lhs * rhs
            return self.function_of(operator, [lhs, rhs]) if result.is_unwieldy else result
        if operator in (Operator.FLOOR_DIVIDE, Operator.MODULO):
            return self._division(operator, lhs, rhs)
        if operator is Operator.IS_EQUAL:
            gap = (lhs - rhs).value
            return self.function_of(operator, [lhs, rhs]) if gap is None else constant(int(not gap))
        is_less = True if is_natural(rhs - lhs - ONE) else False if is_natural(lhs - rhs) else None
        if operator is Operator.IS_LESS:
            return self.function_of(operator, [lhs, rhs]) if is_less is None else constant(int(is_less))
        if is_less is not None:
            return lhs if is_less == (operator is Operator.MINIMUM) else rhs
        if operator is Operator.MAXIMUM:
            return self.function_of(operator, [lhs, rhs], lower=(lhs, rhs))
        return self.function_of(operator, [lhs, rhs], (ZERO,) * (is_natural(lhs) and is_natural(rhs)), (lhs, rhs))

    def _division(self, operator: Operator, lhs: Polynomial, rhs: Polynomial) -> Polynomial:
        parts = lhs.divided(rhs.value or 0)
        if parts is not None:
            return constant(parts[1]) if operator is Operator.MODULO else parts[0]
        if operator is Operator.MODULO and is_natural(rhs):
            return self.function_of(operator, [lhs, rhs], (ZERO,), (rhs - ONE,))
        if operator is Operator.FLOOR_DIVIDE and is_natural(rhs):
            if is_natural(lhs):
                return self.function_of(operator, [lhs, rhs], (ZERO,), (lhs,))
            if is_natural(-lhs):  # as in a division that rounds up
                return -self.function_of("rounded up", [-lhs, rhs], (ZERO,), (-lhs,))
        return self.function_of(operator, [lhs, rhs])

    # Memrefs

    def whole(self, root: Root, memref: Value, sizes: Sequence[Number] | None = None) -> list[Window]:
        """All of a new `root`."""
        type = memref.type
        if not isinstance(type, MemRefType):
            return [Window(Extent(root))]
        root.is_dense = type.layout is None
        extents = [unknown(root.depth, [ZERO]) if size == DYNAMIC else constant(size) for size in type.shape]
        extents = extents if sizes is None else list(map(self.number, sizes))
        steps: list[Vector] = []
        stride = ONE
        for axis in reversed(range(type.rank)):
            steps.insert(0, (stride, *[ONE if other == axis else ZERO for other in range(type.rank)]))
            stride = self.binary(Operator.MULTIPLY, stride, extents[axis])
        return [Window(Extent(root), tuple(extents), (ZERO,) * (type.rank + 1), tuple(steps))]

    def extents(self, access: Access) -> list[Extent]:
        return [self._extent(window, access) for window in self.windows(access.memref)]

    def _extent(self, window: Window, access: Access) -> Extent:
        if access.offsets is not None or (access.at is not None and not self._can_place(window, access)):
            return Extent(window.bound.root, (), window.bound.is_of_any_age) if _leaves(access) else window.bound
        if access.at is None:
            return window.bound
        spans = [(self._step(window, span), self._count(span, access)) for span in access.spans]
        return _spanned(window, self._position(window, access.at), spans)

    def _can_place(self, window: Window, access: Access) -> bool:
        is_placed = bool(window.corner) and _has_rank_of(window, access.memref)
        return is_placed and (window.bound.root.is_dense or not _leaves(access))

    def _count(self, span: Span, access: Access) -> Polynomial:
        count = self.number(span.length)
        if span.is_clipped and access.at is not None and len(span.moves) == 1 and span.moves[0][1] == 1:
            axis = span.moves[0][0]
            return self.binary(Operator.MINIMUM, count, self.size(access.memref, axis) - self.number(access.at[axis]))
        return count

    def _position(self, window: Window, indices: Sequence[Number]) -> Vector:
        corner = window.corner
        for step, index in zip(window.steps, indices, strict=True):
            corner = _moved(corner, step, self.number(index))
        return corner

    def _step(self, window: Window, span: Span) -> Vector:
        """A step through the underlying buffer leaves only an element's number known."""
        step = (ZERO,) * len(window.corner) if span.flat == 0 else (self.number(span.flat) * constant(window.width),)
        for axis, distance in span.moves:
            step = _moved(step, window.steps[axis], self.number(distance))
        return step

    def view(self, view: View) -> list[Window]:
        choices, windows = self.windows(view.source), []
        for window in choices:
            self.known[view.source] = [window]
            windows.append(self._view(window, view))
        self.known[view.source] = choices
        return windows

    def _view(self, window: Window, view: View) -> Window:
        layout, root = view.layout, window.bound.root
        if layout is None:
            return window
        sizes = tuple(map(self.number, layout.sizes))
        is_placed = bool(window.corner) and _has_rank_of(window, view.source)
        if is_placed and view.window is not None:
            corner = self._position(window, view.window[0])
            steps, width = tuple([self._step(window, span) for span in view.window[1]]), window.width
        elif is_placed and root.is_dense and window.width == 1 and (width := view.width):
            start = ZERO if view.byte_shift is None else window.corner[0] + self.number(view.byte_shift)
            corner = (start + self.number(layout.offset) * constant(width),)
            steps = tuple([(self.number(stride) * constant(width),) for stride in layout.strides])
        elif view.is_whole or view.window is not None or view.byte_shift is not None:
            return Window(window.bound, sizes)
        else:
            return Window(window.bound._replace(coordinates=()), sizes)
        placed = Window(window.bound, sizes, corner, steps, width)
        if view.is_whole:
            return placed
        return placed._replace(bound=_spanned(placed, corner, list(zip(steps, sizes, strict=True))))

    def any_of(self, windows: list[Window]) -> list[Window]:
        """Some part of the buffer of any of the `windows`; more can be added to the `choices` of its root."""
        root = Root(Origin.CHOICE)
        root.choices = [window.bound.root for window in windows]
        return [Window(Extent(root))]


def _has_rank_of(window: Window, memref: Value) -> bool:
    return window.sizes is not None and isinstance(memref.type, MemRefType) and len(window.sizes) == memref.type.rank


def _leaves(access: Access) -> bool:
    """Whether it counts elements of the underlying buffer, which need not be in the memref."""
    return access.offsets is not None or any(span.flat != 0 for span in access.spans)


def _spanned(window: Window, corner: Vector, spans: list[tuple[Vector, Polynomial]]) -> Extent:
    for step, count in spans:
        corner = _moved(corner, step, below(count))
    if window.width > 1:
        corner = (corner[0] + below(constant(window.width)),)
    return window.bound._replace(coordinates=() if any(part.is_unwieldy for part in corner) else corner)
