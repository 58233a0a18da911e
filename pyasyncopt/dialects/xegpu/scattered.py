"""Accesses in which each lane has its own offset."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.memref import ATOMIC_RMW_KIND
from pyasyncopt.dialects.xegpu.blocks import HINTS, VALUES_OR_SCALAR
from pyasyncopt.dialects.xegpu.constraints import (
    ANY_TENSOR_DESC,
    MASKS,
    OFFSETS,
    SCATTER_BASE,
    SCATTER_SOURCE,
    VALUES,
    same,
)
from pyasyncopt.dialects.xegpu.types import DIALECT
from pyasyncopt.ir.constraints import I1_TYPE, I64_ATTR, INDEX_TYPE, any_of
from pyasyncopt.ir.declarations import READ, WRITE, Effect, Optional
from pyasyncopt.ir.rules import all_types_match
from pyasyncopt.ir.traits import PURE

_OFFSETS: Final = Optional(any_of([OFFSETS, INDEX_TYPE]))
_MASK: Final = any_of([MASKS, I1_TYPE])
_PROPERTIES: Final = {"chunk_size": I64_ATTR.optional(), **HINTS}
_AT: Final = "(`[` $offsets^ `]`)?"
_TYPES: Final = "prop-dict attr-dict `:` type(operands)"

DIALECT.op(
    "create_tdesc",
    summary="Describes one place for each lane",
    operands={"source": SCATTER_BASE, "offsets": OFFSETS},
    results={"TensorDesc": ANY_TENSOR_DESC},
    traits=PURE,
    syntax="$source `,` $offsets attr-dict `:` type($source) `,` type($offsets) `->` qualified(type($TensorDesc))",
)
DIALECT.op(
    "update_offset",
    summary="The descriptor of places that each lie some way on",
    operands={"TensorDesc": ANY_TENSOR_DESC, "offsets": OFFSETS},
    results={"result": ANY_TENSOR_DESC},
    rules=[all_types_match("TensorDesc", "result")],
    syntax="$TensorDesc `,` $offsets attr-dict `:` qualified(type($TensorDesc)) `,` type($offsets)",
)
DIALECT.op(
    "prefetch",
    summary="Brings each lane's place into the caches",
    operands={"source": SCATTER_SOURCE, "offsets": _OFFSETS},
    properties={"offset_align_byte": I64_ATTR.optional(), **HINTS},
    syntax=f"$source {_AT} {_TYPES}",
)
DIALECT.op(
    "load",
    summary="Gathers a chunk for each lane that the mask leaves on",
    operands={"source": SCATTER_SOURCE, "offsets": _OFFSETS, "mask": _MASK},
    results={"value": VALUES_OR_SCALAR},
    properties=_PROPERTIES,
    effects=[Effect(READ)],
    syntax=f"$source {_AT} `,` $mask {_TYPES} `->` type($value)",
)
DIALECT.op(
    "store",
    summary="Scatters a chunk for each lane that the mask leaves on",
    operands={"value": VALUES_OR_SCALAR, "dest": SCATTER_SOURCE, "offsets": _OFFSETS, "mask": _MASK},
    properties=_PROPERTIES,
    effects=[Effect(WRITE)],
    syntax=f"$value `,` $dest {_AT} `,` $mask {_TYPES}",
)
DIALECT.op(
    "atomic_rmw",
    summary="Updates each lane's place atomically, and gives what it held",
    operands={"tensorDesc": ANY_TENSOR_DESC, "mask": MASKS, "value": VALUES},
    results={"result": VALUES},
    properties={"kind": ATOMIC_RMW_KIND.constraint, "layout": HINTS["layout"]},
    rules=[same(aspect, "tensorDesc", "value", "result") for aspect in ("element type", "shape")],
    effects=[Effect(READ), Effect(WRITE)],
    syntax="$kind $tensorDesc `,` $mask `,` $value attr-dict "
    "`:` qualified(type($tensorDesc)) `,` type($mask) `,` type($value) `->` type($result)",
)
