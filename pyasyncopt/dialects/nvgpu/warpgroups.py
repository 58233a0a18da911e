"""Products of matrices in shared memory, which four warps accumulate together."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.nvgpu.types import ANY_ACCUMULATOR, ANY_MATRIX_DESCRIPTOR, DIALECT, shape_of
from pyasyncopt.ir.attributes import IntegerAttr
from pyasyncopt.ir.constraints import ANY_MEMREF, I64_ATTR, UNIT_ATTR
from pyasyncopt.ir.declarations import WRITE, Effect
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.types import BF16, F16, F32, I64, FloatType, IntegerType

_ROWS: Final = 64
_TF32: Final = FloatType.get("tf32")
_SMALL_FLOATS: Final = (FloatType.get("f8E5M2"), FloatType.get("f8E4M3FN"))

WARPGROUP_MMA_INIT_ACCUMULATOR: Final = DIALECT.op(
    "warpgroup.mma.init.accumulator",
    summary="An accumulator of zeros",
    results={"matrixC": ANY_ACCUMULATOR},
    syntax="attr-dict `->` type($matrixC)",
)
WARPGROUP_MMA: Final = DIALECT.op(
    "warpgroup.mma",
    summary="A * B + C, for two described tiles and an accumulator",
    operands={"descriptorA": ANY_MATRIX_DESCRIPTOR, "descriptorB": ANY_MATRIX_DESCRIPTOR, "matrixC": ANY_ACCUMULATOR},
    results={"matrixD": ANY_ACCUMULATOR},
    properties={
        "waitGroup": I64_ATTR.optional(IntegerAttr.get(I64, 1)),
        "transposeA": UNIT_ATTR,
        "transposeB": UNIT_ATTR,
    },
    syntax="$descriptorA `,` $descriptorB `,` $matrixC attr-dict "
    "`:` type($descriptorA) `,` type($descriptorB) `,` type($matrixC) `->` type($matrixD)",
)
WARPGROUP_MMA_STORE: Final = DIALECT.op(
    "warpgroup.mma.store",
    summary="Stores an accumulator, each thread its own fragments",
    operands={"matrixD": ANY_ACCUMULATOR, "dstMemref": ANY_MEMREF},
    effects=[Effect(WRITE, "dstMemref")],
    syntax="$matrixD `,` $dstMemref attr-dict `:` type($matrixD) `to` type($dstMemref)",
)


def _integer_width(type: Type) -> int:
    return type.width if isinstance(type, IntegerType) else 0


def _can_multiply(a: Type, b: Type, total: Type) -> bool:
    if (a is b and a in (F16, BF16)) or (a in _SMALL_FLOATS and b in _SMALL_FLOATS):
        return total in (F32, F16)
    if a is _TF32:
        return b is a and total is F32
    return _integer_width(a) == _integer_width(b) and _integer_width(a) in (1, 16) and _integer_width(total) == 32


def _fits_columns(count: int, element: Type) -> bool:
    if count not in range(8, 257, 8):
        return False
    if _integer_width(element) in (1, 8):
        return count <= 32 or count % 16 == 0
    return element in (BF16, F16, F32, _TF32, *_SMALL_FLOATS)


@WARPGROUP_MMA.verifier
def verify_mma(op: Operation) -> None:
    a, b, c = [shape_of(operand) for operand in op.operands]
    if "transposeA" in op.attributes and "transposeB" not in op.attributes:
        raise op.error("supports non-transpose A (Row Major) and transpose B (Column Major) for the time being ")
    if c is not shape_of(op.result):
        raise op.error("type of matrix C and matrix D must be the same")
    if {a.rank, b.rank, c.rank} != {2}:
        raise op.error("has matrices A, B, C and D, they must be 2 dimensional")
    if a.shape[1] != b.shape[0]:
        raise op.error(f"2nd dim matrix-A ({a.shape[1]})!= 1st dim matrix-B ({b.shape[0]} )")
    if a.shape[0] != c.shape[0]:
        raise op.error(f"1st dim matrix-A ( {a.shape[0]} )!= 1st dim matrix-C ( {c.shape[0]} )")
    if b.shape[1] != c.shape[1]:
        raise op.error(f"2nd dim matrix-B ( {b.shape[1]} ) != 2nd dim matrix-C ( {c.shape[1]} )")
    product = f"'{c.element}' += '{a.element}' * '{b.element}'"
    if not _can_multiply(a.element, b.element, c.element):
        raise op.error(f"{product}, it is not supported.")
    if not _fits_columns(b.shape[1], a.element):
        raise op.error(f"has input type '{b}' n is set to {b.shape[1]}, it is not supported")
    if c.element is not F32 and a.element not in (F16, BF16):
        raise op.error(f"hit a limitation: {product}, it is not supported yet")


@WARPGROUP_MMA_STORE.verifier
def verify_store(op: Operation) -> None:
    total, memref = [shape_of(operand) for operand in op.operands]
    if total.element is not F32:
        raise op.error("hit a limitation: only f32 results for the time being")
    if min(total.rank, memref.rank) < 2:
        raise op.error("expected the accumulator and the memref to be 2 dimensional")
    if total.shape[:2] != memref.shape[:2]:
        raise op.error(
            f"results ['{total}'][{total.shape[1]}] values. However, destination "
            f"memref[{memref.shape[0]}][{memref.shape[1]}]  does not have same size as results"
        )


@WARPGROUP_MMA_INIT_ACCUMULATOR.verifier
def verify_accumulator(op: Operation) -> None:
    total = shape_of(op.result)
    if total.rank < 2 or total.shape[0] % _ROWS or not _fits_columns(total.shape[1], total.element):
        raise op.error(
            f"has type '{total}'. It does not fit into warp-group level (wgmma) matrix multiplication instruction "
            "(or not supported yet)"
        )
