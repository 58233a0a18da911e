"""Transfers of whole tiles by the tensor memory accelerator, and the descriptors that they go by."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.common.vocabulary import one_of
from pyasyncopt.dialects.gpu.mappings import is_shared_memory
from pyasyncopt.dialects.nvgpu.barriers import PREDICATE
from pyasyncopt.dialects.nvgpu.types import (
    ANY_BARRIER_GROUP,
    ANY_MATRIX_DESCRIPTOR,
    ANY_TENSOR_MAP,
    DIALECT,
    SWIZZLE,
    element_bits,
    shape_of,
)
from pyasyncopt.ir.constraints import ANY_MEMREF, ANY_UNRANKED_MEMREF, I1_TYPE, INDEX_TYPE
from pyasyncopt.ir.declarations import READ, WRITE, Effect, Optional, Variadic
from pyasyncopt.ir.families import DialectType
from pyasyncopt.ir.operation import Operation, Value

_MOST_COORDINATES: Final = 5
_LARGEST_SIZE: Final = 256
_SWIZZLE_BYTES: Final = (0, 32, 64, 128)
_NOT_SHARED: Final = "has incorrect address space, it must be shared memory address space."

TMA_CREATE_DESCRIPTOR: Final = DIALECT.op(
    "tma.create.descriptor",
    summary="Describes how a tensor in global memory is cut into tiles",
    operands={"tensor": ANY_UNRANKED_MEMREF, "boxDimensions": Variadic(INDEX_TYPE)},
    results={"tensorMap": ANY_TENSOR_MAP},
    syntax="$tensor `box` `[` $boxDimensions `]` attr-dict `:` type($tensor) `->` type($tensorMap)",
)
DIALECT.op(
    "tma.prefetch.descriptor",
    summary="Brings a descriptor into the cache",
    operands={"tensorMapDescriptor": ANY_TENSOR_MAP, "predicate": Optional(I1_TYPE)},
    syntax=f"$tensorMapDescriptor {PREDICATE} attr-dict `:` type($tensorMapDescriptor)",
)
DIALECT.op(
    "tma.fence.descriptor",
    summary="Makes earlier writes to a descriptor visible to transfers",
    operands={"tensorMapDescriptor": ANY_TENSOR_MAP},
    syntax="$tensorMapDescriptor attr-dict `:` type($tensorMapDescriptor)",
)
TMA_ASYNC_LOAD: Final = DIALECT.op(
    "tma.async.load",
    summary="Starts loading a tile into shared memory, and reports its bytes to a barrier",
    operands={
        "dst": ANY_MEMREF,
        "barriers": ANY_BARRIER_GROUP,
        "tensorMapDescriptor": ANY_TENSOR_MAP,
        "coordinates": Variadic(INDEX_TYPE),
        "mbarId": INDEX_TYPE,
        "multicastMask": Optional(one_of("i16")),
        "predicate": Optional(I1_TYPE),
    },
    effects=[Effect(WRITE, "dst")],
    syntax="$tensorMapDescriptor `[` $coordinates `]` `,` $barriers `[` $mbarId `]` `to` $dst "
    f"(`multicast_mask` `=` $multicastMask^)? {PREDICATE} attr-dict "
    "`:` type($tensorMapDescriptor) `,` type($barriers) `->` type($dst)",
)
TMA_ASYNC_STORE: Final = DIALECT.op(
    "tma.async.store",
    summary="Starts storing a tile from shared memory",
    operands={
        "src": ANY_MEMREF,
        "tensorMapDescriptor": ANY_TENSOR_MAP,
        "coordinates": Variadic(INDEX_TYPE),
        "predicate": Optional(I1_TYPE),
    },
    effects=[Effect(READ, "src"), Effect(WRITE, "tensorMapDescriptor")],
    syntax=f"$src `to` $tensorMapDescriptor `[` $coordinates `]` {PREDICATE} attr-dict "
    "`:` type($src) `->` type($tensorMapDescriptor)",
)
WARPGROUP_GENERATE_DESCRIPTOR: Final = DIALECT.op(
    "warpgroup.generate.descriptor",
    summary="Describes a tile in shared memory as an operand of `warpgroup.mma`",
    operands={"tensor": ANY_MEMREF, "tensorMap": ANY_TENSOR_MAP},
    results={"descriptor": ANY_MATRIX_DESCRIPTOR},
    effects=[Effect(READ, "tensor")],
    syntax="$tensor `,` $tensorMap attr-dict `:` type($tensor) `,` type($tensorMap) `->` type($descriptor)",
)


def _option(descriptor: Value, name: str) -> int:
    assert isinstance(descriptor.type, DialectType)
    return int(descriptor.type.parameter(name))


def _row_bytes(descriptor: Value) -> int:
    tile = shape_of(descriptor)
    return element_bits(tile) * tile.shape[-1] // 8 if tile.shape else 0


def _verify_descriptor(op: Operation, descriptor: Value) -> None:
    tile, swizzle = shape_of(descriptor), _SWIZZLE_BYTES[_option(descriptor, "swizzle")]
    if _option(descriptor, "interleave"):
        raise op.plain_error("Interleave options are not supported yet.")
    if not is_shared_memory(tile):
        raise op.plain_error(f"the tensor map descriptor {_NOT_SHARED}")
    if not tile.has_static_shape:
        raise op.plain_error("the tensor map descriptor must be static shaped")
    for size in tile.shape:
        if not 0 < size <= _LARGEST_SIZE:
            raise op.plain_error(
                f"the tensor map descriptor must have dimensions between 1 and {_LARGEST_SIZE} but it is {size}"
            )
    if tile.rank > 1 and swizzle and _row_bytes(descriptor) != swizzle:
        raise op.plain_error(
            f"the tensormap descriptor must have last dimension of {swizzle} bytes "
            f"but it is {_row_bytes(descriptor)} bytes"
        )


def _verify_count(op: Operation, group: str) -> None:
    if len(op.group(group)) > _MOST_COORDINATES:
        raise op.plain_error(f"Maximum {_MOST_COORDINATES} coordinates are supported.")


@TMA_ASYNC_LOAD.verifier
@TMA_ASYNC_STORE.verifier
def verify_transfer(op: Operation) -> None:
    descriptor = op.value("tensorMapDescriptor")
    tile, memref = shape_of(descriptor), shape_of(op.operands[0])
    _verify_descriptor(op, descriptor)
    if tile.element is not memref.element:
        raise op.plain_error("the element type of tensor map descriptor and memref must be same")
    if not is_shared_memory(memref):
        raise op.plain_error(f"the destination memref {_NOT_SHARED}")
    if not memref.has_static_shape:
        raise op.plain_error("the destination memref must be static shaped")
    if tile.rank != memref.rank:
        raise op.plain_error("the shape of tensor map descriptor and memref must have same rank")
    if tile.shape != memref.shape:
        raise op.plain_error(f"memref and tensor map shapes mismatch '{tile}' != '{memref}'")
    if _row_bytes(descriptor) % 16:
        raise op.plain_error("the bytes in the last dimension of the tensor map must be a multiple of 16")
    _verify_count(op, "coordinates")
    if len(op.group("coordinates")) != tile.rank:
        raise op.plain_error("number of coordinates do not match with the rank of tensor descriptor map.")


@TMA_CREATE_DESCRIPTOR.verifier
def verify_create_descriptor(op: Operation) -> None:
    _verify_count(op, "boxDimensions")
    _verify_descriptor(op, op.result)


@WARPGROUP_GENERATE_DESCRIPTOR.verifier
def verify_generate_descriptor(op: Operation) -> None:
    _verify_descriptor(op, op.value("tensorMap"))
    if _option(op.value("tensorMap"), "swizzle") != SWIZZLE.cases["swizzle_128b"]:
        raise op.plain_error("supports only swizzle_128b is supported for the time being")
