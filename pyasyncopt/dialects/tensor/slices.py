"""Ops that take a strided slice out of a tensor, or put one in."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.common.slices import (
    SLICE_DIRECTIVES,
    SLICE_OPERANDS,
    SLICE_PROPERTIES,
    dropped_by_shape,
    overrun,
    static_lists,
    verify_index_lists,
)
from pyasyncopt.dialects.tensor.dialect import DIALECT, named, tensor_type, with_shape
from pyasyncopt.ir.constraints import ANY_RANKED_TENSOR
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.rules import type_follows
from pyasyncopt.ir.shaped import TensorType
from pyasyncopt.ir.traits import PURE

_LISTS: Final = " ".join(SLICE_DIRECTIVES)
_INSERTION: Final = f"$source `into` $dest `` {_LISTS} attr-dict `:` type($source) `into` type($dest)"

EXTRACT_SLICE: Final = named(
    "extracted_slice",
    DIALECT.op(
        "extract_slice",
        summary="The elements at given offsets, sizes and strides, perhaps without unit dimensions",
        operands={"source": ANY_RANKED_TENSOR, **SLICE_OPERANDS},
        properties=SLICE_PROPERTIES,
        results={"result": ANY_RANKED_TENSOR},
        traits=PURE,
        syntax=f"$source `` {_LISTS} attr-dict `:` type($source) `to` type($result)",
    ),
)
INSERT_SLICE: Final = named(
    "inserted_slice",
    DIALECT.op(
        "insert_slice",
        summary="A copy of a tensor with a slice replaced",
        operands={"source": ANY_RANKED_TENSOR, "dest": ANY_RANKED_TENSOR, **SLICE_OPERANDS},
        properties=SLICE_PROPERTIES,
        results={"result": ANY_RANKED_TENSOR},
        traits=PURE,
        rules=[type_follows("expected result type to match dest type", "dest", "result", lambda type: type)],
        syntax=_INSERTION,
    ),
)
PARALLEL_INSERT_SLICE: Final = DIALECT.op(
    "parallel_insert_slice",
    summary="One iteration's slice of a result of `scf.forall`",
    operands={"source": ANY_RANKED_TENSOR, "dest": ANY_RANKED_TENSOR, **SLICE_OPERANDS},
    properties=SLICE_PROPERTIES,
    syntax=_INSERTION,
)


def whole_and_part(op: Operation) -> tuple[TensorType, TensorType]:
    """The types of the tensor that is sliced, and of the slice."""
    if op.definition is EXTRACT_SLICE:
        return tensor_type(op.value("source")), tensor_type(op.result)
    return tensor_type(op.value("dest")), tensor_type(op.value("source"))


def dropped_dims(op: Operation) -> set[int]:
    """The unit dimensions that the slice's type leaves out: the first ones, where there is a choice."""
    sizes, shape = op.integers("static_sizes"), whole_and_part(op)[1].shape
    dropped = dropped_by_shape(tuple(reversed(sizes)), shape[::-1])
    assert dropped is not None
    return {len(sizes) - 1 - dim for dim in dropped}


def _verify_slice(op: Operation) -> None:
    whole, part = whole_and_part(op)
    verify_index_lists(op, whole.rank, whole.rank)
    parent = op.parent_op
    if op.definition is PARALLEL_INSERT_SLICE and parent is not None and parent.name != "scf.forall.in_parallel":
        text = parent.as_generic_text()
        raise op.plain_error("expected InParallelOpInterface parent, got:" + ("\n" + text if "\n" in text else text))
    wanted = with_shape(whole, op.integers("static_sizes"))
    if part.rank > wanted.rank:
        raise op.plain_error("expected rank to be smaller or equal to the other rank. ")
    if dropped_by_shape(wanted.shape, part.shape) is None:
        raise op.plain_error(f"expected type to be '{wanted}' or a rank-reduced version. (size mismatch) ")
    if part.element is not wanted.element:
        raise op.plain_error(f"expected element type to be '{wanted.element}'")
    fault = overrun(whole.shape, *static_lists(op))
    if fault:
        raise op.plain_error(fault)


for _definition in (EXTRACT_SLICE, INSERT_SLICE, PARALLEL_INSERT_SLICE):
    _definition.verifier(_verify_slice)
