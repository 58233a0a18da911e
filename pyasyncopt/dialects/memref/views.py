"""Views of a memref with their own offset, sizes and strides."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyasyncopt.dialects.common.extents import verify_dynamic_sizes
from pyasyncopt.dialects.common.slices import (
    SLICE_DIRECTIVES,
    SLICE_OPERANDS,
    SLICE_PROPERTIES,
    dropped_by_shape,
    overrun,
    static_lists,
    verify_index_lists,
)
from pyasyncopt.dialects.memref.dialect import (
    DIALECT,
    STRIDED_MEMREF,
    memref_1d_of,
    named,
    of_any_kind,
    parse_colon_memref,
)
from pyasyncopt.dialects.memref.layout import (
    has_identity_layout,
    is_strided,
    memref_type,
    ranked_type,
    strides_and_offset,
    strides_of,
    transposed_type,
    with_canonical_layout,
)
from pyasyncopt.dialects.memref.slices import dropped_by_strides, unreduced_type, without_dims
from pyasyncopt.ir import traits
from pyasyncopt.ir.attributes import DYNAMIC, AffineMapAttr
from pyasyncopt.ir.constraints import (
    AFFINE_MAP_ATTR,
    ANY_MEMREF,
    ANY_RANKED_OR_UNRANKED_MEMREF,
    INDEX_TYPE,
    TypeConstraint,
    exactly,
)
from pyasyncopt.ir.declarations import Variadic
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.shaped import MemRefType
from pyasyncopt.ir.types import I8

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer
    from pyasyncopt.syntax.state import OpState

_PURE_VIEW: Final = traits.PURE | traits.VIEW


def _strided_view(mnemonic: str, summary: str, source: TypeConstraint, result: TypeConstraint, lists: str) -> OpDef:
    """`lists` is the syntax around the three index lists, with `{}` for each."""
    return DIALECT.op(
        mnemonic,
        summary=summary,
        operands={"source": source, **SLICE_OPERANDS},
        properties=SLICE_PROPERTIES,
        results={"result": result},
        traits=_PURE_VIEW,
        syntax=f"$source {lists.format(*SLICE_DIRECTIVES)} attr-dict `:` type($source) `to` type($result)",
    )


SUBVIEW: Final = named(
    _strided_view("subview", "A view of a strided box inside a memref", ANY_MEMREF, ANY_MEMREF, "`` {} {} {}")
)


@SUBVIEW.verifier
def _verify_subview(op: Operation) -> None:
    source, result = ranked_type(op.operands[0]), ranked_type(op.result)
    verify_index_lists(op, source.rank, source.rank)
    if source.memory_space is not result.memory_space:
        raise op.plain_error(
            f"different memory spaces specified for base memref type '{source}' and subview memref type '{result}'"
        )
    if not is_strided(source):
        raise op.plain_error(f"base type '{source}' is not strided")
    wanted = _unmet_slice_type(unreduced_type(op), result)
    if wanted:
        raise op.plain_error(f"expected result {wanted}, but got '{result}'")
    fault = overrun(source.shape, *static_lists(op))
    if fault:
        raise op.plain_error(fault)


def _unmet_slice_type(full: MemRefType, result: MemRefType) -> str:
    """What keeps `result` from being `full` without some unit dimensions, or ""."""
    if result is full:
        return ""
    if result.rank > full.rank:
        return "rank to be smaller or equal to the source rank"
    if dropped_by_shape(full.shape, result.shape) is None:
        return f"type to be '{full}' or a rank-reduced version. (mismatch of result sizes)"
    if result.element is not full.element:
        return f"element type to be '{full.element}'"
    dropped = dropped_by_strides(full, result)
    if dropped is None or strides_and_offset(result) != strides_of(without_dims(full, dropped)):
        return f"type to be '{full}' or a rank-reduced version. (mismatch of result layout)"
    return ""


REINTERPRET_CAST: Final = named(
    _strided_view(
        "reinterpret_cast",
        "A view of the same buffer with a new offset, sizes and strides",
        ANY_RANKED_OR_UNRANKED_MEMREF,
        STRIDED_MEMREF,
        "`to` `offset` `` `:` {} `` `,` `sizes` `` `:` {} `` `,` `strides` `` `:` {}",
    )
)


@REINTERPRET_CAST.verifier
def _verify_reinterpret_cast(op: Operation) -> None:
    source, result = memref_type(op.operands[0]), ranked_type(op.result)
    verify_index_lists(op, 1, result.rank)
    if source.memory_space is not result.memory_space or source.element is not result.element:
        what = "element types" if source.memory_space is result.memory_space else "memory spaces"
        raise op.plain_error(f"different {what} specified for source type '{source}' and result memref type '{result}'")
    strides, offset = strides_of(result)
    for name, extents in (("size", list(result.shape)), ("offset", [offset]), ("stride", strides)):
        for dim, given in enumerate(op.integers(f"static_{name}s")):
            if extents[dim] not in (DYNAMIC, given):
                raise op.plain_error(
                    f"expected result type with {name} = {'dynamic' if given == DYNAMIC else given} "
                    f"instead of {extents[dim]}{'' if name == 'offset' else f' in dim = {dim}'}"
                )


VIEW: Final = named(
    DIALECT.op(
        "view",
        summary="A typed view into a buffer of bytes",
        operands={
            "source": memref_1d_of(exactly(I8, "8-bit signless integer")),
            "byte_shift": INDEX_TYPE,
            "sizes": Variadic(INDEX_TYPE),
        },
        results={"result": of_any_kind(ANY_MEMREF)},
        traits=_PURE_VIEW,
        syntax="$source `[` $byte_shift `]` `` `[` $sizes `]` attr-dict `:` type($source) `to` type(results)",
    )
)


@VIEW.verifier
def _verify_view(op: Operation) -> None:
    source, result = ranked_type(op.operands[0]), ranked_type(op.result)
    for role, type in (("base", source), ("result", result)):
        if not has_identity_layout(type):
            raise op.plain_error(f"unsupported map for {role} memref type '{type}'")
    if source.memory_space is not result.memory_space:
        raise op.plain_error(
            f"different memory spaces specified for base memref type '{source}' and view memref type '{result}'"
        )
    verify_dynamic_sizes(op, len(op.operands) - 2)


TRANSPOSE: Final = named(
    DIALECT.op(
        "transpose",
        summary="A view with its dimensions in another order",
        operands={"in": STRIDED_MEMREF},
        properties={"permutation": AFFINE_MAP_ATTR},
        results={"result": STRIDED_MEMREF},
        traits=_PURE_VIEW,
    )
)


@TRANSPOSE.verifier
def _verify_transpose(op: Operation) -> None:
    source, result = ranked_type(op.operands[0]), ranked_type(op.result)
    permutation = op.attribute("permutation", AffineMapAttr).value
    if not permutation.is_permutation:
        raise op.error("expected a permutation map")
    if permutation.dim_count != source.rank:
        raise op.error("expected a permutation map of same rank as the input")
    wanted = with_canonical_layout(transposed_type(source, permutation))
    if with_canonical_layout(result) is not wanted:
        raise op.error(f"result type '{result}' is not equivalent to the canonical transposed input type '{wanted}'")


# transpose ::= ssa-use affine-map attribute-dict? `:` type `to` type
@TRANSPOSE.parser
def _parse_transpose(parser: Parser, state: OpState) -> None:
    source = parser.operand()
    permutation = parser.affine_map()
    parser.optional_attribute_dict(state)
    state.operands = [parser.resolve(source, parse_colon_memref(parser))]
    parser.expect_keyword("to")
    state.result_types = [parser.type()]
    state.attributes["permutation"] = AffineMapAttr.get(permutation)


@TRANSPOSE.printer
def _print_transpose(printer: Printer, op: Operation) -> None:
    printer.write(f" {op.operands[0].label} {op.attribute('permutation', AffineMapAttr).value}")
    printer.optional_attribute_dict(op, ["permutation"])
    printer.write(" : ")
    printer.type(op.operands[0].type)
    printer.write(" to ")
    printer.type(op.result.type)
