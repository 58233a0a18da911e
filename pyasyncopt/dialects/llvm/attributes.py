"""The attributes of constants, functions and modules."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyasyncopt.dialects.llvm import enums
from pyasyncopt.dialects.llvm.dialect import DIALECT
from pyasyncopt.dialects.llvm.records import INTEGER, MAYBE_TRUE, keyword, many, maybe, one, record
from pyasyncopt.ir.attributes import ArrayAttr, FloatAttr, IntegerAttr, StringAttr, spell_integer, wrap_integer
from pyasyncopt.ir.constraints import (
    ANY_ATTR,
    FLAT_SYMBOL_REF_ATTR,
    STRING_ATTR,
    TYPE_ATTR,
    AttrConstraint,
    attr_of_family,
)
from pyasyncopt.ir.families import AttrDef, Parameters
from pyasyncopt.ir.interned import Attribute, Spelling
from pyasyncopt.ir.parameters import UINT32, UINT64, Declared, list_of
from pyasyncopt.ir.types import NONE, IntegerType

if TYPE_CHECKING:
    from pyasyncopt.syntax.attribute_parser import AttributeParser

UNDEF_VALUE: Final = DIALECT.attribute("undef").get()
POISON_VALUE: Final = DIALECT.attribute("poison").get()
ZERO_VALUE: Final = DIALECT.attribute("zero").get()


def _listed(mnemonic: str, title: str, /, **fields: Declared) -> AttrDef:
    return DIALECT.attribute(mnemonic, parameters=fields, syntax="`<` params `>`", name=title)


ADDRESS_SPACE: Final = _listed("address_space", "LLVM_AddressSpaceAttr", addressSpace=UINT32)
LOCAL_EQUIVALENT: Final = DIALECT.attribute(
    "dso_local_equivalent", parameters={"sym": FLAT_SYMBOL_REF_ATTR}, syntax="$sym", name="LLVM_DSOLocalEquivalentAttr"
)
_listed("mlir.workgroup_attribution", "WorkgroupAttributionAttr", num_elements=INTEGER, element_type=TYPE_ATTR)
DIALECT.attribute(
    "dependent_libraries",
    parameters={"libs": many(STRING_ATTR)},
    syntax="`<` $libs `>`",
    name="LLVM_DependentLibrariesAttr",
)

BLOCK_TAG: Final = one(record("blocktag", "LLVM_BlockTagAttr", id=UINT32))
BLOCK_ADDRESS: Final = one(
    record("blockaddress", "LLVM_BlockAddressAttr", function=FLAT_SYMBOL_REF_ATTR, tag=BLOCK_TAG)
)

_DEREFERENCEABLE: Final = record("dereferenceable", "LLVM_DereferenceableAttr", bytes=UINT64, mayBeNull=MAYBE_TRUE)
DEREFERENCEABLE: Final = {
    "dereferenceable": attr_of_family(_DEREFERENCEABLE, "LLVM dereferenceable attribute").optional()
}

_ACCESS: Final = keyword("ModRefInfo", "LLVM ModRefInfo", "none read write readwrite")
_EFFECTS: Final = record(
    "memory_effects",
    "LLVM_MemoryEffectsAttr",
    **dict.fromkeys(["other", "argMem", "inaccessibleMem"], _ACCESS),
    **dict.fromkeys(["errnoMem", "targetMem0", "targetMem1"], _ACCESS.optional()),
)
MEMORY_EFFECTS: Final = {"memory_effects": maybe(_EFFECTS)}


def _parse_effects(parser: AttributeParser) -> Parameters:
    """Until MLIR 21, `errno` counted as other memory, and a target's own state as inaccessible memory."""
    other, arguments, hidden, errno, *target = _EFFECTS.format().parse(parser, NONE)
    if errno is None or None in target:
        parser.met_old_syntax = True
        parser.context_uses += 1
    return (
        other,
        arguments,
        hidden,
        other if errno is None else errno,
        *[hidden if each is None else each for each in target],
    )


_EFFECTS.written_by(_parse_effects, lambda parameters, spelling: _EFFECTS.format().spell(parameters, spelling))

