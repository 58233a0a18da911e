"""GPU tokens: their type, the `async [dependencies]` of the ops that take them, and waiting and memory ops."""

from __future__ import annotations

from typing import Final

import pyasyncopt.dialects.common.async_syntax  # noqa: F401 - defines custom<AsyncDependencies>
from pyasyncopt.dialects.gpu.dialect import DIALECT
from pyasyncopt.ir.attributes import DYNAMIC, AffineMapAttr, StridedLayoutAttr
from pyasyncopt.ir.constraints import (
    ANY_MEMREF,
    ANY_TYPE,
    INDEX_TYPE,
    UNIT_ATTR,
    AttrConstraint,
    TypeConstraint,
    exactly,
)
from pyasyncopt.ir.declarations import ALLOCATE, FREE, READ, WRITE, Arity, Effect, Optional, Rule, Variadic
from pyasyncopt.ir.definition import RESULT_SEGMENT_SIZES, SEGMENT_SIZES, OpDef
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.rules import holds
from pyasyncopt.ir.shaped import MemRefType, element_type, have_compatible_shapes
from pyasyncopt.ir.traits import SEGMENTED

TOKEN: Final[Type] = DIALECT.type("async.token").get()
ANY_TOKEN: Final = exactly(TOKEN, "async token type")
DEPENDENCIES: Final = "asyncDependencies"  # the first operand group of every op that has it


def takes_dependencies(op: Operation) -> bool:
    """Whether `op` is of a kind that can have `async [dependencies]`. The functions below are for such ops."""
    return DEPENDENCIES in op.definition.groups and op.definition.dialect is DIALECT


def dependencies(op: Operation) -> list[Value]:
    return op.group(DEPENDENCIES)


def token_of(op: Operation) -> Value | None:
    """None if `op` blocks the host until it is done."""
    return op.results[-1] if op.results and op.results[-1].type is TOKEN else None


def set_dependencies(op: Operation, tokens: list[Value]) -> None:
    op.set_group(DEPENDENCIES, tokens)


def add_dependency(op: Operation, token: Value) -> None:
    """Puts `token` first among the dependencies, unless it is one already."""
    present = dependencies(op)
    if token not in present:
        op.replace_operands(0, 0, [token])
        if op.has(SEGMENTED):
            op.set_size(SEGMENT_SIZES, 0, len(present) + 1)


def make_async(op: Operation) -> Operation:
    """Replaces the blocking `op` with one that gives a token."""
    new = Operation(
        op.definition, op.location, op.operands.copy(), [*op.result_types, TOKEN], op.attributes, op.regions
    )
    if op.definition.is_property(RESULT_SEGMENT_SIZES):
        new.set_size(RESULT_SEGMENT_SIZES, 1, 1)
    op.block.insert(new, op)
    for result in op.results:
        new.results[result.index].name = result.name
        result.replace_uses(new.results[result.index])
    op.regions = []
    op.erase()
    return new


def async_op(
    mnemonic: str,
    summary: str,
    syntax: str,
    operands: dict[str, TypeConstraint | Arity] | None = None,
    results: dict[str, TypeConstraint | Arity] | None = None,
    properties: dict[str, AttrConstraint] | None = None,
    effects: list[Effect] | None = None,
    rules: list[Rule] | None = None,
) -> OpDef:
    """Defines an op that has dependencies ahead of its `operands` and `syntax`, and a token after its `results`."""
    definition = DIALECT.op(
        mnemonic,
        summary=summary,
        operands={DEPENDENCIES: Variadic(ANY_TOKEN), **(operands or {})},
        results={**(results or {}), "asyncToken": Optional(ANY_TOKEN)},
        properties=properties,
        effects=effects,
        rules=rules,
        syntax=f"custom<AsyncDependencies>(type($asyncToken), $asyncDependencies) {syntax}",
    )
    if results:
        name_after_groups(definition)
    return definition


def name_after_groups(definition: OpDef) -> None:
    """Gives each result the name of its group."""
    names = [group.name for group in definition.results]
    definition.result_names(lambda op: names)


WAIT: Final = async_op("wait", "Joins tokens into one, or blocks the host until they are ready", "attr-dict")

ALLOC: Final = async_op(
    "alloc",
    "Allocates a buffer on the device",
    "(` ` `host_shared` $hostShared^)? ` ` `(` $dynamicSizes `)` (`` `[` $symbolOperands^ `]`)? attr-dict "
    "`:` type($memref)",
    operands={"dynamicSizes": Variadic(INDEX_TYPE), "symbolOperands": Variadic(INDEX_TYPE)},
    results={"memref": ANY_MEMREF},
    properties={"hostShared": UNIT_ATTR},
    effects=[Effect(ALLOCATE, "memref")],
)


@ALLOC.local_verifier
def verify_alloc(op: Operation) -> None:
    type = op.result.type
    assert isinstance(type, MemRefType)
    _, sizes, symbols = op.integers(SEGMENT_SIZES)
    if sizes != type.dynamic_count:
        raise op.error(f"incorrect number of dynamic sizes, has {sizes}, expected {type.dynamic_count}")
    if symbols != _symbol_count(type.layout):
        raise op.error("symbol operand count does not equal memref symbol count")


def _symbol_count(layout: Attribute | None) -> int:
    if isinstance(layout, StridedLayoutAttr):
        return [layout.offset, *layout.strides].count(DYNAMIC)
    return layout.value.symbol_count if isinstance(layout, AffineMapAttr) else 0


DEALLOC: Final = async_op(
    "dealloc",
    "Frees a buffer on the device",
    "$memref attr-dict `:` type($memref)",
    operands={"memref": ANY_MEMREF},
    effects=[Effect(FREE, "memref")],
)

MEMCPY: Final = async_op(
    "memcpy",
    "Copies a buffer, to or from the device",
    "$dst `,` $src `:` type($dst) `,` type($src) attr-dict",
    operands={"dst": ANY_MEMREF, "src": ANY_MEMREF},
    effects=[Effect(WRITE, "dst"), Effect(READ, "src")],
)


def _has_one_element_type(op: Operation) -> bool:
    return element_type(op.operands[-2].type) is element_type(op.operands[-1].type)


@MEMCPY.local_verifier
def verify_memcpy(op: Operation) -> None:
    target, source = op.operands[-2].type, op.operands[-1].type
    if target is source:
        return
    if not _has_one_element_type(op):
        raise op.error("arguments have incompatible element type")
    if not have_compatible_shapes(target, source):
        raise op.error("arguments have incompatible shape")


MEMSET: Final = async_op(
    "memset",
    "Fills a buffer with one value",
    "$dst `,` $value `:` type($dst) `,` type($value) attr-dict",
    operands={"dst": ANY_MEMREF, "value": ANY_TYPE},
    effects=[Effect(WRITE, "dst")],
    rules=[holds("all of {dst, value} have same element type", _has_one_element_type)],
)
