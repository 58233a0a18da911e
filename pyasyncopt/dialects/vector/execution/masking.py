"""`vector.mask`, and how an op says what it computes with a mask and without."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

import numpy as np

from pyasyncopt.dialects.vector import MASK
from pyasyncopt.dialects.vector.masks import masked_op
from pyasyncopt.dialects.vector.transfers import mask_axes, permutation_map
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.operation import Operation
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.code import Function
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.registry import computes, lanes_form, prepares
from pyasyncopt.runtime.values import Array

Make = Callable[[Operation, Machine], Function]

_MASKABLE: Final[dict[OpDef, Make]] = {}


def maskable(*definitions: OpDef, pure: bool = False) -> Callable[[Make], Make]:
    """As `computes`, for a function that also takes the keyword `outer_mask`: that of a `vector.mask` around the op."""

    def register(make: Make) -> Make:
        _MASKABLE.update(dict.fromkeys(definitions, make))
        return computes(*definitions, pure=pure)(make)

    return register


def in_vector_order(read: Operation) -> Callable[[Array], Array]:
    """Lays a block of the base out as the vector of a `vector.transfer_read` is, but for its repetitions."""
    map = permutation_map(read)
    axes = mask_axes(map)
    order = sorted(range(len(axes)), key=axes.__getitem__)
    spread = tuple([slice(None) if axis in axes else None for axis in range(len(map.results))])

    def arrange(block: Array) -> Array:
        moved = block.transpose([*order, *range(len(order), block.ndim)]) if axes else block[0, ...]
        return moved[(*spread, ...)]

    return arrange


@prepares(MASK)
def _mask(assembler: Assembler, op: Operation) -> None:
    inner = masked_op(op)
    if inner is None:
        _select_yielded(assembler, op)
        return
    function, count = _MASKABLE[inner.definition](inner, assembler.machine), len(op.operands)
    arrange = in_vector_order(inner) if count == 2 else None

    def masked(*values: Any) -> Any:
        result = function(*values[count:], outer_mask=values[0])
        return result if arrange is None else np.where(arrange(values[0]), result, values[1])

    form = lanes_form(inner, assembler.machine) if count == 1 else None
    in_lanes = form and (lambda group, mask, *values: form(group, *values, outer_mask=mask))
    inputs = assembler.registers([*op.operands, *inner.operands])
    assembler.add(masked, inputs, assembler.registers(op.results), lanes=in_lanes)


def _select_yielded(assembler: Assembler, op: Operation) -> None:
    yielded, passthru = op.body.terminator.operands, op.optional("passthru")
    assembler.assign(yielded, op.results)
    if passthru is not None and yielded:
        inputs = assembler.registers([op.operands[0], yielded[0], passthru])
        assembler.compute(np.where, inputs, assembler.register(op.results[0]), pure=True)
