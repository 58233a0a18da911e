"""The fifth generation of tensor cores, which keep their accumulators in a memory of their own."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.common.vocabulary import ANY_FIXED_VECTOR, shaped
from pyasyncopt.dialects.llvm.constraints import ANY_POINTER
from pyasyncopt.dialects.nvvm.attributes import enum
from pyasyncopt.dialects.nvvm.table import I1, I8, I16, I32, I64, SHARED, TYPES, Part, op, pointer, vector
from pyasyncopt.ir.constraints import UNIT_ATTR, any_of
from pyasyncopt.ir.declarations import Optional

_TENSOR: Final = pointer(6)
_ADDRESS: Final = any_of([ANY_POINTER, SHARED])
_REGISTERS: Final = any_of([I32, vector("i32", 2, 4, 8, 16, 32, 64, 128)])
_GROUP: Final = enum("cta_group", "cta_1")
_SHAPE: Final = enum("tcgen05_ldst_shape")
_LISTED_TYPES: Final = "attr-dict `:` `(` type(operands) `)`"

op(
    "tcgen05.alloc",
    "Allocates columns of tensor memory",
    f"$addr `,` $nCols {TYPES}",
    addr=_ADDRESS,
    nCols=I32,
    group=_GROUP,
)
op(
    "tcgen05.dealloc",
    "Frees columns of tensor memory",
    f"$taddr `,` $nCols {TYPES}",
    taddr=_TENSOR,
    nCols=I32,
    group=_GROUP,
)
op("tcgen05.relinquish_alloc_permit", "Promises that the block allocates no more tensor memory", group=_GROUP)
op("tcgen05.shift", "Moves rows of tensor memory down by one", f"$taddr {TYPES}", taddr=_TENSOR, group=_GROUP)
op(
    "tcgen05.fence",
    "Orders work on tensor memory around a thread barrier",
    "$kind attr-dict",
    kind=enum("tcgen05_fence"),
)
op("tcgen05.wait", "Waits for the thread's loads or stores", "$kind attr-dict", kind=enum("tcgen05_wait"))
op(
    "tcgen05.commit",
    "Has the thread's work on tensor memory arrive at a barrier when it ends",
    f"$addr (`,` `multicast_mask` `=` $multicastMask^)? {TYPES}",
    addr=_ADDRESS,
    multicastMask=Optional(I16),
    group=_GROUP,
)
op(
    "tcgen05.cp",
    "Starts a copy from shared to tensor memory",
    "$taddr `,` $smem_desc attr-dict",
    taddr=_TENSOR,
    smem_desc=I64,
    shape=enum("tcgen05_cp_shape"),
    group=_GROUP,
    multicast=enum("tcgen05_cp_multicast", "none"),
    srcFormat=enum("tcgen05_cp_src_fmt").optional(),
)
op(
    "tcgen05.ld",
    "Starts loading registers from tensor memory",
    "$tmemAddr (`,` $offset^)? (`pack` $pack^)? attr-dict `:` type($res)",
    {"res": _REGISTERS},
    tmemAddr=_TENSOR,
    offset=Optional(I64),
    pack=UNIT_ATTR,
    shape=_SHAPE,
)
op(
    "tcgen05.st",
    "Starts storing registers to tensor memory",
    "$tmemAddr `,` $val (`,` $offset^)? (`unpack` $unpack^)? attr-dict `:` type($val)",
    tmemAddr=_TENSOR,
    val=_REGISTERS,
    offset=Optional(I64),
    unpack=UNIT_ATTR,
    shape=_SHAPE,
)
op(
    "tcgen05.mma_smem_desc",
    "Packs the descriptor of a matrix in shared memory",
    f"`(` operands `)` {_LISTED_TYPES} `->` type($res)",
    {"res": I64},
    startAddr=I32,
    leadingDimOffset=I32,
    strideDimOffset=I32,
    baseOffset=I8,
    leadingDimMode=I1,
    swizzleMode=I8,
)

_MATRICES: Final[dict[str, Part]] = {
    "matrixD": _TENSOR,
    "matrixA": any_of([_TENSOR, I64]),
    "matrixB": I64,
    "idesc": I32,
    "enableInputD": I1,
}
_COLLECTOR: Final = enum("tcgen05_mma_collectorop", "discard")

for _infix, _adjective, _operands in (
    ("", "", _MATRICES),
    (".sp", "sparse ", {**_MATRICES, "sparseMetadata": _TENSOR}),
):
    _listed = " `,` ".join([f"${name}" for name in _operands])
    op(
        f"tcgen05.mma{_infix}",
        f"Starts a {_adjective}product into tensor memory",
        f"{_listed} (`scale` `=` $scaleInputD^)? (`mask` `=` $disableOutputLane^)? {_LISTED_TYPES}",
        **_operands,
        scaleInputD=Optional(I64),
        disableOutputLane=Optional(shaped(ANY_FIXED_VECTOR, I32, counts=[4, 8])),
        kind=enum("tcgen05_mma_kind"),
        ctaGroup=enum("cta_group"),
        collectorOp=_COLLECTOR,
        aShift=UNIT_ATTR,
    )
    op(
        f"tcgen05.mma{_infix}.block_scale",
        f"Starts a {_adjective}product of scaled blocks into tensor memory",
        f"{_listed} `,` $scaleA `,` $scaleB {_LISTED_TYPES}",
        **_operands,
        scaleA=_TENSOR,
        scaleB=_TENSOR,
        kind=enum("block_scale_kind"),
        ctaGroup=enum("cta_group"),
        blockScale=enum("tcgen05_mma_block_scale", "default"),
        collectorOp=_COLLECTOR,
    )
    op(
        f"tcgen05.mma.ws{_infix}",
        f"Starts a {_adjective}product into tensor memory that keeps B for the next one",
        f"{_listed} (`,` $zeroColMask^)? {_LISTED_TYPES}",
        **_operands,
        zeroColMask=Optional(I64),
        kind=enum("tcgen05_mma_kind"),
        collectorBBuffer=enum("tcgen05_mma_collectorb", "b0"),
        collectorOp=_COLLECTOR,
    )