_FEATURES: Final = DIALECT.attribute(
    "target_features",
    parameters={"features": list_of(STRING_ATTR, in_brackets=True)},
    syntax="`<` $features `>`",
    name="LLVM_TargetFeaturesAttr",
)
record("target", "LLVM_TargetAttr", triple=STRING_ATTR, chip=STRING_ATTR, features=maybe(_FEATURES))
VSCALE_RANGE: Final = record("vscale_range", "LLVM_VScaleRangeAttr", minRange=INTEGER, maxRange=INTEGER)
_TYPE_HINT: Final = record("vec_type_hint", "LLVM_VecTypeHintAttr", hint=TYPE_ATTR, is_signed=MAYBE_TRUE)
OF_FUNCTIONS: Final = {
    **MEMORY_EFFECTS,
    "vscale_range": maybe(VSCALE_RANGE),
    "frame_pointer": enums.FRAME_POINTER.constraint.optional(),
    "uwtable_kind": enums.UNWIND_TABLE.constraint.optional(),
    "target_features": attr_of_family(_FEATURES, "LLVM target features attribute").optional(),
    "vec_type_hint": attr_of_family(_TYPE_HINT, "Explicit vectorization compiler hint").optional(),
}


@_FEATURES.verifier
def _verify_features(features: tuple[StringAttr, ...]) -> str | None:
    for feature in features:
        if not feature.value:
            return "target features can not be null or empty"
        if feature.value[0] not in "+-":
            return "target features must start with '+' or '-'"
        if "," in feature.value:
            return "target features can not contain ','"
    return None


# constant-range ::= `<` integer-type `,` integer `,` integer `>`
def _parse_range(parser: AttributeParser) -> Parameters:
    parser.expect("<")
    start, type = parser.start, parser.type()
    if not isinstance(type, IntegerType):
        raise parser.custom_error(
            f"invalid kind of type specified: expected builtin.integer, but found '{type}'", start
        )
    type = IntegerType.get(type.width)
    bounds: list[int] = []
    for _ in range(2):
        parser.expect(",")
        bounds.append(wrap_integer(type, parser.integer(max(type.width + 1, 256))))
    parser.expect(">")
    return (type, bounds[0], bounds[1])


def _spell_range(parameters: Parameters, spelling: Spelling) -> str:
    return f"<{parameters[0]}, {spell_integer(parameters[1])}, {spell_integer(parameters[2])}>"


CONSTANT_RANGE: Final = DIALECT.attribute("constant_range", _parse_range, _spell_range)

_CALL_COUNT: Final = record(
    "cgprofile_entry",
    "ModuleFlagCGProfileEntryAttr",
    **dict.fromkeys(["from", "to"], FLAT_SYMBOL_REF_ATTR.optional()),
    count=UINT64,
)
_PERCENTILE: Final = record(
    "profile_summary_detailed",
    "ModuleFlagProfileSummaryDetailedAttr",
    cut_off=UINT32,
    min_count=UINT64,
    num_counts=UINT32,
)
_COUNTS: Final = ["total_count", "max_count", "max_internal_count", "max_function_count", "num_counts", "num_functions"]
_PROFILE: Final = record(
    "profile_summary",
    "ModuleFlagProfileSummaryAttr",
    format=keyword(
        "ProfileSummaryFormatKind", "LLVM ProfileSummary format kinds", "SampleProfile InstrProf CSInstrProf"
    ),
    **dict.fromkeys(_COUNTS, UINT64),
    is_partial_profile=UINT64.optional(),
    partial_profile_ratio=AttrConstraint("", lambda found: isinstance(found, FloatAttr)).optional(),
    detailed_summary=list_of(one(_PERCENTILE)),
)
MODULE_FLAG: Final = _listed(
    "mlir.module_flag",
    "ModuleFlagAttr",
    behavior=keyword(
        "ModFlagBehavior", "LLVM Module Flag Behavior", "error=1 warning require override append append_unique max min"
    ),
    key=STRING_ATTR,
    value=ANY_ATTR,
)


@MODULE_FLAG.verifier
def _verify_flag(behavior: int, key: StringAttr, value: Attribute) -> str | None:
    if key.value == "CG Profile":
        if isinstance(value, ArrayAttr) and all(_CALL_COUNT.matches(entry) for entry in value.values):
            return None
        return "'CG Profile' key expects an array of '#llvm.cgprofile_entry'"
    if key.value == "ProfileSummary":
        return None if _PROFILE.matches(value) else "'ProfileSummary' key expects a '#llvm.profile_summary' attribute"
    if isinstance(value, (IntegerAttr, StringAttr)):
        return None
    return f"only integer and string values are currently supported for unknown key '{key}'"
