"""The types and attributes of `nvgpu`."""

from __future__ import annotations

from typing import Final

from pyasyncopt.ir.constraints import ANY_ATTR, ANY_MEMREF, ANY_VECTOR, of_family
from pyasyncopt.ir.dialect import Dialect
from pyasyncopt.ir.enums import DialectEnum
from pyasyncopt.ir.families import DialectType, TypeDef
from pyasyncopt.ir.operation import Value
from pyasyncopt.ir.parameters import UINT32, Declared, parameter
from pyasyncopt.ir.shaped import ShapedType
from pyasyncopt.ir.types import FloatType, IntegerType

DIALECT: Final = Dialect("nvgpu")

SHARED_SPACE_WORDS: Final = "must have a memory space attribute of IntegerAttr(3) or gpu::AddressSpaceAttr(Workgroup)"


def _enum(mnemonic: str, keywords: str, name: str, kind: str, summary: str) -> DialectEnum:
    return DialectEnum(
        DIALECT,
        mnemonic,
        keywords.split(),
        summary=summary,
        enum_name=f"::mlir::nvgpu::{name}{kind}",
        attribute_name=f"{name}Attr",
    )


SWIZZLE: Final = _enum("swizzle", "none swizzle_32b swizzle_64b swizzle_128b", "TensorMapSwizzle", "Kind", "swizzle")
_L2_PROMOTION: Final = _enum(
    "l2promo", "none l2promo_64b l2promo_128b l2promo_256b", "TensorMapL2Promo", "Kind", "l2promo"
)
_OUT_OF_BOUNDS: Final = _enum("oob", "zero nan", "TensorMapOOB", "Kind", "oob")
_INTERLEAVE: Final = _enum(
    "interleave", "none interleave_16b interleave_32b", "TensorMapInterleave", "Kind", "interleave"
)
RCP_ROUNDING: Final = _enum("rcp_rounding_mode", "approx rn rz rm rp", "RcpRoundingMode", "", "Rounding mode of rcp")


def _struct(mnemonic: str, name: str, **parameters: Declared) -> TypeDef:
    return DIALECT.type(mnemonic, parameters=parameters, syntax="`<` struct(params) `>`", name=f"NVGPU_{name}")


_MEMREF: Final = parameter(ANY_MEMREF).named("MemRefType")

COPY_TOKEN: Final = DIALECT.type("device.async.token")
BARRIER_TOKEN: Final = DIALECT.type("mbarrier.token")
BARRIER_GROUP: Final = _struct(
    "mbarrier.group",
    "MBarrierGroup",
    memorySpace=parameter(ANY_ATTR).named("Attribute"),
    num_barriers=UINT32.optional(1),
)
TENSOR_MAP: Final = _struct(
    "tensormap.descriptor",
    "TensorMapDescriptor",
    tensor=_MEMREF,
    swizzle=SWIZZLE.keywords,
    l2promo=_L2_PROMOTION.keywords,
    oob=_OUT_OF_BOUNDS.keywords,
    interleave=_INTERLEAVE.keywords,
)
MATRIX_DESCRIPTOR: Final = _struct("warpgroup.descriptor", "WarpgroupMatrixDescriptor", tensor=_MEMREF)
ACCUMULATOR: Final = _struct(
    "warpgroup.accumulator", "WarpgroupAccumulator", fragmented=parameter(ANY_VECTOR).named("VectorType")
)

ANY_COPY_TOKEN: Final = of_family(COPY_TOKEN, "device async token type")
ANY_BARRIER_TOKEN: Final = of_family(BARRIER_TOKEN, "")
ANY_BARRIER_GROUP: Final = of_family(BARRIER_GROUP, "mbarrier barrier type")
ANY_TENSOR_MAP: Final = of_family(TENSOR_MAP, "TensorMap descriptor")
ANY_MATRIX_DESCRIPTOR: Final = of_family(MATRIX_DESCRIPTOR, "Warpgroup matrix descriptor type")
ANY_ACCUMULATOR: Final = of_family(ACCUMULATOR, "")


def shape_of(value: Value) -> ShapedType:
    """The type of a memref or a vector, or the one that a descriptor or an accumulator describes."""
    type = value.type.parameters[0] if isinstance(value.type, DialectType) else value.type
    assert isinstance(type, ShapedType)
    return type


def element_bits(type: ShapedType) -> int:
    """0 for an element that is no integer or float."""
    return type.element.width if isinstance(type.element, (IntegerType, FloatType)) else 0
