"""Checks of the `llvm.*` attributes on any op, and on the arguments and results of any function."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.llvm import types
from pyasyncopt.dialects.llvm.dialect import DIALECT
from pyasyncopt.ir.attributes import IntegerAttr, StringAttr, TypeAttr, UnitAttr
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.quoting import quote
from pyasyncopt.ir.types import IntegerType

# For each kind of attribute and of value that it describes, the names. One with a `*` is for arguments only.
_PARAMETER_ATTRIBUTES: Final = {
    ("a unit", "pointer"): "noalias readonly* readnone* writeonly* nest* nocapture* nofree* nonnull allocptr*",
    ("a type", "pointer"): "sret* byval* byref* inalloca* preallocated* elementtype",
    ("an integer", "pointer"): "align dereferenceable dereferenceable_or_null",
    ("an integer", ""): "alignstack*",
    ("a unit", "integer"): "signext zeroext",
    ("a unit", ""): "noundef inreg returned*",
    ("", ""): "allocalign*",
}
_KINDS: Final = {
    f"llvm.{name.rstrip('*')}": (kind, described, name.endswith("*"))
    for (kind, described), names in _PARAMETER_ATTRIBUTES.items()
    for name in names.split()
}
_CLASSES: Final = {"a unit": UnitAttr, "a type": TypeAttr, "an integer": IntegerAttr}
_LAYOUT_SPECIFIERS: Final = "eEsSpivfanmFPAG"


def _verify_parameter(op: Operation, name: str, attribute: Attribute, type: Type, is_result: bool) -> None:
    if name not in _KINDS:
        return
    kind, described, is_for_arguments = _KINDS[name]
    if is_result and is_for_arguments:
        raise op.plain_error(f"{quote(name)} is not a valid result attribute")
    if kind and not isinstance(attribute, _CLASSES[kind]):
        raise op.plain_error(f"{quote(name)} should be {kind} attribute")
    fits = types.is_pointer(type) if described == "pointer" else isinstance(type, IntegerType)
    # A type that is yet to be lowered may still become one that fits.
    if described and not fits and types.is_compatible(type):
        raise op.plain_error(f"{quote(name)} attribute attached to non-{described} LLVM type")


def _verify_attribute(op: Operation, name: str, attribute: Attribute) -> None:
    if name != "llvm.data_layout":
        return
    if not isinstance(attribute, StringAttr):
        raise op.error(f"expected '{name}' to be a string attributes")
    for specification in attribute.value.split("-") if attribute.value else []:
        if not specification:
            raise op.error("invalid data layout descriptor: empty specification is not allowed")
        if specification[0] not in _LAYOUT_SPECIFIERS:
            raise op.error(f"invalid data layout descriptor: unknown specifier '{specification[0]}'")


DIALECT.verify_attribute = _verify_attribute
DIALECT.verify_signature_attribute = _verify_parameter
