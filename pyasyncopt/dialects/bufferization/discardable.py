"""The `bufferization.*` attributes that other dialects' ops and function arguments may carry."""

from __future__ import annotations

from pyasyncopt.ir.attributes import AffineMapAttr, StridedLayoutAttr, StringAttr
from pyasyncopt.ir.constraints import BOOL_ATTR
from pyasyncopt.ir.declarations import ALLOCATE, FREE
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation


def verify_attribute(op: Operation, name: str, attribute: Attribute) -> None:
    if name != "bufferization.manual_deallocation":
        raise op.plain_error(f"attribute '\"{name}\"' not supported as an op attribute by the bufferization dialect")
    if not any(effect.kind in (ALLOCATE, FREE) for effect in op.definition.effects or ()):
        raise op.error(f"attribute '{name}' can be used only on ops that have an allocation and/or free side effect")


def verify_signature_attribute(
    function: Operation, name: str, attribute: Attribute, type: Type, is_result: bool
) -> None:
    if is_result:
        return
    if name == "bufferization.writable":
        if not BOOL_ATTR.accepts(attribute):
            raise function.plain_error(f"'{name}' is expected to be a boolean attribute")
        if function.regions[0].is_empty:
            raise function.plain_error(f"'{name}' is invalid on external functions")
    elif name == "bufferization.access":
        if not isinstance(attribute, StringAttr):
            raise function.plain_error(f"'{name}' is expected to be a string attribute")
        if attribute.value not in ("none", "read", "write", "read-write"):
            raise function.plain_error(f"invalid value for '{name}'")
    elif name == "bufferization.buffer_layout":
        if not isinstance(attribute, (AffineMapAttr, StridedLayoutAttr)):
            raise function.plain_error(f"'{name}' is expected to be a memref layout attribute")
    else:
        raise function.plain_error(
            f"attribute '\"{name}\"' not supported as a region arg attribute by the bufferization dialect"
        )
