"""Rectangular blocks: of global memory by a tensor descriptor, and of shared memory by a memory descriptor."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.common.directives import index_list
from pyasyncopt.dialects.xegpu.constraints import (
    ANY_MEM_DESC,
    ANY_TENSOR_DESC,
    BLOCK_SOURCE,
    SCALAR,
    SHARED_BUFFER,
    VALUES,
    same,
)
from pyasyncopt.dialects.xegpu.types import CACHE_HINT, DIALECT, DISTRIBUTION
from pyasyncopt.ir.constraints import I64_ARRAY_ATTR, INDEX_TYPE, UNIT_ATTR, any_of
from pyasyncopt.ir.declarations import READ, WRITE, Effect, Variadic
from pyasyncopt.ir.rules import all_types_match
from pyasyncopt.ir.traits import PURE

HINTS: Final = {
    **{f"l{level}_hint": CACHE_HINT.constraint.optional() for level in (1, 2, 3)},
    "layout": DISTRIBUTION.optional(),
}
VALUES_OR_SCALAR: Final = any_of([VALUES, SCALAR])

_INDICES: Final = Variadic(INDEX_TYPE)
_SIZES: Final = I64_ARRAY_ATTR.optional()
_OFFSETS_FIT: Final = index_list("offsets", "const_offsets")
_AT: Final = "custom<DynamicIndexList>($offsets, $const_offsets)"
_MAYBE_AT: Final = "`` custom<OptionalDynamicIndexList>($offsets, $const_offsets)"
_DESCRIPTOR_TYPE: Final = "qualified(type($TensorDesc))"
_MATRIX_PROPERTIES: Final = {"const_offsets": I64_ARRAY_ATTR, "subgroup_block_io": UNIT_ATTR, "layout": HINTS["layout"]}

DIALECT.op(
    "create_nd_tdesc",
    summary="Describes a block of a memref, or of the memory at an address",
    operands={"source": BLOCK_SOURCE, "offsets": _INDICES, "shape": _INDICES, "strides": _INDICES},
    results={"TensorDesc": ANY_TENSOR_DESC},
    properties={"const_offsets": _SIZES, "const_shape": _SIZES, "const_strides": _SIZES},
    traits=PURE,
    rules=[_OFFSETS_FIT, index_list("shape", "const_shape"), index_list("strides", "const_strides")],
    syntax=f"$source {_MAYBE_AT} (`,` `shape` `:` custom<DynamicIndexList>($shape, $const_shape)^ "
    "`,` `strides` `:` custom<DynamicIndexList>($strides, $const_strides))? "
    f"attr-dict `:` type($source) `->` {_DESCRIPTOR_TYPE}",
)
DIALECT.op(
    "update_nd_offset",
    summary="The descriptor of a block that lies some way on",
    operands={"TensorDesc": ANY_TENSOR_DESC, "offsets": _INDICES},
    results={"result": ANY_TENSOR_DESC},
    properties={"const_offsets": I64_ARRAY_ATTR},
    traits=PURE,
    rules=[all_types_match("TensorDesc", "result"), _OFFSETS_FIT],
    syntax=f"$TensorDesc `,` {_AT} attr-dict `:` qualified(type($result))",
)
DIALECT.op(
    "prefetch_nd",
    summary="Brings a block into the caches",
    operands={"TensorDesc": ANY_TENSOR_DESC, "offsets": _INDICES},
    properties={"const_offsets": _SIZES, **HINTS},
    rules=[_OFFSETS_FIT],
    syntax=f"$TensorDesc {_MAYBE_AT} prop-dict attr-dict `:` {_DESCRIPTOR_TYPE}",
)
DIALECT.op(
    "load_nd",
    summary="Loads a block, perhaps transposed or packed",
    operands={"TensorDesc": ANY_TENSOR_DESC, "offsets": _INDICES},
    results={"value": VALUES},
    properties={"const_offsets": _SIZES, "packed": UNIT_ATTR, "transpose": _SIZES, **HINTS},
    rules=[same("element type", "value", "TensorDesc"), _OFFSETS_FIT],
    effects=[Effect(READ)],
    syntax=f"$TensorDesc {_MAYBE_AT} prop-dict attr-dict `:` {_DESCRIPTOR_TYPE} `->` type($value)",
)
DIALECT.op(
    "store_nd",
    summary="Stores a block",
    operands={"value": VALUES, "TensorDesc": ANY_TENSOR_DESC, "offsets": _INDICES},
    properties={"const_offsets": _SIZES, **HINTS},
    rules=[same("element type", "value", "TensorDesc"), _OFFSETS_FIT],
    effects=[Effect(WRITE)],
    syntax=f"$value `,` $TensorDesc {_MAYBE_AT} prop-dict attr-dict `:` type($value) `,` {_DESCRIPTOR_TYPE}",
)
DIALECT.op(
    "create_mem_desc",
    summary="Describes a buffer in shared memory as a matrix",
    operands={"source": SHARED_BUFFER},
    results={"mem_desc": ANY_MEM_DESC},
    traits=PURE,
    rules=[same("size in bits", "source", "mem_desc")],
    syntax="$source prop-dict attr-dict `` `:` type($source) `->` qualified(type($mem_desc))",
)
DIALECT.op(
    "load_matrix",
    summary="Loads a block of a matrix in shared memory",
    operands={"mem_desc": ANY_MEM_DESC, "offsets": _INDICES},
    results={"res": VALUES_OR_SCALAR},
    properties=_MATRIX_PROPERTIES,
    rules=[same("element type", "mem_desc", "res"), _OFFSETS_FIT],
    effects=[Effect(READ)],
    syntax=f"$mem_desc `` {_AT} prop-dict attr-dict `` `:` type(operands) `->` type(results)",
)
DIALECT.op(
    "store_matrix",
    summary="Stores a block of a matrix in shared memory",
    operands={"data": VALUES_OR_SCALAR, "mem_desc": ANY_MEM_DESC, "offsets": _INDICES},
    properties=_MATRIX_PROPERTIES,
    rules=[same("element type", "mem_desc", "data"), _OFFSETS_FIT],
    effects=[Effect(WRITE)],
    syntax=f"$data `,` $mem_desc `` {_AT} prop-dict attr-dict `` `:` type(operands)",
)
