"""The builtin types that have a shape: vectors, tensors and memrefs."""

from __future__ import annotations

from typing import Final, final

from pyasyncopt.ir.attributes import DYNAMIC, AffineMapAttr, IntegerAttr, spell_extent
from pyasyncopt.ir.interned import WITHOUT_DEFAULT_TYPE, Attribute, Spelling, Type
from pyasyncopt.ir.interning import interning_table

_vectors: Final[dict[tuple[tuple[int, ...], Type, tuple[bool, ...]], VectorType]] = interning_table()
_tensors: Final[dict[tuple[tuple[int, ...], Type, Attribute | None], TensorType]] = interning_table()
_unranked_tensors: Final[dict[Type, UnrankedTensorType]] = interning_table()
_memrefs: Final[dict[tuple[tuple[int, ...], Type, Attribute | None, Attribute | None], MemRefType]] = interning_table()
_unranked_memrefs: Final[dict[tuple[Type, Attribute | None], UnrankedMemRefType]] = interning_table()


class ShapedType(Type):
    """An unranked type has an empty `shape`."""

    def __init__(self, shape: tuple[int, ...], element: Type, has_rank: bool) -> None:
        self.shape = shape
        self.element = element
        self.has_rank = has_rank
        self.rank = len(shape)
        self.dynamic_count = shape.count(DYNAMIC)

    @property
    def has_static_shape(self) -> bool:
        return self.has_rank and not self.dynamic_count

    @property
    def element_count(self) -> int:
        """Only for a static shape. It stops growing at 2**64, which nothing can hold."""
        count = 1
        for size in self.shape:
            count = min(count * size, 1 << 64)
        return count

    def with_element(self, element: Type) -> ShapedType:
        raise NotImplementedError

    def spell_shape(self, spelling: Spelling) -> str:
        sizes = "".join([spell_extent(size) + "x" for size in self.shape]) if self.has_rank else "*x"
        return sizes + spelling.of_type(self.element)


@final
class VectorType(ShapedType):
    def __init__(self, shape: tuple[int, ...], element: Type, scalable: tuple[bool, ...]) -> None:
        super().__init__(shape, element, True)
        self.scalable = scalable

    @staticmethod
    def get(shape: list[int], element: Type, scalable: list[bool] | None = None) -> VectorType:
        key = (tuple(shape), element, tuple(scalable or [False] * len(shape)))
        found = _vectors.get(key)
        if found is None:
            found = _vectors.setdefault(key, VectorType(key[0], element, key[2]))
        return found

    def with_element(self, element: Type) -> VectorType:
        return VectorType.get(list(self.shape), element, list(self.scalable))

    def spell(self, spelling: Spelling) -> str:
        sizes = [f"[{size}]x" if self.scalable[axis] else f"{size}x" for axis, size in enumerate(self.shape)]
        return f"vector<{''.join(sizes)}{spelling.of_type(self.element)}>"


@final
class TensorType(ShapedType):
    def __init__(self, shape: tuple[int, ...], element: Type, encoding: Attribute | None) -> None:
        super().__init__(shape, element, True)
        self.encoding = encoding

    @staticmethod
    def get(shape: list[int], element: Type, encoding: Attribute | None = None) -> TensorType:
        key = (tuple(shape), element, encoding)
        found = _tensors.get(key)
        if found is None:
            found = _tensors.setdefault(key, TensorType(key[0], element, encoding))
        return found

    def with_element(self, element: Type) -> TensorType:
        return TensorType.get(list(self.shape), element, self.encoding)

    def spell(self, spelling: Spelling) -> str:
        shape = self.spell_shape(spelling)
        if self.encoding is None:
            return f"tensor<{shape}>"
        return f"tensor<{shape}, {spelling.of_attribute(self.encoding)}>"


@final
class UnrankedTensorType(ShapedType):
    @staticmethod
    def get(element: Type) -> UnrankedTensorType:
        found = _unranked_tensors.get(element)
        if found is None:
            found = _unranked_tensors.setdefault(element, UnrankedTensorType((), element, False))
        return found

    def with_element(self, element: Type) -> UnrankedTensorType:
        return UnrankedTensorType.get(element)

    def spell(self, spelling: Spelling) -> str:
        return f"tensor<{self.spell_shape(spelling)}>"


@final
class MemRefType(ShapedType):
    """`layout` is None for the identity, and `memory_space` for the default."""

    def __init__(
        self, shape: tuple[int, ...], element: Type, layout: Attribute | None, memory_space: Attribute | None
    ) -> None:
        super().__init__(shape, element, True)
        self.layout = layout
        self.memory_space = memory_space

    @staticmethod
    def get(
        shape: list[int], element: Type, layout: Attribute | None = None, memory_space: Attribute | None = None
    ) -> MemRefType:
        if isinstance(layout, AffineMapAttr) and layout.value.is_identity:
            layout = None
        key = (tuple(shape), element, layout, _unless_default(memory_space))
        found = _memrefs.get(key)
        if found is None:
            found = _memrefs.setdefault(key, MemRefType(key[0], element, layout, key[3]))
        return found

    def with_element(self, element: Type) -> MemRefType:
        return MemRefType.get(list(self.shape), element, self.layout, self.memory_space)

    def spell(self, spelling: Spelling) -> str:
        shape = self.spell_shape(spelling)
        return f"memref<{shape}{_spell_suffix(spelling, self.layout)}{_spell_suffix(spelling, self.memory_space)}>"


@final
class UnrankedMemRefType(ShapedType):
    def __init__(self, element: Type, memory_space: Attribute | None) -> None:
        super().__init__((), element, False)
        self.memory_space = memory_space

    @staticmethod
    def get(element: Type, memory_space: Attribute | None = None) -> UnrankedMemRefType:
        key = (element, _unless_default(memory_space))
        found = _unranked_memrefs.get(key)
        if found is None:
            found = _unranked_memrefs.setdefault(key, UnrankedMemRefType(element, key[1]))
        return found

    def with_element(self, element: Type) -> UnrankedMemRefType:
        return UnrankedMemRefType.get(element, self.memory_space)

    def spell(self, spelling: Spelling) -> str:
        return f"memref<{self.spell_shape(spelling)}{_spell_suffix(spelling, self.memory_space)}>"


def _unless_default(memory_space: Attribute | None) -> Attribute | None:
    return None if isinstance(memory_space, IntegerAttr) and memory_space.value == 0 else memory_space


def _spell_suffix(spelling: Spelling, attribute: Attribute | None) -> str:
    return "" if attribute is None else ", " + spelling.of_attribute(attribute, WITHOUT_DEFAULT_TYPE)


def element_type(type: Type) -> Type:
    """The element of a shaped type; any other type is its own."""
    return type.element if isinstance(type, ShapedType) else type


def with_element_type(type: Type, element: Type) -> Type:
    """`element` in the shape of `type`."""
    return type.with_element(element) if isinstance(type, ShapedType) else element


def is_memref(type: Type) -> bool:
    return isinstance(type, (MemRefType, UnrankedMemRefType))


def is_tensor(type: Type) -> bool:
    return isinstance(type, (TensorType, UnrankedTensorType))


def have_compatible_shapes(first: Type, second: Type) -> bool:
    """Whether the shapes may be equal at run time. Two types without a shape qualify."""
    if not isinstance(first, ShapedType) or not isinstance(second, ShapedType):
        return not isinstance(first, ShapedType) and not isinstance(second, ShapedType)
    if not first.has_rank or not second.has_rank:
        return True
    return first.rank == second.rank and all(
        size == other or DYNAMIC in (size, other) for size, other in zip(first.shape, second.shape, strict=True)
    )
