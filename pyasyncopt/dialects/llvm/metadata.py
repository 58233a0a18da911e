"""The attributes that tell LLVM's optimizer about aliasing and about loops."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyasyncopt.dialects.llvm.dialect import DIALECT
from pyasyncopt.dialects.llvm.records import (
    DISTINCT,
    INTEGER,
    MAYBE_STRING,
    MAYBE_TRUE,
    any_of_families,
    many,
    maybe,
    one,
    record,
)
from pyasyncopt.ir.attributes import DistinctAttr, StringAttr
from pyasyncopt.ir.constraints import ANY_ATTR, BOOL_ATTR, AttrConstraint, array_attr_of, attr_of_family
from pyasyncopt.ir.families import AttrDef
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.locations import FusedLocation
from pyasyncopt.ir.parameters import INT64, TEXT, Parameter, list_of

if TYPE_CHECKING:
    from pyasyncopt.syntax.attribute_parser import AttributeParser

ACCESS_GROUP: Final = record("access_group", "LLVM_AccessGroupAttr", True, id=DISTINCT)
ALIAS_DOMAIN: Final = record(
    "alias_scope_domain", "LLVM_AliasScopeDomainAttr", True, id=ANY_ATTR, description=MAYBE_STRING
)
ALIAS_SCOPE: Final = record(
    "alias_scope", "LLVM_AliasScopeAttr", True, id=ANY_ATTR, domain=one(ALIAS_DOMAIN), description=MAYBE_STRING
)


@ALIAS_SCOPE.verifier
def _verify_scope(id: Attribute, domain: Attribute, description: Attribute | None) -> str | None:
    if isinstance(id, (StringAttr, DistinctAttr)):
        return None
    return "id of an alias scope must be a StringAttr or a DistrinctAttr"  # as mlir-opt spells it


DIALECT.attribute(
    "tbaa_root",
    parameters={"id": MAYBE_STRING},
    syntax="(`<` struct(params)^ `>`)?",
    name="LLVM_TBAARootAttr",
    alias="tbaa_root",
)
_MEMBER: Final = DIALECT.attribute(
    "tbaa_member",
    parameters={"typeDesc": any_of_families("tbaa_root tbaa_type_desc"), "offset": INT64},
    syntax="`<` params `>`",
    name="LLVM_TBAAMemberAttr",
)
_MEMBERS: Final = list_of(one(_MEMBER))


def _read_members(parser: AttributeParser) -> object:
    parser.expect("{")
    members = () if parser.token == "}" else _MEMBERS.read(parser)
    parser.expect("}")
    return members


_TYPE: Final = record(
    "tbaa_type_desc",
    "LLVM_TBAATypeDescriptorAttr",
    True,
    id=TEXT,
    members=Parameter(
        _MEMBERS.name, _read_members, lambda members, spelling: f"{{{_MEMBERS.spell(members, spelling)}}}"
    ),
)
_TAG: Final = record(
    "tbaa_tag",
    "LLVM_TBAATagAttr",
    True,
    base_type=one(_TYPE),
    access_type=one(_TYPE),
    offset=INT64,
    constant=MAYBE_TRUE,
)
DIALECT.attribute(
    "mmra_tag",
    parameters={"prefix": TEXT, "suffix": TEXT},
    syntax="`<` $prefix `` `:` `` $suffix `>`",
    name="LLVM_MMRATagAttr",
    alias="mmra_tag",
)

_SCOPES: Final = array_attr_of(one(ALIAS_SCOPE), "LLVM dialect alias scope array").optional()
ALIASING: Final = {
    "access_groups": array_attr_of(one(ACCESS_GROUP), "LLVM dialect access group metadata array").optional(),
    "alias_scopes": _SCOPES,
    "noalias_scopes": _SCOPES,
    "tbaa": array_attr_of(one(_TAG), "LLVM dialect TBAA tag metadata array").optional(),
}

_SWITCH: Final = BOOL_ATTR.optional()
_LOCATION: Final = AttrConstraint("", lambda found: isinstance(found, FusedLocation)).optional()


def _hint(mnemonic: str, title: str, fields: str) -> AttrConstraint:
    """A field is a count, the annotation for a loop that the transformation leaves, or a switch."""
    kinds: dict[str, AttrConstraint] = {}
    for name in fields.split():
        is_count = name in ("count", "width", "initiationinterval")
        kinds[name] = INTEGER.optional() if is_count else _FOLLOWUP if name.startswith("followup") else _SWITCH
    return maybe(record(f"loop_{mnemonic}", f"Loop{title}Attr", True, **kinds))


_FOLLOWUP: Final = any_of_families("loop_annotation").optional()
_ANNOTATION: Final[AttrDef] = record(
    "loop_annotation",
    "LoopAnnotationAttr",
    True,
    disableNonforced=_SWITCH,
    vectorize=_hint(
        "vectorize",
        "Vectorize",
        "disable predicateEnable scalableEnable width followupVectorized followupEpilogue followupAll",
    ),
    interleave=maybe(record("loop_interleave", "LoopInterleaveAttr", True, count=INTEGER)),
    unroll=_hint(
        "unroll", "Unroll", "disable count runtimeDisable full followupUnrolled followupRemainder followupAll"
    ),
    unrollAndJam=_hint(
        "unroll_and_jam",
        "UnrollAndJam",
        "disable count followupOuter followupInner followupRemainderOuter followupRemainderInner followupAll",
    ),
    licm=_hint("licm", "LICM", "disable versioningDisable"),
    distribute=_hint(
        "distribute", "Distribute", "disable followupCoincident followupSequential followupFallback followupAll"
    ),
    pipeline=_hint("pipeline", "Pipeline", "disable initiationinterval"),
    peeled=_hint("peeled", "Peeled", "count"),
    unswitch=_hint("unswitch", "Unswitch", "partialDisable"),
    mustProgress=_SWITCH,
    isVectorized=_SWITCH,
    startLoc=_LOCATION,
    endLoc=_LOCATION,
    parallelAccesses=many(one(ACCESS_GROUP)),
)
_FOLLOWUP.family = _ANNOTATION  # so that it may be written without its mnemonic

LOOP_ANNOTATION: Final = {"loop_annotation": attr_of_family(_ANNOTATION, "").optional()}
