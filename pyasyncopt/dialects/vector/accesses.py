"""Loads and stores of whole vectors, of masked lanes, and of scattered elements."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.memref.layout import ranked_type, strides_and_offset, with_canonical_layout
from pyasyncopt.dialects.vector.dialect import (
    ANY_MASK,
    DIALECT,
    RANKED_MASK,
    RANKED_VECTOR,
    shape_of,
    vector_type,
    vectors,
)
from pyasyncopt.ir.attributes import bool_attr
from pyasyncopt.ir.constraints import (
    ANY_INTEGER,
    ANY_MEMREF,
    ANY_VECTOR,
    BOOL_ATTR,
    I64_ATTR,
    INDEX_TYPE,
    MEMREF_KIND,
    TypeConstraint,
    any_of,
    integer_where,
    shaped_of,
)
from pyasyncopt.ir.declarations import READ, WRITE, Effect, Optional, Variadic
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.shaped import MemRefType, ShapedType, TensorType, VectorType, element_type, is_tensor
from pyasyncopt.ir.traits import PURE, VIEW
from pyasyncopt.ir.types import I1

_ALIGNMENT: Final = integer_where(
    I64_ATTR,
    "whose value is positive and whose value is a power of two > 0",
    lambda value: value > 0 and not value & (value - 1),
).optional()
_NONTEMPORAL: Final = BOOL_ATTR.optional(bool_attr(False))
_FIXED_MASK: Final = vectors(f"fixed-length {ANY_MASK.summary}", ranked=True, fixed=True, of=I1)
_INDICES: Final = shaped_of(RANKED_VECTOR, any_of([ANY_INTEGER, INDEX_TYPE]), "vector of integer or index values")
_TENSOR_OR_MEMREF: Final = TypeConstraint(
    "Tensor or MemRef of any type values",
    lambda type: is_tensor(type) or isinstance(type, MemRefType),
    kind=TypeConstraint("", lambda type: isinstance(type, ShapedType)),
)
RANKED_TENSOR: Final = TypeConstraint("ranked tensor of any type values", lambda type: isinstance(type, TensorType))

LOAD: Final = DIALECT.op(
    "load",
    summary="Reads a vector from the innermost dimensions of a memref.",
    operands={"base": ANY_MEMREF, "indices": Variadic(INDEX_TYPE)},
    results={"result": ANY_VECTOR},
    properties={"nontemporal": _NONTEMPORAL, "alignment": _ALIGNMENT},
    effects=[Effect(READ, "base")],
    syntax="$base `[` $indices `]` attr-dict `:` type($base) `,` type($result)",
)

STORE: Final = DIALECT.op(
    "store",
    summary="Writes a vector to the innermost dimensions of a memref.",
    operands={"valueToStore": ANY_VECTOR, "base": ANY_MEMREF, "indices": Variadic(INDEX_TYPE)},
    properties={"nontemporal": _NONTEMPORAL, "alignment": _ALIGNMENT},
    effects=[Effect(WRITE, "base")],
    syntax="$valueToStore `,` $base `[` $indices `]` attr-dict `:` type($base) `,` type($valueToStore)",
)


def _verify_index_count(op: Operation, base: ShapedType, group: str = "indices") -> None:
    if len(op.group(group)) != base.rank:
        raise op.error(f"requires {base.rank} indices")


def _verify_whole_access(op: Operation, name: str, too_low: str, mismatch: str) -> None:
    base, vector = ranked_type(op.value("base")), vector_type(op.value(name))
    if vector.element_count != 1 or any(vector.scalable):
        layout = strides_and_offset(base)
        if layout is None or layout[0][-1:] not in ([], [1]):
            raise op.error("most minor memref dim must have unit stride")
    if base.rank < vector.rank:
        raise op.error(too_low)
    if isinstance(base.element, VectorType) and base.element is not vector:
        raise op.error(f"base memref and {name} vector types should match")
    if element_type(base.element) is not vector.element:
        raise op.error(f"base and {name} element {mismatch} should match")
    _verify_index_count(op, base)


@LOAD.verifier
def verify_load(op: Operation) -> None:
    _verify_whole_access(op, "result", "destination memref has lower rank than the result vector", "types")


@STORE.verifier
def verify_store(op: Operation) -> None:
    _verify_whole_access(op, "valueToStore", "source memref has lower rank than the vector to store", "type")


_MASKED_READ: Final = (
    "$base `[` $indices `]` `,` $mask `,` $pass_thru attr-dict "
    "`:` type($base) `,` type($mask) `,` type($pass_thru) `into` type($result)"
)
_MASKED_WRITE: Final = (
    "$base `[` $indices `]` `,` $mask `,` $valueToStore attr-dict "
    "`:` type($base) `,` type($mask) `,` type($valueToStore)"
)

MASKEDLOAD: Final = DIALECT.op(
    "maskedload",
    summary="Reads the lanes that a mask selects, and takes the others from a vector.",
    operands={"base": ANY_MEMREF, "indices": Variadic(INDEX_TYPE), "mask": RANKED_MASK, "pass_thru": RANKED_VECTOR},
    results={"result": RANKED_VECTOR},
    properties={"alignment": _ALIGNMENT},
    effects=[Effect(READ, "base")],
    syntax=_MASKED_READ,
)

MASKEDSTORE: Final = DIALECT.op(
    "maskedstore",
    summary="Writes the lanes that a mask selects.",
    operands={"base": ANY_MEMREF, "indices": Variadic(INDEX_TYPE), "mask": RANKED_MASK, "valueToStore": RANKED_VECTOR},
    properties={"alignment": _ALIGNMENT},
    effects=[Effect(WRITE, "base")],
    syntax=_MASKED_WRITE,
)

EXPANDLOAD: Final = DIALECT.op(
    "expandload",
    summary="Reads consecutive elements into the lanes that a mask selects.",
    operands={"base": ANY_MEMREF, "indices": Variadic(INDEX_TYPE), "mask": _FIXED_MASK, "pass_thru": RANKED_VECTOR},
    results={"result": RANKED_VECTOR},
    properties={"alignment": _ALIGNMENT},
    effects=[Effect(READ, "base")],
    syntax=_MASKED_READ,
)

COMPRESSSTORE: Final = DIALECT.op(
    "compressstore",
    summary="Writes the lanes that a mask selects to consecutive elements.",
    operands={"base": ANY_MEMREF, "indices": Variadic(INDEX_TYPE), "mask": _FIXED_MASK, "valueToStore": RANKED_VECTOR},
    properties={"alignment": _ALIGNMENT},
    effects=[Effect(WRITE, "base")],
    syntax=_MASKED_WRITE,
)

GATHER: Final = DIALECT.op(
    "gather",
    summary="Reads each selected lane at its own distance from one place.",
    operands={
        "base": _TENSOR_OR_MEMREF,
        "offsets": Variadic(INDEX_TYPE),
        "indices": _INDICES,
        "mask": RANKED_MASK,
        "pass_thru": RANKED_VECTOR,
    },
    results={"result": RANKED_VECTOR},
    properties={"alignment": _ALIGNMENT},
    effects=[Effect(READ, "base")],
    syntax="$base `[` $offsets `]` `[` $indices `]` `,` $mask `,` $pass_thru attr-dict "
    "`:` type($base) `,` type($indices) `,` type($mask) `,` type($pass_thru) `into` type($result)",
)

SCATTER: Final = DIALECT.op(
    "scatter",
    summary="Writes each selected lane at its own distance from one place.",
    operands={
        "base": _TENSOR_OR_MEMREF,
        "offsets": Variadic(INDEX_TYPE),
        "indices": _INDICES,
        "mask": RANKED_MASK,
        "valueToStore": RANKED_VECTOR,
    },
    results={"result": Optional(RANKED_TENSOR)},
    properties={"alignment": _ALIGNMENT},
    effects=[Effect(WRITE, "base")],
    syntax="$base `[` $offsets `]` `[` $indices `]` `,` $mask `,` $valueToStore attr-dict "
    "`:` type($base) `,` type($indices) `,` type($mask) `,` type($valueToStore) (`->` type($result)^)?",
)


def verify_masked_access(op: Operation) -> None:
    groups = op.definition.groups
    name = "valueToStore" if "valueToStore" in groups else "result"
    base, vector, mask = op.operands[0].type, vector_type(op.value(name)), vector_type(op.value("mask"))
    if not isinstance(base, (MemRefType, TensorType)):
        raise op.error("requires base to be a memref or ranked tensor type")
    if base.element is not vector.element:
        raise op.error(f"base and {name} element type should match")
    _verify_index_count(op, base, "offsets" if "offsets" in groups else "indices")
    if "offsets" in groups and vector.shape != shape_of(op.value("indices").type):
        raise op.error(f"expected {name} dim to match indices dim")
    if op.definition in (EXPANDLOAD, COMPRESSSTORE):
        fits = vector.shape[0] == mask.shape[0]
    else:
        fits = vector.shape == mask.shape
    if not fits:
        noun = "shape" if op.definition in (MASKEDLOAD, MASKEDSTORE) else "dim"
        raise op.error(f"expected {name} {noun} to match mask {noun}")
    if "pass_thru" in groups and op.value("pass_thru").type is not vector:
        raise op.error("expected pass_thru of same type as result type")


for _definition in (MASKEDLOAD, MASKEDSTORE, EXPANDLOAD, COMPRESSSTORE, GATHER, SCATTER):
    _definition.verifier(verify_masked_access)


TYPE_CAST: Final = DIALECT.op(
    "type_cast",
    summary="Views the innermost dimensions of a memref as those of a vector element, or the reverse.",
    operands={
        "memref": TypeConstraint(
            "statically shaped memref of any type values",
            lambda type: isinstance(type, MemRefType) and type.has_static_shape,
            kind=MEMREF_KIND,
        )
    },
    results={"result": ANY_MEMREF},
    traits=PURE | VIEW,
    syntax="$memref attr-dict `:` type($memref) `to` type($result)",
)


@TYPE_CAST.verifier
def verify_type_cast(op: Operation) -> None:
    source, result = ranked_type(op.operands[0]), ranked_type(op.result)
    if with_canonical_layout(source).layout is not None:
        raise op.error("expects operand to be a memref with identity layout")
    if result.layout is not None:
        raise op.error("expects result to be a memref with identity layout")
    if result.memory_space is not source.memory_space:
        raise op.error("expects result in same memory space")
    if element_type(source.element) is not element_type(result.element):
        raise op.error(f"expects result and operand with same underlying scalar type: '{result}'")
    if source.shape + shape_of(source.element) != result.shape + shape_of(result.element):
        raise op.error(f"expects concatenated result and operand shapes to be equal: '{result}'")
