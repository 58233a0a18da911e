"""`pack` and `unpack`, which move the elements of a tensor into tiles and back."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from pyasyncopt.dialects.common.extents import are_compatible, shaped_type
from pyasyncopt.dialects.common.mixed_indices import Mixed, constant_folded, mixed_values, verify_mixed_values
from pyasyncopt.dialects.linalg.dialect import DIALECT
from pyasyncopt.ir.attributes import DYNAMIC, i64_array
from pyasyncopt.ir.constraints import ANY_RANKED_TENSOR, ANY_TYPE, I64_ARRAY_ATTR, INDEX_TYPE
from pyasyncopt.ir.declarations import Optional, Variadic
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.rules import type_follows
from pyasyncopt.ir.shaped import ShapedType, TensorType
from pyasyncopt.ir.traits import NO_EFFECTS


def _relayout(mnemonic: str, summary: str, pads: bool) -> OpDef:
    definition = DIALECT.op(
        mnemonic,
        summary=summary,
        operands={
            "source": ANY_RANKED_TENSOR,
            "dest": ANY_RANKED_TENSOR,
            **({"padding_value": Optional(ANY_TYPE)} if pads else {}),
            "inner_tiles": Variadic(INDEX_TYPE),
        },
        properties={
            "outer_dims_perm": I64_ARRAY_ATTR.optional(i64_array([])),
            "inner_dims_pos": I64_ARRAY_ATTR,
            "static_inner_tiles": I64_ARRAY_ATTR,
        },
        results={"result": ANY_RANKED_TENSOR},
        traits=NO_EFFECTS,
        rules=[type_follows("result type matches type of dest", "dest", "result", lambda type: type)],
        syntax="$source "
        + ("(`padding_value` `(` $padding_value^ `:` type($padding_value) `)`)? " if pads else "")
        + "(`outer_dims_perm` `=` $outer_dims_perm^)? `inner_dims_pos` `=` $inner_dims_pos `inner_tiles` `=`"
        " custom<DynamicIndexList>($inner_tiles, $static_inner_tiles) `into` $dest attr-dict"
        " `:` type($source) `->` type($dest)",
    )
    definition.result_names(lambda op: [mnemonic])
    return definition


PACK: Final = _relayout("pack", "Splits dimensions into tiles, which become the innermost dimensions", pads=True)
UNPACK: Final = _relayout("unpack", "Undoes `linalg.pack`, dropping any padding", pads=False)


def tiles_of(op: Operation) -> list[Mixed]:
    return mixed_values(op, "inner_tiles", "static_inner_tiles")


def plain_and_packed(op: Operation) -> tuple[ShapedType, ShapedType]:
    source, dest = shaped_type(op.value("source")), shaped_type(op.value("dest"))
    return (source, dest) if op.definition is PACK else (dest, source)


def outer_order(op: Operation) -> list[int]:
    """The plain dimension that each outer dimension of the packed tensor counts."""
    given = op.integers("outer_dims_perm") if "outer_dims_perm" in op.attributes else []
    return given or list(range(plain_and_packed(op)[0].rank))


def packed_shape(op: Operation, plain: Sequence[int], tiles: list[int]) -> list[int]:
    outer = list(plain)
    for dim, tile in zip(op.integers("inner_dims_pos"), tiles, strict=True):
        outer[dim] = DYNAMIC if DYNAMIC in (outer[dim], tile) else -(-outer[dim] // tile)
    return [outer[dim] for dim in outer_order(op)] + tiles


def _are_distinct_dims(dims: list[int], rank: int) -> bool:
    return len({dim for dim in dims if 0 <= dim < rank}) == len(dims)


@PACK.verifier
@UNPACK.verifier
def _verify_tiles(op: Operation) -> None:
    (plain, packed), static = plain_and_packed(op), op.integers("static_inner_tiles")
    verify_mixed_values(op, "tile", len(static), "inner_tiles", "static_inner_tiles")
    if 0 in map(constant_folded, tiles_of(op)):
        raise op.plain_error("invalid zero tile factor")
    if not _are_distinct_dims(op.integers("inner_dims_pos"), plain.rank):
        raise op.plain_error("invalid inner_dims_pos vector")
    if not _are_distinct_dims(outer_order(op), plain.rank):
        raise op.plain_error("invalid outer_dims_perm vector")
    if len(outer_order(op)) != plain.rank:
        raise op.plain_error("outer_dims_perm must be a permutation or empty")
    if len(static) > plain.rank:
        raise op.plain_error(
            "tiling factors must be less than or equal to the input rank for pack or output rank for unpack"
        )
    if len(static) != len(op.integers("inner_dims_pos")):
        raise op.plain_error("tiling factors must equal the number of dimensions to tile")
    if packed.rank != plain.rank + len(static):
        raise op.plain_error(
            f"packed rank != (unpacked rank + num tiling factors), got {packed.rank} != {plain.rank + len(static)}"
        )
    if list(packed.shape[plain.rank :]) != static:
        raise op.plain_error("mismatch in inner tile sizes specified and shaped of tiled dimension in the packed type")
    wanted = TensorType.get(packed_shape(op, plain.shape, static), plain.element)
    if not are_compatible(wanted.shape, packed.shape):
        raise op.plain_error(f"expected '{wanted}' for the packed domain value, got '{packed}'")


@PACK.verifier
def _verify_padding(op: Operation) -> None:
    padding, element = op.optional("padding_value"), shaped_type(op.value("source")).element
    if padding is not None and padding.type is not element:
        raise op.error(f"expected padding_value has '{element}' but got: '{padding.type}'")
    if padding is None and has_partial_tile(op, *plain_and_packed(op)):
        raise op.error(
            "invalid tile factor or output size provided. Only full tiles are supported when padding_value is not set"
        )


def has_partial_tile(op: Operation, plain: ShapedType, packed: ShapedType) -> bool:
    """Whether the types and constants show that some tile needs padding."""
    for dim, tile in zip(op.integers("inner_dims_pos"), map(constant_folded, tiles_of(op)), strict=True):
        divisor = tile if isinstance(tile, int) else packed.shape[outer_order(op).index(dim)]
        if DYNAMIC not in (plain.shape[dim], divisor) and divisor and plain.shape[dim] % divisor:
            return True
    return False
