"""Barriers in shared memory, which count arriving threads and transferred bytes."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.common.vocabulary import one_of
from pyasyncopt.dialects.nvgpu.types import ANY_BARRIER_GROUP, ANY_BARRIER_TOKEN, DIALECT
from pyasyncopt.ir.constraints import I1_TYPE, INDEX_TYPE, TypeConstraint
from pyasyncopt.ir.declarations import Arity, Optional
from pyasyncopt.ir.definition import OpDef

PREDICATE: Final = "(`,` `predicate` `=` $predicate^)?"
_TYPE: Final = "attr-dict `:` type($barriers)"


def _barrier_op(
    mnemonic: str,
    summary: str,
    syntax: str,
    results: dict[str, TypeConstraint | Arity] | None = None,
    **operands: TypeConstraint | Arity,
) -> OpDef:
    return DIALECT.op(
        f"mbarrier.{mnemonic}",
        summary=summary,
        operands={"barriers": ANY_BARRIER_GROUP, **operands},
        results=results,
        syntax=f"$barriers `[` $mbarId `]` {syntax}",
    )


MBARRIER_CREATE: Final = DIALECT.op(
    "mbarrier.create",
    summary="Makes a group of barriers in shared memory",
    results={"barriers": ANY_BARRIER_GROUP},
    syntax="attr-dict `->` type($barriers)",
)
_barrier_op(
    "get",
    "The address of one barrier",
    f"{_TYPE} `->` type($mbarrierPointer)",
    {"mbarrierPointer": one_of("i32", "i64")},
    mbarId=INDEX_TYPE,
)
_barrier_op(
    "init",
    "Sets how many arrivals complete a phase",
    f"`,` $count {PREDICATE} {_TYPE}",
    count=INDEX_TYPE,
    mbarId=INDEX_TYPE,
    predicate=Optional(I1_TYPE),
)
_barrier_op(
    "arrive",
    "Arrives, and gives a token for the phase",
    f"{_TYPE} `->` type($token)",
    {"token": ANY_BARRIER_TOKEN},
    mbarId=INDEX_TYPE,
)
_barrier_op(
    "arrive.nocomplete",
    "Arrives `count` times, which must not complete the phase",
    f"`,` $count {_TYPE} `->` type($token)",
    {"token": ANY_BARRIER_TOKEN},
    mbarId=INDEX_TYPE,
    count=INDEX_TYPE,
)
_barrier_op(
    "arrive.expect_tx",
    "Arrives, and has the phase also wait for `txcount` bytes of transfers",
    f"`,` $txcount {PREDICATE} {_TYPE}",
    txcount=INDEX_TYPE,
    mbarId=INDEX_TYPE,
    predicate=Optional(I1_TYPE),
)
_barrier_op(
    "test.wait",
    "Whether the phase of a token is complete",
    f"`,` $token {_TYPE} `,` type($token)",
    {"waitComplete": I1_TYPE},
    token=ANY_BARRIER_TOKEN,
    mbarId=INDEX_TYPE,
)
_barrier_op(
    "try_wait.parity",
    "Waits until the phase of a parity is complete",
    f"`,` $phaseParity `,` $ticks {_TYPE}",
    phaseParity=I1_TYPE,
    ticks=INDEX_TYPE,
    mbarId=INDEX_TYPE,
)
