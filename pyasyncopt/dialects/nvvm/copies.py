"""Asynchronous and bulk copies, and prefetches."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.common.vocabulary import bounded, number_of
from pyasyncopt.dialects.llvm.constraints import ANY_POINTER
from pyasyncopt.dialects.nvvm.attributes import enum
from pyasyncopt.dialects.nvvm.table import (
    GENERIC,
    GENERIC_OR_SHARED,
    GLOBAL,
    I16,
    I32,
    I64,
    MAYBE_I1,
    PREDICATE,
    SHARED,
    SHARED_OR_CLUSTER,
    SWITCH,
    TYPES,
    op,
    pointer,
)
from pyasyncopt.ir import types
from pyasyncopt.ir.attributes import FALSE, IntegerAttr
from pyasyncopt.ir.constraints import I32_ATTR, I64_ATTR, UNIT_ATTR
from pyasyncopt.ir.declarations import Optional, Variadic

_HINT: Final = "(`l2_cache_hint` `=` $l2CacheHint^)?"
_MULTICAST: Final = "(`multicast_mask` `=` $multicastMask^)?"
_BOX: Final = "`box` `[` $coordinates `]`"
_COLUMNS: Final = "(`im2col` `[` $im2colOffsets^ `]`)?"
_BOTH_TYPES: Final = "attr-dict `:` type($dstMem) `,` type($srcMem)"
_STORE_TYPES: Final = "attr-dict `:` type($tmaDescriptor) `,` type($srcMem)"
_LOAD_MODE: Final = enum("tma_load_mode", "tile")
_STORE_MODE: Final = enum("tma_store_mode", "tile")

op(
    "cp.async.shared.global",
    "Starts copying a few bytes into shared memory",
    f"$dst `,` $src `,` $size `,` `cache` `=` $modifier (`,` $cpSize^)? {TYPES}",
    dst=SHARED,
    src=GLOBAL,
    cpSize=Optional(I32),
    size=I32_ATTR,
    modifier=enum("load_cache_modifier"),
)
op("cp.async.commit.group", "Makes a group of the copies that the thread has started")
op("cp.async.wait.group", "Waits for the thread's groups of copies, but for the latest `n`", "$n attr-dict", n=I32_ATTR)
op(
    "cp.async.mbarrier.arrive",
    "Has the thread's copies arrive at a barrier when they end",
    f"$addr {TYPES}",
    addr=GENERIC_OR_SHARED,
    noinc=number_of("i1").defaulting_to(FALSE),
)
op("cp.async.bulk.commit.group", "Makes a group of the bulk copies that the thread has started")
op(
    "cp.async.bulk.wait_group",
    "Waits for the thread's groups of bulk copies, but for the latest few",
    "$group attr-dict",
    group=bounded(I32_ATTR, f"{I32_ATTR.summary} whose minimum value is 0", least=0),
    read=UNIT_ATTR,
)
op(
    "cp.async.bulk.shared.cluster.global",
    "Starts a bulk copy from global to shared memory",
    f"$dstMem `,` $srcMem `,` $mbar `,` $size {_MULTICAST} {_HINT} {_BOTH_TYPES}",
    dstMem=SHARED_OR_CLUSTER,
    srcMem=GLOBAL,
    mbar=SHARED,
    size=I32,
    multicastMask=Optional(I16),
    l2CacheHint=Optional(I64),
)
op(
    "cp.async.bulk.shared.cluster.shared.cta",
    "Starts a bulk copy to the shared memory of another block of the cluster",
    f"$dstMem `,` $srcMem `,` $mbar `,` $size {_BOTH_TYPES}",
    dstMem=pointer(7),
    srcMem=SHARED,
    mbar=SHARED,
    size=I32,
)
op(
    "cp.async.bulk.global.shared.cta",
    "Starts a bulk copy from shared to global memory",
    f"$dstMem `,` $srcMem `,` $size {_HINT} (`byte_mask` `=` $byteMask^)? {_BOTH_TYPES}",
    dstMem=GLOBAL,
    srcMem=SHARED,
    size=I32,
    l2CacheHint=Optional(I64),
    byteMask=Optional(I16),
)
op(
    "cp.async.bulk.prefetch",
    "Starts bringing a range of global memory into the L2 cache",
    f"$srcMem `,` $size {_HINT} attr-dict `:` type($srcMem)",
    srcMem=GLOBAL,
    size=I32,
    l2CacheHint=Optional(I64),
)
op(
    "cp.async.bulk.tensor.shared.cluster.global",
    "Starts loading a tile of a tensor into shared memory",
    f"$dstMem `,` $tmaDescriptor `,` $mbar `,` {_BOX} {_COLUMNS} {_MULTICAST} {_HINT} (`predicate` `=` $predicate^)? "
    "attr-dict `:` type($dstMem) `,` type($tmaDescriptor)",
    dstMem=SHARED_OR_CLUSTER,
    tmaDescriptor=GENERIC,
    coordinates=Variadic(I32),
    mbar=SHARED,
    im2colOffsets=Variadic(I16),
    multicastMask=Optional(I16),
    l2CacheHint=Optional(I64),
    predicate=MAYBE_I1,
    mode=_LOAD_MODE,
    isCTAOnly=SWITCH,
    group=enum("cta_group").optional(),
)
op(
    "cp.async.bulk.tensor.global.shared.cta",
    "Starts storing a tile of a tensor from shared memory",
    f"$tmaDescriptor `,` $srcMem `,` {_BOX} {_HINT} {PREDICATE} {_STORE_TYPES}",
    tmaDescriptor=GENERIC,
    srcMem=SHARED,
    coordinates=Variadic(I32),
    l2CacheHint=Optional(I64),
    predicate=MAYBE_I1,
    mode=_STORE_MODE,
)
op(
    "cp.async.bulk.tensor.reduce",
    "Starts combining a tile in shared memory into a tensor",
    f"$tmaDescriptor `,` $srcMem `,` {_BOX} {_HINT} {_STORE_TYPES}",
    tmaDescriptor=ANY_POINTER,
    srcMem=SHARED,
    coordinates=Variadic(I32),
    l2CacheHint=Optional(I64),
    redKind=enum("tma_redux_kind"),
    mode=_STORE_MODE,
)
op(
    "cp.async.bulk.tensor.prefetch",
    "Starts bringing a tile of a tensor into the L2 cache",
    f"$tmaDescriptor `,` {_BOX} {_COLUMNS} {_HINT} attr-dict `:` type($tmaDescriptor)",
    tmaDescriptor=GENERIC,
    coordinates=Variadic(I32),
    im2colOffsets=Variadic(I16),
    l2CacheHint=Optional(I64),
    mode=_LOAD_MODE,
)
op(
    "st.bulk",
    "Fills a range of shared memory",
    "$addr `,` `size` `=` $size (`,` `init` `=` $initVal^)? attr-dict `:` type($addr)",
    addr=GENERIC_OR_SHARED,
    size=I64,
    initVal=I64_ATTR.defaulting_to(IntegerAttr.get(types.I64, 0)),
)
op(
    "prefetch",
    "Brings a cache line or a tensor map into a cache",
    "(`level` `=` $cacheLevel^ (`uniform` $uniform^)? `,`)? "
    "(`tensormap` $tensormap^ (`in_param_space` $in_param_space^)? `,`)? "
    f"(`evict_priority` `=` $evictPriority^ `,`)? $addr {PREDICATE} {TYPES}",
    addr=pointer(1, 5, 0, 4),
    predicate=MAYBE_I1,
    cacheLevel=enum("prefetch_cache_level").optional(),
    evictPriority=enum("cache_eviction_priority").optional(),
    tensormap=UNIT_ATTR,
    uniform=UNIT_ATTR,
    in_param_space=UNIT_ATTR,
)
