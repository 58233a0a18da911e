"""The types and attributes of `xegpu`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyasyncopt.dialects.common.vocabulary import INTEGER_ATTR
from pyasyncopt.ir.attributes import TRUE, DictionaryAttr, IntegerAttr
from pyasyncopt.ir.constraints import (
    ANY_ATTR,
    ANY_TYPE,
    BOOL_ATTR,
    I32_ARRAY_ATTR,
    I64_ARRAY_ATTR,
    AttrConstraint,
    attr_of_family,
)
from pyasyncopt.ir.dialect import Dialect
from pyasyncopt.ir.enums import DialectEnum
from pyasyncopt.ir.families import AttrDef, Parameters
from pyasyncopt.ir.interned import Attribute, Spelling
from pyasyncopt.ir.parameters import DIMENSIONS, Declared, parameter
from pyasyncopt.ir.types import I64

if TYPE_CHECKING:
    from pyasyncopt.syntax.attribute_parser import AttributeParser

DIALECT: Final = Dialect("xegpu")


def _enum(mnemonic: str, cases: list[str] | dict[str, int], enum: str, name: str, syntax: str = "") -> DialectEnum:
    return DialectEnum(
        DIALECT,
        mnemonic,
        cases,
        summary=f"#xegpu.{mnemonic}",
        enum_name=f"::mlir::xegpu::{enum}",
        attribute_name=f"XeGPU_{name}Attr",
        syntax=syntax,
    )


def _struct(mnemonic: str, name: str, **parameters: Declared) -> AttrDef:
    return DIALECT.attribute(mnemonic, parameters=parameters, syntax="`<` struct(params) `>`", name=f"XeGPU_{name}Attr")


MEMORY_SPACE: Final = _enum("memory_space", {"global": 0, "slm": 3}, "MemorySpace", "MemorySpace")
FENCE_SCOPE: Final = _enum("fence_scope", ["workgroup", "gpu"], "FenceScope", "FenceScope")
CACHE_HINT: Final = _enum(
    "cache_hint",
    ["cached", "uncached", "streaming", "read_invalidate", "write_back", "write_through"],
    "CachePolicy",
    "CacheHint",
    "`<` $value `>`",
)

_SPACE: Final = parameter(MEMORY_SPACE.constraint).named("MemorySpaceAttr").optional(MEMORY_SPACE.get("global"))
_INTEGER: Final = parameter(INTEGER_ATTR).named("IntegerAttr")
_COUNT: Final = _INTEGER.optional(IntegerAttr.get(I64, 1))
_SIZES: Final = parameter(I32_ARRAY_ATTR).named("DenseI32ArrayAttr").optional()

BLOCK_ENCODING: Final = _struct(
    "block_tdesc_attr",
    "BlockTensorDesc",
    memory_space=_SPACE,
    array_length=_COUNT,
    boundary_check=parameter(BOOL_ATTR).named("BoolAttr").optional(TRUE),
)
SCATTER_ENCODING: Final = _struct("scatter_tdesc_attr", "ScatterTensorDesc", memory_space=_SPACE, chunk_size=_COUNT)
LAYOUT: Final = _struct(
    "layout",
    "Layout",
    **dict.fromkeys(["sg_layout", "sg_data", "inst_data", "lane_layout", "lane_data", "order"], _SIZES),
)
DISTRIBUTION: Final[AttrConstraint] = AttrConstraint(
    "DistributeLayoutAttr instance", lambda attribute: LAYOUT.matches(attribute) or SLICE.matches(attribute)
)
SLICE: Final[AttrDef] = DIALECT.attribute(
    "slice",
    parameters={
        "parent": parameter(DISTRIBUTION).named("xegpu::DistributeLayoutAttr"),
        "dims": parameter(I64_ARRAY_ATTR).named("DenseI64ArrayAttr"),
    },
    syntax="`<` qualified($parent) `,` `dims` `=` $dims `>`",
    name="XeGPU_SliceAttr",
)
DIALECT.attribute(
    "range",
    parameters={"start": _INTEGER, "end": _INTEGER},
    syntax="`<` `[` $start `,` $end `]` `>`",
    name="XeGPU_RangeAttr",
)


# mem-layout ::= `<` name `=` attribute (`,` name `=` attribute)* `>`
def _parse_entries(parser: AttributeParser) -> Parameters:
    entries: dict[str, Attribute] = {}

    def entry() -> None:
        start = parser.start
        name = parser.optional_keyword()
        if name is None:
            raise parser.custom_error("expected valid attribute name")
        if name in entries:
            raise parser.custom_error(f"duplicate key '{name}' in mem layout attribute", start)
        parser.expect("=")
        entries[name] = parser.attribute()

    parser.expect("<")
    parser.separated(entry)
    parser.expect(">")
    return (DictionaryAttr.get(entries),)


def _spell_entries(parameters: Parameters, spelling: Spelling) -> str:
    entries = parameters[0].entries
    return "<" + ", ".join([f"{name} = {spelling.of_attribute(value)}" for name, value in entries.items()]) + ">"


MEM_LAYOUT: Final = DIALECT.attribute("mem_layout", _parse_entries, _spell_entries)

NBARRIER: Final = DIALECT.type("nbarrier")
MEM_DESC: Final = DIALECT.type(
    "mem_desc",
    parameters={
        "shape": DIMENSIONS,
        "elementType": ANY_TYPE,
        "mem_layout": attr_of_family(MEM_LAYOUT, "layout").optional(),
    },
    syntax="`<` $shape `` $elementType (`,` qualified($mem_layout)^)? `>`",
)
_PLAIN_BLOCK: Final = BLOCK_ENCODING.make()
TENSOR_DESC: Final = DIALECT.type(
    "tensor_desc",
    parameters={
        "shape": DIMENSIONS,
        "elementType": ANY_TYPE,
        "encoding": ANY_ATTR.optional(_PLAIN_BLOCK),
        "layout": ANY_ATTR.optional(),
    },
    syntax="`<` $shape `` $elementType `` custom<Details>($encoding, $layout) `>`",
)


# details ::= (`,` (encoding | layout))*
def _parse_details(parser: AttributeParser) -> Parameters:
    encoding: Attribute = _PLAIN_BLOCK
    layout: Attribute | None = None
    while parser.accept(","):
        start = parser.start
        detail = parser.attribute()
        if LAYOUT.matches(detail):
            layout = detail
        elif BLOCK_ENCODING.matches(detail) or SCATTER_ENCODING.matches(detail):
            encoding = detail
        else:
            raise parser.custom_error("expected a #xegpu.layout, or the encoding of a block or scattered tensor", start)
    return encoding, layout


def _spell_details(spelling: Spelling, *details: Attribute | None) -> str:
    return "".join([f", {spelling.of_attribute(each)}" for each in details if each and each is not _PLAIN_BLOCK])


TENSOR_DESC.directive("Details", _parse_details, _spell_details)
