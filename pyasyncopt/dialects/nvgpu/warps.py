"""Matrix fragments that a warp loads and multiplies together, and the fast reciprocal."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.common.vocabulary import ANY_FIXED_VECTOR, described, one_of, shaped
from pyasyncopt.dialects.gpu.mappings import is_shared_memory
from pyasyncopt.dialects.nvgpu.types import DIALECT, RCP_ROUNDING, SHARED_SPACE_WORDS, element_bits, shape_of
from pyasyncopt.ir.attributes import ArrayAttr, IntegerAttr
from pyasyncopt.ir.constraints import (
    ANY_MEMREF,
    ANY_VECTOR,
    BOOL_ATTR,
    I32_ATTR,
    I64_ATTR,
    INDEX_TYPE,
    UNIT_ATTR,
    array_attr_of,
)
from pyasyncopt.ir.declarations import READ, Effect, Rule, Variadic
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.rules import SAME_OPERANDS_AND_RESULT_TYPE, holds
from pyasyncopt.ir.traits import PURE
from pyasyncopt.ir.types import BF16, F16, F32, F64, I32, IntegerType

_VECTOR: Final = shaped(ANY_VECTOR, least_rank=1)
_FLOATS: Final = shaped(ANY_VECTOR, one_of("f32"), least_rank=1)
_METADATA: Final = shaped(ANY_FIXED_VECTOR, one_of("i16"), counts=[2])
_MATRICES: Final = {"matrixA": _VECTOR, "matrixB": _VECTOR, "matrixC": _VECTOR}
_MMA_PROPERTIES: Final = {
    "mmaShape": array_attr_of(I64_ATTR, "64-bit integer array attribute"),
    "tf32Enabled": UNIT_ATTR,
}
_MMA_OPERANDS: Final = "`(` $matrixA `,` $matrixB `,` $matrixC `)`"
_MMA_TYPES: Final = "attr-dict `:` `(` type($matrixA) `,` type($matrixB) `,` type($matrixC) `)` `->` type($res)"
_TILE_SIDE: Final = 8  # rows and columns of the smallest product
_REGISTER_BITS: Final = 32
_WARP_SIZE: Final = 32


def _same_element(first: str, second: str) -> Rule:
    return holds(
        f"{first} and {second} have same element type",
        lambda op: shape_of(op.value(first)).element is shape_of(op.value(second)).element,
    )


LDMATRIX: Final = DIALECT.op(
    "ldmatrix",
    summary="Loads tiles from shared memory, each thread naming one row and getting its fragments",
    operands={"srcMemref": ANY_MEMREF, "indices": Variadic(INDEX_TYPE)},
    results={"res": _VECTOR},
    properties={"transpose": BOOL_ATTR, "numTiles": I32_ATTR},
    rules=[_same_element("srcMemref", "res")],
    effects=[Effect(READ), Effect(READ, "srcMemref")],
    syntax="$srcMemref `[` $indices `]` attr-dict `:` type($srcMemref) `->` type($res)",
)
MMA_SYNC: Final = DIALECT.op(
    "mma.sync",
    summary="A * B + C on the fragments that the threads of a warp hold",
    operands={**_MATRICES},
    results={"res": _VECTOR},
    properties=_MMA_PROPERTIES,
    traits=PURE,
    rules=[_same_element("matrixA", "matrixB")],
    syntax=f"{_MMA_OPERANDS} {_MMA_TYPES}",
)
MMA_SP_SYNC: Final = DIALECT.op(
    "mma.sp.sync",
    summary="As `mma.sync`, where A holds only two of each four elements",
    operands={**_MATRICES, "sparseMetadata": described(_METADATA, _METADATA.summary, only="vector<2xi16>")},
    results={"res": _VECTOR},
    properties={**_MMA_PROPERTIES, "sparsitySelector": I32_ATTR.defaulting_to(IntegerAttr.get(I32, 0))},
    traits=PURE,
    rules=[_same_element("matrixA", "matrixB")],
    syntax=f"{_MMA_OPERANDS} `metadata` `(` $sparseMetadata `)` {_MMA_TYPES}",
)
RCP: Final = DIALECT.op(
    "rcp",
    summary="An approximate reciprocal of each element",
    operands={"in": _FLOATS},
    results={"out": _FLOATS},
    properties={"rounding": RCP_ROUNDING.constraint.defaulting_to(RCP_ROUNDING.get("approx")), "ftz": UNIT_ATTR},
    traits=PURE,
    rules=[SAME_OPERANDS_AND_RESULT_TYPE],
    syntax="$in `{` `rounding` `=` $rounding (`,` `ftz` $ftz^)? `}` attr-dict `:` type($out)",
)


@LDMATRIX.verifier
def verify_ldmatrix(op: Operation) -> None:
    fragments = shape_of(op.result)
    width = element_bits(fragments)
    if not is_shared_memory(op.value("srcMemref").type):
        raise op.plain_error(f"expected nvgpu.ldmatrix srcMemref {SHARED_SPACE_WORDS}")
    if not 0 < width <= _REGISTER_BITS:
        raise op.plain_error("nvgpu.ldmatrix works for 32b or lower")
    if op.integer("transpose") and width != 16:
        raise op.plain_error("nvgpu.ldmatrix transpose works only at 16b granularity")
    if fragments.rank != 2:
        raise op.plain_error("results must be 2 dimensional vector")
    if fragments.shape[1] != _REGISTER_BITS // width:
        raise op.plain_error(f"expected vector register shape[1] = {_REGISTER_BITS // width}")
    if fragments.shape[0] != op.integer("numTiles"):
        raise op.plain_error("expected vector register shape[0] and numTiles to match")


def _tile_depth_and_register(op: Operation) -> tuple[int, int]:
    """The k of the smallest product, and how many elements of A or B a register holds."""
    a = shape_of(op.value("matrixA"))
    if a.element is F64:
        if op.definition is MMA_SP_SYNC:
            raise op.plain_error("f64 is not supported for sparse mode")
        return 4, 1
    if a.element not in (F32, BF16, F16) and not (isinstance(a.element, IntegerType) and a.element.width in (4, 8)):
        raise op.plain_error(f"expected input data type (i4,i8,f16,bf16,tf32,f64) supported by {op.name}")
    return 4 * _REGISTER_BITS // element_bits(a), _REGISTER_BITS // element_bits(a)


@MMA_SYNC.verifier
@MMA_SP_SYNC.verifier
def verify_mma(op: Operation) -> None:
    is_sparse = op.definition is MMA_SP_SYNC
    if is_sparse and op.integer("sparsitySelector") not in (0, 1):
        raise op.error("sparsity selector should be 0 or 1")
    sizes = [size.value for size in op.attribute("mmaShape", ArrayAttr).values if isinstance(size, IntegerAttr)]
    if len(sizes) != 3:
        raise op.error("expected mmaShape to have 3 sizes")
    depth, register = _tile_depth_and_register(op)
    shapes = {letter: shape_of(op.value(f"matrix{letter}")).shape for letter in "ABC"}
    for letter, shape in shapes.items():
        if len(shape) != 2:
            raise op.plain_error(f"matrix{letter} must be 2 dimensional vector")
    m, n, k = sizes
    thinning = {"A": 1 + is_sparse, "B": 1, "C": 1}
    for letter, count in zip("ABC", (m * k, k * n, m * n), strict=True):
        if shapes[letter][0] * shapes[letter][1] * _WARP_SIZE != count // thinning[letter]:
            raise op.error(f"expected {count} warp-wide matrix {letter} elements")
    if "tf32Enabled" in op.attributes and shape_of(op.value("matrixA")).element is not F32:
        raise op.error("expected tf32 tensor cores only for F32 operands")
    m, n, k = m // _TILE_SIDE, n // _TILE_SIDE, k // depth
    for letter, tiles, width in (("A", m * k, register), ("B", k * n, register), ("C", m * n, 2)):
        if shapes[letter] != (tiles // thinning[letter], width):
            raise op.error(f"expected matrix {letter} to be shaped ({tiles} x {width})")


@RCP.verifier
def verify_rcp(op: Operation) -> None:
    rounding = op.attributes["rounding"]
    if rounding is not RCP_ROUNDING.get("approx") or "ftz" not in op.attributes:
        raise op.error(f"has a limitation. {rounding} or non-ftz is not supported yet.")
