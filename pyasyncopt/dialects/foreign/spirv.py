"""What a kernel and its module say about their SPIR-V target."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyasyncopt.dialects.foreign import STRUCT, declared, hand_written
from pyasyncopt.ir.attributes import ArrayAttr, IntegerAttr
from pyasyncopt.ir.constraints import ANY_TYPE, ARRAY_ATTR, I32_ARRAY_ATTR
from pyasyncopt.ir.families import Parameters
from pyasyncopt.ir.interned import Spelling
from pyasyncopt.ir.parameters import BOOLEAN, INT32, TEXT, Declared, Parameter
from pyasyncopt.ir.types import I32

if TYPE_CHECKING:
    from pyasyncopt.syntax.attribute_parser import AttributeParser

_UNKNOWN: Final = "Unknown"


def _read_case(parser: AttributeParser) -> str:
    parser.expect("<")
    keyword = parser.keyword()
    parser.expect(">")
    return keyword


_CASE: Final = Parameter("keyword", _read_case, lambda keyword, spelling: f"<{keyword}>")
_MATRIX: Final[dict[str, Declared]] = {
    **dict.fromkeys(["m_size", "n_size", "k_size"], INT32),
    **dict.fromkeys(["a_type", "b_type", "c_type", "result_type"], ANY_TYPE),
}

declared(
    "spirv.entry_point_abi",
    STRUCT,
    workgroup_size=I32_ARRAY_ATTR.optional(),
    subgroup_size=INT32.optional(),
    target_width=INT32.optional(),
)
declared(
    "spirv.resource_limits",
    STRUCT,
    max_compute_shared_memory_size=INT32.optional(16384),
    max_compute_workgroup_invocations=INT32.optional(128),
    max_compute_workgroup_size=ARRAY_ATTR.optional(ArrayAttr.get([IntegerAttr.get(I32, n) for n in (128, 128, 64)])),
    subgroup_size=INT32.optional(32),
    min_subgroup_size=INT32.optional(),
    max_subgroup_size=INT32.optional(),
    cooperative_matrix_properties_khr=ARRAY_ATTR.optional(),
    cooperative_matrix_properties_nv=ARRAY_ATTR.optional(),
)
declared("spirv.coop_matrix_props_khr", STRUCT, **_MATRIX, acc_sat=BOOLEAN, scope=_CASE)
declared("spirv.coop_matrix_props_nv", STRUCT, **_MATRIX, scope=_CASE)
declared("spirv.linkage_attributes", STRUCT, linkage_name=TEXT, linkage_type=_CASE)


# target-env ::= `<` triple `,` (`api` `=` keyword `,`)? (vendor (`:` kind (`:` integer)?)? `,`)? limits `>`
def _parse_environment(parser: AttributeParser) -> Parameters:
    parser.expect("<")
    triple, api, device = parser.attribute(), _UNKNOWN, []
    parser.expect(",")
    if parser.accept("api"):
        parser.expect("=")
        api = parser.keyword()
        parser.expect(",")
    if vendor := parser.optional_keyword():
        device.append(vendor)
        if parser.accept(":"):
            device.append(parser.keyword())
        if parser.accept(":"):
            device.append(str(parser.integer()))
        parser.expect(",")
    limits = parser.attribute()
    parser.expect(">")
    return triple, api, ":".join(device).partition(_UNKNOWN)[0].rstrip(":"), limits


def _spell_environment(parameters: Parameters, spelling: Spelling) -> str:
    triple, api, device, limits = parameters
    parts = [spelling.of_attribute(triple), f"api={api}" * (api != _UNKNOWN), device, spelling.of_attribute(limits)]
    return f"<{', '.join([part for part in parts if part])}>"


hand_written("spirv.target_env", _parse_environment, _spell_environment)
