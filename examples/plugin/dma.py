"""A plugin whose op means as much as a built-in one: a copy engine that takes and gives GPU tokens.

pyasyncopt -load-plugin=dma.py dma.mlir -async-check
"""

from typing import Any

from pyasyncopt.edit import MemRefType, Operation
from pyasyncopt.extend import (
    ANY_MEMREF,
    DEVICE,
    INDEX_TYPE,
    READ,
    WRITE,
    Access,
    Accesses,
    Asynchronous,
    Computes,
    Dialect,
    Effect,
    Optional,
    Variadic,
    all_match,
    along,
    token_of,
)

dma = Dialect("dma")

COPY = dma.op(
    "copy",
    summary="Copies the first `count` elements of one row to another",
    operands={"after": Variadic(token_of(DEVICE)), "source": ANY_MEMREF, "target": ANY_MEMREF, "count": INDEX_TYPE},
    results={"done": Optional(token_of(DEVICE))},
    rules=[all_match("element type", "source", "target")],
    effects=[Effect(READ, "source"), Effect(WRITE, "target")],
    syntax="custom<AsyncDependencies>(type($done), $after) $count `from` $source `to` $target attr-dict "
    "`:` type($source) `,` type($target)",
)


@COPY.verifier
def verify_copy(op: Operation) -> None:
    for end in ("source", "target"):
        type = op.value(end).type
        if not isinstance(type, MemRefType) or type.rank != 1:
            raise op.error(f"expects a {end} of rank 1")


def copied_elements(op: Operation) -> list[Access]:
    """Without this, the declared effects would count for the whole of both rows."""
    first = [along(0, op.value("count"))]
    return [Access(READ, op.value("source"), [0], first), Access(WRITE, op.value("target"), [0], first)]


def copy(op: Operation, source: Any, target: Any, count: int) -> None:
    target[:count] = source[:count]


COPY.implements(Asynchronous(after="after", token="done", on=DEVICE), Accesses(copied_elements), Computes(copy))
