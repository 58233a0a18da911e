"""Gathers and scatters on a memref whose last stride is not 1, as ones on the memory beneath it."""

from __future__ import annotations

from pyasyncopt.dialects import arith, vector
from pyasyncopt.dialects.arith.building import binary, cast
from pyasyncopt.dialects.memref.expansion.metadata import extract, memory_from
from pyasyncopt.dialects.memref.layout import is_strided, ranked_type, strides_of
from pyasyncopt.dialects.vector.dialect import vector_type
from pyasyncopt.dialects.vector.masks import masking_op
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.types import INDEX


def scale_strided_indices(root: Operation) -> None:
    for op in root.walk():
        if op.definition in (vector.GATHER, vector.SCATTER) and is_strided(op.value("base").type):
            strides, _ = strides_of(ranked_type(op.value("base")))
            if strides and strides[-1] != 1:
                _scale(op)


def _scale(op: Operation) -> None:
    builder, base, indices = Builder.ahead_of(masking_op(op) or op), op.value("base"), op.value("indices")
    if vector_type(indices).element is not INDEX:
        indices = cast(builder, arith.INDEX_CAST, indices, INDEX)
    stride = builder.create(vector.BROADCAST, [extract(builder, base).results[-1]], [indices.type]).result
    scaled = binary(builder, arith.MULI, indices, stride)
    memory = memory_from(builder, base, op.group("offsets"))
    op.set_operands([memory, arith.constant_index(builder, 0), scaled, *op.operands[-2:]])
