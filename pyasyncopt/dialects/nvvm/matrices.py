"""Matrix fragments that a warp or a warpgroup loads, stores and multiplies."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.common.vocabulary import one_of
from pyasyncopt.dialects.llvm.constraints import ANY_POINTER, VALUES
from pyasyncopt.dialects.nvvm.attributes import PRODUCT_SHAPE, TILE_SHAPE, enum
from pyasyncopt.dialects.nvvm.table import ANY_STRUCT, I32, I64, SHARED, TYPES, Part, op
from pyasyncopt.ir.constraints import ANY_TYPE, I32_ATTR, I64_ATTR, any_of
from pyasyncopt.ir.declarations import Variadic
from pyasyncopt.ir.rules import holds

_LAYOUT: Final = enum("mma_layout")
_ELEMENT: Final = enum("mma_type")
_TILES: Final[dict[str, Part]] = {"layout": _LAYOUT, "shape": TILE_SHAPE, "eltType": enum("ld_st_matrix_elt_type")}
_SIZES: Final[dict[str, Part]] = dict.fromkeys("mnk", I32_ATTR)

op(
    "ldmatrix",
    "Loads tiles from shared memory, each thread naming one row",
    "$ptr attr-dict `:` functional-type($ptr, $res)",
    {"res": ANY_TYPE},
    ptr=SHARED,
    num=I32_ATTR,
    **_TILES,
)
op(
    "stmatrix",
    "Stores tiles to shared memory, each thread naming one row",
    f"$ptr `,` $sources {TYPES}",
    ptr=SHARED,
    sources=Variadic(I32),
    **_TILES,
)
op(
    "wmma.load",
    "Loads a warp's fragments of a matrix",
    "$ptr `,` $stride attr-dict `:` functional-type($ptr, $res)",
    {"res": any_of([ANY_STRUCT, one_of("f64")])},
    ptr=ANY_POINTER,
    stride=I32,
    layout=_LAYOUT,
    eltype=_ELEMENT,
    frag=enum("mma_frag"),
    **_SIZES,
)
op(
    "wmma.store",
    "Stores a warp's fragments of a matrix",
    "$ptr `,` $stride `,` $args attr-dict `:` qualified(type($ptr)) `,` type($args)",
    ptr=ANY_POINTER,
    args=VALUES,
    stride=I32,
    layout=_LAYOUT,
    eltype=_ELEMENT,
    **_SIZES,
)
op(
    "wmma.mma",
    "A * B + C on fragments that `wmma.load` gave",
    "$args attr-dict `:` functional-type($args, $res)",
    {"res": ANY_STRUCT},
    args=VALUES,
    layoutA=_LAYOUT,
    layoutB=_LAYOUT,
    eltypeA=_ELEMENT,
    eltypeB=_ELEMENT,
    **_SIZES,
)
op("wgmma.fence.aligned", "Orders a warpgroup's use of registers ahead of its products")
op("wgmma.commit.group.sync.aligned", "Makes a group of the products that the warpgroup has started")
op(
    "wgmma.wait.group.sync.aligned",
    "Waits for groups of products, but for the latest few",
    "attr-dict $group",
    group=I64_ATTR,
)
op(
    "wgmma.mma_async",
    "Starts a warpgroup's product of two described tiles",
    "$descriptorA `,` $descriptorB `,` $inouts `,` $shape `,` `D` `[` $typeD `,` $scaleD (`,` $satfinite^)? `]` `,` "
    "`A` `[` $typeA `,` $scaleA `,` $layoutA `]` `,` `B` `[` $typeB `,` $scaleB `,` $layoutB `]` "
    "attr-dict `:` type($inouts) `->` type($results)",
    {"results": ANY_STRUCT},
    0,
    [holds("input struct and result struct must be the same type", lambda op: op.operands[0].type is op.result.type)],
    inouts=ANY_STRUCT,
    descriptorA=I64,
    descriptorB=I64,
    shape=PRODUCT_SHAPE,
    typeA=enum("wgmma_type"),
    typeB=enum("wgmma_type"),
    typeD=enum("wgmma_type"),
    scaleA=enum("wgmma_scale_in"),
    scaleB=enum("wgmma_scale_in"),
    scaleD=enum("wgmma_scale_out"),
    layoutA=_LAYOUT,
    layoutB=_LAYOUT,
    satfinite=enum("mma_int_overflow").optional(),
)
