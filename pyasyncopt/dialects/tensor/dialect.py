"""The dialect, and what its ops share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from pyasyncopt.ir.constraints import RANKED_TENSOR_KIND, SIGNLESS_INTEGER_OR_INDEX, TypeConstraint
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.dialect import Dialect
from pyasyncopt.ir.operation import Value
from pyasyncopt.ir.shaped import TensorType

DIALECT: Final = Dialect("tensor")

INDEX_TENSOR: Final = TypeConstraint(
    "ranked tensor of signless integer or index values",
    lambda type: isinstance(type, TensorType) and SIGNLESS_INTEGER_OR_INDEX.accepts(type.element),
    kind=RANKED_TENSOR_KIND,
)


def named(name: str, definition: OpDef) -> OpDef:
    """Has the result printed as `%name`."""
    names = [name]
    definition.result_names(lambda op: names)
    return definition


def tensor_type(value: Value) -> TensorType:
    """Of a value that is known to be a ranked tensor."""
    assert isinstance(value.type, TensorType)
    return value.type


def with_shape(type: TensorType, shape: Sequence[int]) -> TensorType:
    return TensorType.get(list(shape), type.element, type.encoding)
