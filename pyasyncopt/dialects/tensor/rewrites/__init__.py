"""The folds and canonicalization patterns of `tensor`."""

from pyasyncopt.dialects.tensor.dialect import DIALECT
from pyasyncopt.dialects.tensor.rewrites import casts, elements, padding, reshapes, sizes, slices  # noqa: F401
from pyasyncopt.ir.dialect import find_dialect
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.locations import Location
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.types import ComplexType


def _materialize(value: Attribute, type: Type, location: Location) -> Operation | None:
    owner = find_dialect("complex" if isinstance(type, ComplexType) else "arith")
    assert owner is not None and owner.materialize_constant is not None
    return owner.materialize_constant(value, type, location)


DIALECT.materialize_constant = _materialize
