"""Views of the same elements, in the same order, under another shape."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

import pyasyncopt.dialects.common.mixed_indices  # noqa: F401 - defines custom<DynamicIndexList>
from pyasyncopt.dialects.common.reassociation import (
    COLLAPSE_SYNTAX,
    EXPAND_SYNTAX,
    GROUPS_ATTR,
    group_size,
    groups_of,
    verify_output_shape_operands,
)
from pyasyncopt.dialects.memref.dialect import DIALECT, STRIDED_MEMREF, memref_1d_of, named
from pyasyncopt.dialects.memref.layout import has_identity_layout, memref_type, ranked_type
from pyasyncopt.dialects.memref.reassociation import collapsed_type, expanded_type
from pyasyncopt.ir.attributes import DYNAMIC
from pyasyncopt.ir.constraints import (
    ANY_RANKED_OR_UNRANKED_MEMREF,
    I64_ARRAY_ATTR,
    INDEX_TYPE,
    SIGNLESS_INTEGER_OR_INDEX,
)
from pyasyncopt.ir.declarations import READ, Effect, Variadic
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.shaped import MemRefType
from pyasyncopt.ir.traits import PURE, SPECULATABLE, VIEW

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer
    from pyasyncopt.syntax.state import OpState


RESHAPE: Final = named(
    DIALECT.op(
        "reshape",
        summary="A view with the shape that another memref holds",
        operands={"source": ANY_RANKED_OR_UNRANKED_MEMREF, "shape": memref_1d_of(SIGNLESS_INTEGER_OR_INDEX)},
        results={"result": ANY_RANKED_OR_UNRANKED_MEMREF},
        traits=SPECULATABLE | VIEW,
        effects=[Effect(READ, "shape")],
    )
)


# reshape ::= ssa-use `(` ssa-use `)` attribute-dict? `:` function-type
@RESHAPE.parser
def _parse_reshape(parser: Parser, state: OpState) -> None:
    source = parser.operand()
    parser.expect("(")
    shape = parser.operand()
    parser.expect(")")
    parser.optional_attribute_dict(state)
    parser.expect(":")
    signature = parser.signature()
    state.operands = parser.resolve_each([source, shape], signature.inputs, source.offset)
    state.result_types = signature.results.copy()


@RESHAPE.printer
def _print_reshape(printer: Printer, op: Operation) -> None:
    printer.write(f" {op.operands[0].label}({op.operands[1].label})")
    printer.optional_attribute_dict(op)
    printer.write(" : ")
    printer.functional_type(op.operand_types, op.result_types)


@RESHAPE.verifier
def _verify_reshape(op: Operation) -> None:
    source, result = memref_type(op.operands[0]), memref_type(op.result)
    if source.element is not result.element:
        raise op.error("element types of source and destination memref types should be the same")
    if isinstance(source, MemRefType) and not has_identity_layout(source):
        raise op.error("source memref type should have identity affine map")
    if not isinstance(result, MemRefType):
        return
    if not has_identity_layout(result):
        raise op.error("result memref type should have identity affine map")
    rank = ranked_type(op.operands[1]).shape[0]
    if rank == DYNAMIC:
        raise op.error("cannot use shape operand with dynamic length to reshape to statically-ranked memref type")
    if rank != result.rank:
        raise op.error("length of shape operand differs from the result's memref rank")


EXPAND_SHAPE: Final = named(
    DIALECT.op(
        "expand_shape",
        summary="A view that splits dimensions",
        operands={"src": STRIDED_MEMREF, "output_shape": Variadic(INDEX_TYPE)},
        properties={"reassociation": GROUPS_ATTR, "static_output_shape": I64_ARRAY_ATTR},
        results={"result": STRIDED_MEMREF},
        traits=PURE | VIEW,
        syntax=EXPAND_SYNTAX,
    )
)


@EXPAND_SHAPE.verifier
def _verify_expansion(op: Operation) -> None:
    source, result = ranked_type(op.operands[0]), ranked_type(op.result)
    if source.rank > result.rank:
        raise op.error(
            f"has source rank {source.rank} and result rank {result.rank}. "
            f"This is not an expansion ({source.rank} > {result.rank})."
        )
    wanted = expanded_type(source, result.shape, _checked_groups(op, source.shape, result.shape))
    if wanted is not result:
        raise op.error(f"expected expanded type to be '{wanted}' but found '{result}'")
    sizes = op.integers("static_output_shape")
    if len(sizes) != result.rank:
        raise op.error(
            f"expected number of static shape bounds to be equal to the output rank ({result.rank}) "
            f"but found {len(sizes)} inputs instead"
        )
    verify_output_shape_operands(op)
    for dim, size in enumerate(result.shape):
        if size not in (DYNAMIC, sizes[dim]):
            raise op.error(f"invalid output shape provided at pos {dim}")


COLLAPSE_SHAPE: Final = named(
    DIALECT.op(
        "collapse_shape",
        summary="A view that joins dimensions",
        operands={"src": STRIDED_MEMREF},
        properties={"reassociation": GROUPS_ATTR},
        results={"result": STRIDED_MEMREF},
        traits=PURE | VIEW,
        syntax=COLLAPSE_SYNTAX,
    )
)


@COLLAPSE_SHAPE.verifier
def _verify_collapse(op: Operation) -> None:
    source, result = ranked_type(op.operands[0]), ranked_type(op.result)
    if source.rank < result.rank:
        raise op.error(
            f"has source rank {source.rank} and result rank {result.rank}. "
            f"This is not a collapse ({source.rank} < {result.rank})."
        )
    wanted = collapsed_type(source, _checked_groups(op, result.shape, source.shape))
    if wanted is None:
        raise op.error("invalid source layout map or collapsing non-contiguous dims")
    if wanted is not result:
        raise op.error(f"expected collapsed type to be '{wanted}' but found '{result}'")


def _checked_groups(op: Operation, collapsed: tuple[int, ...], expanded: tuple[int, ...]) -> list[list[int]]:
    groups = groups_of(op)
    if len(groups) != len(collapsed):
        raise op.error(f"invalid number of reassociation groups: found {len(groups)}, expected {len(collapsed)}")
    count = 0
    for position, group in enumerate(groups):
        for dim in group:
            if dim != count:
                raise op.error("reassociation indices must be contiguous")
            if dim >= len(expanded):
                raise op.error(f"reassociation index {dim} is out of bounds")
            count += 1
        size, wanted = collapsed[position], group_size(expanded, group)
        if size != wanted and DYNAMIC in (size, wanted):
            raise op.error(f"collapsed dim ({position}) must be dynamic if and only if reassociation group is dynamic")
        if size != wanted:
            raise op.error(f"collapsed dim size ({size}) must equal reassociation group size ({wanted})")
    if not collapsed and any(size != 1 for size in expanded):
        raise op.error("rank 0 memrefs can only be extended/collapsed with/from ones")
    if collapsed and count != len(expanded):
        raise op.error(f"expanded rank ({len(expanded)}) inconsistent with number of reassociation indices ({count})")
    return groups
