"""The old spellings of `nvvm`."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.legacy import old_custom_form, old_generic_form, once_read, renamed, retired, retired_attribute
from pyasyncopt.dialects.legacy.custom import resolve_as_defined
from pyasyncopt.dialects.llvm.constraints import ANY_POINTER
from pyasyncopt.dialects.nvvm.attributes import DIALECT, ENUMS
from pyasyncopt.dialects.nvvm.table import I1, I32, MAYBE_I1, PREDICATE, TYPES
from pyasyncopt.ir.attributes import UNIT, DenseArrayAttr, IntegerAttr, StringAttr, TypeAttr, i32_array
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.definition import SEGMENT_SIZES, OpDef
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.types import FLOAT_TYPES, I64
from pyasyncopt.syntax.attribute_parser import AttributeParser
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.state import OpState


def _today(mnemonic: str) -> OpDef:
    return DIALECT.ops[f"nvvm.{mnemonic}"]


# The pointer's type now says that a barrier is in shared memory.
for _name in ("init", "inval", "arrive", "arrive.nocomplete", "arrive.expect_tx", "test.wait", "try_wait.parity"):
    renamed(DIALECT, f"mbarrier.{_name}.shared", _today(f"mbarrier.{_name}"))
renamed(DIALECT, "cp.async.mbarrier.arrive.shared", _today("cp.async.mbarrier.arrive"))
renamed(DIALECT, "cvt.float.to.tf32", _today("convert.float.to.tf32"))

# Each became one case of an op, which a property picks.
_HEIRS: Final[dict[OpDef, tuple[str, dict[str, Attribute]]]] = {
    retired(
        DIALECT,
        "vote.ballot.sync",
        operands={"mask": I32, "pred": I1},
        results={"res": I32},
        syntax="$mask `,` $pred attr-dict `:` type($res)",
    ): ("vote.sync", {"kind": ENUMS["vote_sync_kind"].get("ballot")}),
    retired(
        DIALECT,
        "prefetch.tensormap",
        operands={"addr": ANY_POINTER, "predicate": MAYBE_I1},
        syntax=f"$addr {PREDICATE} {TYPES}",
    ): ("prefetch", {"tensormap": UNIT}),
    **{
        retired(DIALECT, f"griddepcontrol.{kind.replace('_', '.')}", syntax="attr-dict"): (
            "griddepcontrol",
            {"kind": ENUMS["grid_dep_action"].get(kind)},
        )
        for kind in ("wait", "launch_dependents")
    },
}


@once_read(*_HEIRS)
def replace_with_heir(op: Operation) -> None:
    mnemonic, properties = _HEIRS[op.definition]
    heir = Builder.ahead_of(op).create(_today(mnemonic), op.operands, op.result_types, {**op.attributes, **properties})
    op.replace_with(heir.results)


_TILE_OPS: Final = (_today("ldmatrix"), _today("stmatrix"))


def _add_the_only_tile(attributes: dict[str, Attribute]) -> None:
    if "shape" not in attributes and "eltType" not in attributes:
        attributes["shape"] = DIALECT.attributes["ld_st_matrix_shape"].get(8, 8)
        attributes["eltType"] = ENUMS["ld_st_matrix_elt_type"].get("b16")


old_generic_form(*_TILE_OPS)(lambda parser, state: _add_the_only_tile(state.attributes))
once_read(*_TILE_OPS)(lambda op: _add_the_only_tile(op.attributes))

# How many operand groups each had, and where the one that it has gained goes.
_GAINED: Final = {
    _today("inline_ptx"): (2, 1),
    _today("barrier"): (2, 2),
    _today("cp.async.bulk.tensor.global.shared.cta"): (4, 3),
}


@old_generic_form(*_GAINED)
def add_segment(parser: Parser, state: OpState) -> None:
    count, position = _GAINED[state.definition]
    sizes = state.attributes.get(SEGMENT_SIZES)
    if isinstance(sizes, DenseArrayAttr) and len(sizes.values) == count:
        state.attributes[SEGMENT_SIZES] = i32_array([*sizes.values[:position], 0, *sizes.values[position:]])


_ASYNC_COPY: Final = _today("cp.async.shared.global")


# destination `,` source `,` size attribute-dict? (`:` types)?
@old_custom_form(_ASYNC_COPY)
def read_copy_without_cache(parser: Parser, state: OpState) -> bool:
    pointers = []
    for _ in range(2):
        pointers.append(parser.operand())
        parser.expect(",")
    state.attributes["size"] = parser.attribute(I32.only)
    parser.optional_attribute_dict(state)
    if parser.token == ",":
        return False
    if parser.accept(":"):
        parser.types()
    state.operands = resolve_as_defined(parser, pointers)
    name_cache_level(parser, state)
    return True


@old_generic_form(_ASYNC_COPY)
def name_cache_level(parser: Parser, state: OpState) -> None:
    if "modifier" not in state.attributes:
        level = "ca" if state.attributes.pop("bypass_l1", None) is None else "cg"
        state.attributes["modifier"] = ENUMS["load_cache_modifier"].get(level)


@old_generic_form(_today("wgmma.wait.group.sync.aligned"))
def widen_group(parser: Parser, state: OpState) -> None:
    group = state.attributes.get("group")
    if isinstance(group, IntegerAttr) and I32.accepts(group.type):
        state.attributes["group"] = IntegerAttr.get(I64, group.value)


@retired_attribute(DIALECT, "tcgen05_group")
def read_group(parser: AttributeParser) -> Attribute:
    family = ENUMS["cta_group"].family
    return family.get(*family.parse_parameters(parser))


# code `(` ssa-use,* `)` (`,` `predicate` `=` ssa-use)? attribute-dict? `:` types (`->` types)?
@old_custom_form(_today("inline_ptx"))
def read_inline_ptx(parser: Parser, state: OpState) -> bool:
    state.attributes["ptxCode"] = StringAttr.get(parser.string())
    arguments, predicate = parser.delimited_operands("("), []
    if parser.accept(","):
        parser.expect_keyword("predicate")
        parser.expect("=")
        predicate.append(parser.operand())
    parser.optional_attribute_dict(state)
    state.operands = parser.resolve_each(arguments + predicate, parser.colon_types(), state.offset)
    state.result_types = parser.types() if parser.accept("->") else []
    state.set_segments([len(arguments), 0, len(predicate)])
    return True


_NARROWINGS: Final = [
    _today(f"convert.{name}") for name in ("f32x2.to.f6x2", "f32x2.to.f8x2", "f16x2.to.f8x2", "bf16x2.to.f8x2")
]
_NARROW_FLOATS: Final = {
    "e2m3": "f6E2M3FN",
    "e3m2": "f6E3M2FN",
    "e4m3": "f8E4M3FN",
    "e5m2": "f8E5M2",
    "ue8m0": "f8E8M0FNU",
}


# `<` keyword `>`, where today there is a type
@retired_attribute(DIALECT, "convert_fp6_type")
@retired_attribute(DIALECT, "convert_fp8_type")
def read_narrow_float(parser: AttributeParser) -> Attribute:
    parser.expect("<")
    if parser.token not in _NARROW_FLOATS:
        raise parser.error(f"expected one of: {', '.join(_NARROW_FLOATS)}")
    type = FLOAT_TYPES[_NARROW_FLOATS[parser.take()]]
    parser.expect(">")
    return TypeAttr.get(type)


# narrow-float ssa-use,+ attribute-dict? `:` (type `->`)? type
@old_custom_form(*_NARROWINGS)
def read_narrowing(parser: Parser, state: OpState) -> bool:
    state.attributes["dstTy"] = read_narrow_float(parser) if parser.token == "<" else parser.attribute()
    operands = parser.operands()
    parser.optional_attribute_dict(state)
    first = parser.colon_type()
    source, result = (first, parser.type()) if parser.accept("->") else (FLOAT_TYPES["f32"], first)
    state.operands, state.result_types = parser.resolve_all(operands, source), [result]
    return True


@old_generic_form(*_NARROWINGS)
def rename_narrow_float(parser: Parser, state: OpState) -> None:
    if parser.met_old_syntax and "type" in state.attributes and "dstTy" not in state.attributes:
        state.attributes["dstTy"] = state.attributes.pop("type")
