"""Address spaces, and the attributes that map loops onto the device."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyasyncopt.dialects.gpu.dialect import DIALECT
from pyasyncopt.dialects.gpu.parameters import parameter, struct
from pyasyncopt.ir.attributes import AffineMapAttr
from pyasyncopt.ir.dialect import Parameters
from pyasyncopt.ir.enums import DialectEnum
from pyasyncopt.ir.interned import Spelling

if TYPE_CHECKING:
    from pyasyncopt.syntax.attribute_parser import AttributeParser

_SPACES: Final = {"global": 1, "workgroup": 2, "private": 3}
_IDS: Final = {name: index for index, name in enumerate(["x", "y", "z", *[f"linear_dim_{n}" for n in range(10)]])}
_PROCESSORS: Final = ["block_x", "block_y", "block_z", "thread_x", "thread_y", "thread_z", "sequential"]
_MASK_BITS: Final = 64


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


# mask ::= `<` integer `>`
def _parse_mask(parser: AttributeParser) -> Parameters:
    def read() -> int:
        return parser.integer(_MASK_BITS + 1) % (1 << _MASK_BITS)

    parser.expect("<")
    mask = parameter(parser, read, "GPUMappingMaskAttr", "mask", "uint64_t")
    parser.expect(">")
    return (mask,)


MASK: Final = DIALECT.attribute("mask", _parse_mask, lambda parameters, spelling: f"<{parameters[0]}>")


# loop-dim-map ::= `<` `processor` `=` keyword `,` `map` `=` affine-map `,` `bound` `=` affine-map `>`
def _parse_loop_dim_map(parser: AttributeParser) -> Parameters:
    owner, enum_name = "ParallelLoopDimMappingAttr", "::mlir::gpu::Processor"

    def processor() -> str:
        start = parser.start
        found = parser.optional_keyword() or parser.optional_string()
        if found is None:
            raise parser.custom_error("expected valid keyword or string")
        if found not in _PROCESSORS:
            raise parser.custom_error(f"expected {enum_name} to be one of: {', '.join(_PROCESSORS)}", start)
        return found

    def affine_map(name: str) -> AffineMapAttr:
        return AffineMapAttr.get(parameter(parser, parser.affine_map, owner, name, "AffineMap"))

    parser.expect("<")
    found = struct(
        parser,
        {
            "processor": lambda: parameter(parser, processor, owner, "processor", enum_name),
            "map": lambda: affine_map("map"),
            "bound": lambda: affine_map("bound"),
        },
        needs_all=True,
    )
    parser.expect(">")
    return found["processor"], found["map"], found["bound"]


def _spell_loop_dim_map(parameters: Parameters, spelling: Spelling) -> str:
    processor, map, bound = parameters
    return f"<processor = {processor}, map = {map.value}, bound = {bound.value}>"


LOOP_DIM_MAP: Final = DIALECT.attribute("loop_dim_map", _parse_loop_dim_map, _spell_loop_dim_map)
