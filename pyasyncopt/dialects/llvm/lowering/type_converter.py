"""The LLVM types that stand for the builtin ones."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import ClassVar, Final, final

from pyasyncopt.conversion.types import TypeConverter
from pyasyncopt.dialects.llvm import types as llvm
from pyasyncopt.dialects.llvm.lowering.descriptors import describe_static, pack
from pyasyncopt.dialects.memref.layout import is_strided
from pyasyncopt.ir.attributes import IntegerAttr
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.dialect import DialectType
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType, UnrankedMemRefType, VectorType
from pyasyncopt.ir.types import INDEX, INDEX_WIDTH, ComplexType, FloatType, FunctionType, IntegerType

TypeRule = Callable[[Type], Type | None]

_INDEX_ENTRY: Final = r"(?:<|, )index(?: =|,) (\d+)"  # of a `#dlti.dl_spec`, which is kept as text
_WIDEST_INDEX: Final = 1 << 16


class HasLLVMType:
    """For a dialect's type: `rule` gives the type that holds its values, which may need lowering in its turn."""

    aspect: ClassVar[str] = "lowering"

    def __init__(self, rule: Callable[[DialectType], Type | None]) -> None:
        self.rule = rule


def llvm_types(root: Operation, options: dict[str, str], first: TypeRule | None = None) -> TypeConverter:
    """For the ops in `root`. The rule `first` is asked ahead of the usual ones."""
    width = int(options.get("index-bitwidth", "0")) or _declared_index_width(root)
    if width > _WIDEST_INDEX:
        raise root.plain_error(f"an index can have at most {_WIDEST_INDEX} bits, but {width} were asked for")
    return _Rules(IntegerType.get(width), first).converter


def _declared_index_width(root: Operation) -> int:
    op: Operation | None = root
    while op is not None:
        layout = op.attribute_view.get("dlti.dl_spec")
        entry = None if layout is None else re.search(_INDEX_ENTRY, str(layout))
        if entry is not None:
            return int(entry[1])
        op = op.parent_op
    return INDEX_WIDTH


def address_space(type: MemRefType | UnrankedMemRefType) -> int | None:
    space = type.memory_space
    return 0 if space is None else space.value if isinstance(space, IntegerAttr) and space.value >= 0 else None


@final
class _Rules:
    def __init__(self, index: Type, first: TypeRule | None) -> None:
        self._index = index
        self._first = first
        self.converter = TypeConverter(self._convert, self._assemble)

    def _convert(self, type: Type) -> Type | None:
        special = None if self._first is None else self._first(type)
        if special is not None:
            return special
        if type is INDEX:
            return self._index
        if isinstance(type, IntegerType):
            return IntegerType.get(type.width)
        if isinstance(type, FloatType):
            return type if llvm.is_float(type) else IntegerType.get(type.width) if type.width <= 8 else None
        if isinstance(type, FunctionType):
            return llvm.PTR
        if isinstance(type, ComplexType):
            part = self.converter.convert(type.element)
            return None if part is None else llvm.struct([part, part])
        if isinstance(type, VectorType):
            return self._vector(type)
        if isinstance(type, (MemRefType, UnrankedMemRefType)):
            return self._descriptor(type)
        return self._dialect_type(type) if isinstance(type, DialectType) else None

    def _vector(self, type: VectorType) -> Type | None:
        """LLVM's vectors have one dimension, so the others become arrays."""
        element = self.converter.convert(type.element)
        if element is None or any(type.scalable[:-1]):
            return None
        converted: Type = VectorType.get(list(type.shape[-1:]) or [1], element, list(type.scalable[-1:]))
        for size in reversed(type.shape[:-1]):
            converted = llvm.array(converted, size)
        return converted

    def _descriptor(self, type: MemRefType | UnrankedMemRefType) -> Type | None:
        space = address_space(type)
        if space is None or self.converter.convert(type.element) is None:
            return None
        if not type.has_rank:
            return llvm.struct([self._index, llvm.PTR])
        if not is_strided(type):
            return None
        extents = [llvm.array(self._index, type.rank)] * 2 if type.rank else []
        return llvm.struct([llvm.pointer(space), llvm.pointer(space), self._index, *extents])

    def _dialect_type(self, type: DialectType) -> Type | None:
        if llvm.is_compatible(type):
            return type
        if llvm.ARRAY.matches(type):
            element = self.converter.convert(llvm.array_element(type))
            return None if element is None else llvm.array(element, llvm.array_size(type))
        if llvm.STRUCT.matches(type) and llvm.struct_name(type) is None:
            members = self.converter.convert_all(list(llvm.members(type)))
            return None if members is None else llvm.struct(members, bool(type.parameters[1]))
        lowering = type.definition.interface(HasLLVMType)
        held = None if lowering is None else lowering.rule(type)
        return None if held is None or held is type else self.converter.convert(held)

    def _assemble(self, builder: Builder, pieces: list[Value], type: Type) -> Value | None:
        """A function is given a memref as the fields of its descriptor, or as a bare pointer."""
        descriptor = self.converter.convert(type)
        if descriptor is None or not isinstance(type, (MemRefType, UnrankedMemRefType)):
            return None
        if isinstance(type, MemRefType) and len(pieces) == 1:
            return describe_static(builder, descriptor, type, pieces[0], pieces[0])
        return pack(builder, descriptor, pieces)
