"""Barriers and fences."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.common.vocabulary import one_of
from pyasyncopt.dialects.nvvm.attributes import enum
from pyasyncopt.dialects.nvvm.table import (
    GENERIC,
    GENERIC_OR_SHARED,
    I1,
    I32,
    I64,
    MAYBE_I1,
    PREDICATE,
    SHARED_OR_CLUSTER,
    SWITCH,
    TYPES,
    Part,
    op,
    pointer,
)
from pyasyncopt.ir.constraints import UNIT_ATTR
from pyasyncopt.ir.declarations import Optional

_ID: Final = "(`id` `=` $barrierId^)?"
_MAYBE_RESULT: Final = "(`->` type($res)^)?"

BARRIER0: Final = op("barrier0", "Waits for all the threads of the block")
op(
    "barrier",
    "Waits for threads of the block at a numbered barrier, and may reduce a predicate over them",
    f"{_ID} (`number_of_threads` `=` $numberOfThreads^)? (qualified($reductionOp)^ $reductionPredicate)? "
    f"{_MAYBE_RESULT} attr-dict",
    {"res": Optional(I32)},
    barrierId=Optional(I32),
    numberOfThreads=Optional(I32),
    reductionPredicate=Optional(I32),
    reductionOp=enum("reduction").optional(),
)
op(
    "barrier.arrive",
    "Arrives at a numbered barrier without waiting",
    f"{_ID} `number_of_threads` `=` $numberOfThreads attr-dict",
    barrierId=Optional(I32),
    numberOfThreads=I32,
)
op("bar.warp.sync", "Waits for the lanes in a mask", "$mask attr-dict `:` type($mask)", mask=I32)
op("cluster.arrive", "Arrives at the cluster's barrier", aligned=UNIT_ATTR)
op("cluster.arrive.relaxed", "Arrives at the cluster's barrier, and orders no accesses", aligned=UNIT_ATTR)
op("cluster.wait", "Waits for all to arrive at the cluster's barrier", aligned=UNIT_ATTR)
op(
    "griddepcontrol",
    "Waits for earlier grids, or lets later ones start",
    "$kind attr-dict",
    kind=enum("grid_dep_action"),
)

_SCOPE: Final = enum("mem_scope")
_FROM_GENERIC: Final = enum("proxy_kind", "generic")
_TO_TENSOR_MAP: Final[dict[str, Part]] = {
    "scope": _SCOPE,
    "fromProxy": _FROM_GENERIC,
    "toProxy": enum("proxy_kind", "tensormap"),
}
_PROXIES: Final = "(`from_proxy` `=` $fromProxy^)? (`to_proxy` `=` $toProxy^)? attr-dict"

op("memory.barrier", "Orders the thread's accesses within a scope", "$scope attr-dict", scope=_SCOPE)
op("fence.sc.cluster", "A sequentially consistent fence for the cluster")
op("fence.mbarrier.init", "Makes initialized barriers visible to the cluster")
op("fence.sync_restrict", "A fence for shared memory only", order=enum("mem_order"))
op(
    "fence.proxy",
    "Orders accesses made in different ways",
    kind=enum("proxy_kind"),
    space=enum("shared_space").optional(),
)
op("fence.proxy.release", "Releases a tensor map to another proxy", f"$scope {_PROXIES}", **_TO_TENSOR_MAP)
op(
    "fence.proxy.acquire",
    "Acquires a tensor map from another proxy",
    f"$scope $addr `,` $size {_PROXIES}",
    addr=GENERIC,
    size=I32,
    **_TO_TENSOR_MAP,
)
op(
    "fence.proxy.sync_restrict",
    "A fence between proxies, for shared memory only",
    order=enum("mem_order"),
    fromProxy=_FROM_GENERIC,
    toProxy=enum("proxy_kind", "async"),
)

# Barriers in shared memory.

_BLOCK_SCOPE: Final = enum("mem_scope", "cta")
_ORDERING: Final[dict[str, Part]] = {"scope": _BLOCK_SCOPE, "relaxed": SWITCH}
_ANYWHERE: Final = pointer(0, 3, 7)
_STATE_OR_PHASE: Final = one_of("i64", "i32")

op(
    "mbarrier.init",
    "Sets how many arrivals complete a phase",
    f"$addr `,` $count {PREDICATE} {TYPES}",
    addr=GENERIC_OR_SHARED,
    count=I32,
    predicate=MAYBE_I1,
)
op("mbarrier.inval", "Ends a barrier's life", f"$addr {TYPES}", addr=GENERIC_OR_SHARED)
for _name, _summary in (
    ("expect_tx", "Has the phase wait for more bytes"),
    ("complete_tx", "Reports transferred bytes"),
):
    op(
        f"mbarrier.{_name}",
        _summary,
        f"$addr `,` $txcount {TYPES}",
        addr=SHARED_OR_CLUSTER,
        txcount=I32,
        scope=_BLOCK_SCOPE,
    )
for _name, _summary in (("arrive", "Arrives"), ("arrive_drop", "Arrives for the last time")):
    op(
        f"mbarrier.{_name}",
        _summary,
        f"$addr (`,` $count^)? attr-dict `:` type($addr) {_MAYBE_RESULT}",
        {"res": Optional(I64)},
        addr=_ANYWHERE,
        count=Optional(I32),
        **_ORDERING,
    )
    op(
        f"mbarrier.{_name}.nocomplete",
        f"{_summary}, which must not complete the phase",
        f"$addr `,` $count {TYPES} `->` type($res)",
        {"res": I64},
        addr=GENERIC_OR_SHARED,
        count=I32,
    )
    _predicate: dict[str, Part] = {"predicate": MAYBE_I1} if _name == "arrive" else {}
    op(
        f"mbarrier.{_name}.expect_tx",
        f"{_summary}, and has the phase wait for more bytes",
        f"$addr `,` $txcount {PREDICATE if _predicate else ''} {TYPES} {_MAYBE_RESULT}",
        {"res": Optional(I64)},
        addr=_ANYWHERE,
        txcount=I32,
        **_predicate,
        **_ORDERING,
    )
op(
    "mbarrier.test.wait",
    "Whether a phase is complete",
    f"$addr `,` $stateOrPhase {TYPES} `->` type($res)",
    {"res": I1},
    addr=GENERIC_OR_SHARED,
    stateOrPhase=_STATE_OR_PHASE,
    **_ORDERING,
)
op(
    "mbarrier.try_wait",
    "Waits a while for a phase, and says whether it is complete",
    f"$addr `,` $stateOrPhase (`,` $ticks^)? {TYPES} `->` type($res)",
    {"res": I1},
    addr=GENERIC_OR_SHARED,
    stateOrPhase=_STATE_OR_PHASE,
    ticks=Optional(I32),
    **_ORDERING,
)
op(
    "mbarrier.try_wait.parity",
    "Waits until the phase of a parity is complete",
    f"$addr `,` $phase `,` $ticks {TYPES}",
    addr=GENERIC_OR_SHARED,
    phase=I32,
    ticks=I32,
)
