"""Ops that stand for several structured ops: softmax, and the three transforms of Winograd's convolution."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from pyasyncopt.dialects.common.extents import are_compatible, shaped_type, times
from pyasyncopt.dialects.linalg.dialect import DIALECT, verify_destinations
from pyasyncopt.ir.attributes import DYNAMIC
from pyasyncopt.ir.constraints import ANY_RANKED_TENSOR, ANY_SHAPED, I64_ATTR, RANKED_TENSOR_KIND, TypeConstraint
from pyasyncopt.ir.declarations import READ, WRITE, Effect, Rule, Variadic
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.enums import Enumeration
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.rules import holds
from pyasyncopt.ir.shaped import TensorType, element_type
from pyasyncopt.ir.types import I32

# Each names the size of an output tile, and that of the filter.
TILINGS: Final = Enumeration(["F_2_3", "F_4_3", "F_2_5"], I32)


def _one_element_type(summary: str) -> Rule:
    return holds(summary, lambda op: len({element_type(type) for type in op.operand_types}) == 1)


def _ins_and_outs(input: str) -> str:
    return f"`ins` `(` ${input} `:` type(${input}) `)` `outs` `(` $output `:` type($output) `)`"


SOFTMAX: Final = DIALECT.op(
    "softmax",
    summary="The exponential of each element, divided by their sum along one dimension",
    operands={"input": ANY_SHAPED, "output": ANY_SHAPED},
    properties={"dimension": I64_ATTR},
    results={"result": Variadic(ANY_RANKED_TENSOR)},
    effects=[Effect(READ, "input", memrefs_only=True), Effect(WRITE, "output", memrefs_only=True)],
    rules=[_one_element_type("input and output have same element type")],
    syntax=f"attr-dict `dimension` `(` $dimension `)` {_ins_and_outs('input')} (`->` type($result)^)?",
)
SOFTMAX.region_verifier(verify_destinations)


@SOFTMAX.verifier
def _verify_softmax(op: Operation) -> None:
    input, output = shaped_type(op.value("input")), shaped_type(op.value("output"))
    if not are_compatible(input.shape, output.shape):
        raise op.error("incompatible output shape")
    if not 0 <= op.integer("dimension") < input.rank:
        raise op.error("incorrect dimension specified")


def _tensor_of_rank(rank: int) -> TypeConstraint:
    return TypeConstraint(
        f"{rank}D tensor of any type values",
        lambda type: isinstance(type, TensorType) and type.rank == rank,
        kind=RANKED_TENSOR_KIND,
    )


def _winograd(stage: str, input: str, input_rank: int, output_rank: int) -> OpDef:
    definition = DIALECT.op(
        f"winograd_{stage}_transform",
        summary=f"The {stage} transform of Winograd's convolution",
        operands={input: _tensor_of_rank(input_rank), "output": _tensor_of_rank(output_rank)},
        properties={"fmr": TILINGS.constraint},
        results={"result": _tensor_of_rank(output_rank)},
        rules=[_one_element_type(f"all of {{{input}, output}} have same element type")],
        syntax=f"attr-dict `fmr` `(` $fmr `)` {_ins_and_outs(input)} `->` type($result)",
    )
    definition.region_verifier(verify_destinations)
    return definition


WINOGRAD_FILTER_TRANSFORM: Final = _winograd("filter", "filter", 4, 4)
WINOGRAD_INPUT_TRANSFORM: Final = _winograd("input", "input", 4, 6)
WINOGRAD_OUTPUT_TRANSFORM: Final = _winograd("output", "value", 6, 4)


def tile_and_filter(op: Operation) -> tuple[int, int]:
    _, tile, window = TILINGS.keyword(op.attributes["fmr"]).split("_")
    return int(tile), int(window)


def _verify_output_shape(op: Operation, wanted: Sequence[int]) -> None:
    if not are_compatible(wanted, shaped_type(op.value("output")).shape):
        raise op.error("the output shape is not expected")


@WINOGRAD_FILTER_TRANSFORM.verifier
def _verify_filter_transform(op: Operation) -> None:
    (tile, window), (filters, *sides, channels) = tile_and_filter(op), shaped_type(op.value("filter")).shape
    for noun, side in zip(("height", "width"), sides, strict=True):
        if side not in (window, 1):
            raise op.error(f"expect filter {noun} either equals to r or 1")
    if window not in sides:
        raise op.error("expect either filter height or width equals to r")
    _verify_output_shape(op, [*[tile + window - 1 if side == window else 1 for side in sides], channels, filters])


@WINOGRAD_INPUT_TRANSFORM.verifier
def _verify_input_transform(op: Operation) -> None:
    (tile, window), (batch, *sides, channels) = tile_and_filter(op), shaped_type(op.value("input")).shape
    wanted = [tile + window - 1] * 2 + [DYNAMIC] * 2 + [batch, channels]
    for axis, side in enumerate(sides):
        if side != DYNAMIC and shaped_type(op.value("output")).shape[axis] == 1:
            wanted[axis], wanted[axis + 2] = 1, side
        elif side != DYNAMIC:
            wanted[axis + 2] = (side - window + 1) // tile
    _verify_output_shape(op, wanted)


@WINOGRAD_OUTPUT_TRANSFORM.verifier
def _verify_output_transform(op: Operation) -> None:
    (tile, window), shape = tile_and_filter(op), shaped_type(op.value("value")).shape
    wanted = [shape[4], DYNAMIC, DYNAMIC, shape[5]]
    for axis, noun in enumerate(("height", "width")):
        side, count = shape[axis], shape[axis + 2]
        if DYNAMIC not in (side, count):
            if side not in (1, tile + window - 1):
                raise op.error(f"expect input {noun} equals to input tile size")
            wanted[axis + 1] = times(1 if side == 1 else tile, count)
    _verify_output_shape(op, wanted)
