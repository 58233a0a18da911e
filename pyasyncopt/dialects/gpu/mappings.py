"""Address spaces, and the attributes that map loops onto the device."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.gpu.dialect import DIALECT
from pyasyncopt.ir.attributes import IntegerAttr
from pyasyncopt.ir.enums import DialectEnum, Keywords
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.parameters import AFFINE_MAP, UINT64
from pyasyncopt.ir.shaped import MemRefType

_SPACES: Final = {"global": 1, "workgroup": 2, "private": 3}
_IDS: Final = {name: index for index, name in enumerate(["x", "y", "z", *[f"linear_dim_{n}" for n in range(10)]])}
_PROCESSORS: Final = ["block_x", "block_y", "block_z", "thread_x", "thread_y", "thread_z", "sequential"]


def _bracketed(
    mnemonic: str, cases: dict[str, int], enum_name: str, attribute_name: str, parameter: str
) -> DialectEnum:
    return DialectEnum(
        DIALECT,
        mnemonic,
        cases,
        summary=mnemonic,
        enum_name=f"::mlir::gpu::{enum_name}",
        attribute_name=attribute_name,
        parameter=parameter,
        in_brackets=True,
    )


ADDRESS_SPACE: Final = _bracketed("address_space", _SPACES, "AddressSpace", "GPU_AddressSpaceAttr", "value")
MEMORY_SPACE_MAPPING: Final = _bracketed(
    "memory_space", _SPACES, "AddressSpace", "GPUMemorySpaceMappingAttr", "address_space"
)
ID_MAPPINGS: Final = {
    level: _bracketed(level, _IDS, "MappingId", f"GPU{level.capitalize()}MappingAttr", level)
    for level in ("block", "warpgroup", "warp", "thread", "lane")
}


MASK: Final = DIALECT.attribute("mask", parameters={"mask": UINT64}, syntax="`<` params `>`", name="GPUMappingMaskAttr")
LOOP_DIM_MAP: Final = DIALECT.attribute(
    "loop_dim_map",
    parameters={"processor": Keywords("::mlir::gpu::Processor", _PROCESSORS), "map": AFFINE_MAP, "bound": AFFINE_MAP},
    syntax="`<` struct(params) `>`",
    name="ParallelLoopDimMappingAttr",
)


def is_shared_memory(type: Type) -> bool:
    """Whether it is a memref in the workgroup's address space, by name or by its number on the device."""
    space = type.memory_space if isinstance(type, MemRefType) else None
    return space is ADDRESS_SPACE.get("workgroup") or (isinstance(space, IntegerAttr) and space.value == 3)
