"""Copies from global to shared memory that go on while the thread does."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.gpu.mappings import is_shared_memory
from pyasyncopt.dialects.memref.layout import ranked_type, strides_and_offset
from pyasyncopt.dialects.nvgpu.types import ANY_COPY_TOKEN, DIALECT, SHARED_SPACE_WORDS, element_bits
from pyasyncopt.ir.constraints import ANY_MEMREF, I32_ATTR, INDEX_ATTR, INDEX_TYPE, UNIT_ATTR
from pyasyncopt.ir.declarations import READ, WRITE, Effect, Optional, Variadic
from pyasyncopt.ir.operation import Operation

_COPY_BITS: Final = (32, 64, 128)

DEVICE_ASYNC_COPY: Final = DIALECT.op(
    "device_async_copy",
    summary="Starts copying a few elements into shared memory; those past `srcElements` become zero",
    operands={
        "dst": ANY_MEMREF,
        "dstIndices": Variadic(INDEX_TYPE),
        "src": ANY_MEMREF,
        "srcIndices": Variadic(INDEX_TYPE),
        "srcElements": Optional(INDEX_TYPE),
    },
    results={"asyncToken": ANY_COPY_TOKEN},
    properties={"dstElements": INDEX_ATTR, "bypassL1": UNIT_ATTR},
    effects=[Effect(WRITE, "dst"), Effect(READ, "src")],
    syntax="$src `[` $srcIndices `]` `,` $dst `[` $dstIndices `]` `,` $dstElements (`,` $srcElements^)? attr-dict "
    "`:` type($src) `to` type($dst)",
)
DEVICE_ASYNC_CREATE_GROUP: Final = DIALECT.op(
    "device_async_create_group",
    summary="Makes a group of the copies that the thread has started since its last group",
    operands={"inputTokens": Variadic(ANY_COPY_TOKEN)},
    results={"asyncToken": ANY_COPY_TOKEN},
    syntax="$inputTokens attr-dict",
)
DEVICE_ASYNC_WAIT: Final = DIALECT.op(
    "device_async_wait",
    summary="Waits for the thread's groups of copies, but for the latest `numGroups`",
    operands={"asyncDependencies": ANY_COPY_TOKEN},
    properties={"numGroups": I32_ATTR.optional()},
    syntax="$asyncDependencies attr-dict",
)


@DEVICE_ASYNC_COPY.verifier
def verify_copy(op: Operation) -> None:
    source, destination = ranked_type(op.value("src")), ranked_type(op.value("dst"))
    sides = [("source", source, "srcIndices"), ("destination", destination, "dstIndices")]
    for noun, type, _ in sides:
        layout = strides_and_offset(type)
        if layout is None or layout[0][-1:] not in ([], [1]):
            raise op.plain_error(f"{noun} memref most minor dim must have unit stride")
    if not is_shared_memory(destination):
        raise op.plain_error(f"destination memref {SHARED_SPACE_WORDS}")
    if source.element is not destination.element:
        raise op.plain_error("source and destination must have the same element type")
    for noun, type, indices in sides:
        if len(op.group(indices)) != type.rank:
            raise op.error(f"expected {type.rank} {noun} indices, got {len(op.group(indices))}")
    count, width = op.integer("dstElements"), element_bits(destination)
    if not width:
        raise op.error("copies only integers and floats")
    bits = count * width // 8 * 8
    if bits not in _COPY_BITS:
        counts = ", ".join([str(size // width) for size in _COPY_BITS if size >= width])
        raise op.plain_error(
            f"Requested copy elements is {count} with width {width}. But copy elements could be one of {counts}."
        )
    if "bypassL1" in op.attributes and bits != _COPY_BITS[-1]:
        raise op.error(
            f"bypassL1 does not satify alignment for '{destination}' with destination element {count}. "
            f"Unset bypassL1, or set destination element to {_COPY_BITS[-1] // width}"
        )
