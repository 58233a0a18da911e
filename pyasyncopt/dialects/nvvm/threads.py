"""What the lanes of a warp exchange, and what a thread does on its own."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.common.vocabulary import number_of, one_of
from pyasyncopt.dialects.nvvm.attributes import enum
from pyasyncopt.dialects.nvvm.table import (
    ANY_STRUCT,
    F32,
    GENERIC_OR_SHARED,
    I1,
    I32,
    MAYBE_I1,
    PREDICATE,
    SHARED,
    SWITCH,
    op,
    pointer,
    vector,
)
from pyasyncopt.ir.constraints import ANY_TYPE, BOOL_ATTR, I32_ATTR, STRING_ATTR, UNIT_ATTR, any_of
from pyasyncopt.ir.declarations import Optional, Rule, Variadic
from pyasyncopt.ir.rules import all_types_match, holds
from pyasyncopt.ir.traits import PURE
from pyasyncopt.syntax.format import format_of
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.state import OpState

_WORD: Final = one_of("i32", "f32")
_FROM_VALUE: Final = "attr-dict `:` type($val) `->` type($res)"
_RESULT: Final = "attr-dict `:` type($res)"
_MAPS_TO_CLUSTER: Final[Rule] = holds(
    "Valid address-space check(or mapping) for mapa Op",
    lambda op: SHARED.accepts(op.value("a").type) == (str(op.result.type) == "!llvm.ptr<7>"),
)

op(
    "shfl.sync",
    "Gives each lane the value of another",
    f"$kind $thread_mask `,` $val `,` $offset `,` $mask_and_clamp {_FROM_VALUE}",
    {"res": any_of([_WORD, ANY_STRUCT])},
    thread_mask=I32,
    val=_WORD,
    offset=I32,
    mask_and_clamp=I32,
    kind=enum("shfl_kind"),
    return_value_and_is_valid=UNIT_ATTR,
)
op(
    "redux.sync",
    "Reduces a value over the lanes in a mask",
    f"$kind $val `,` $mask_and_clamp {_FROM_VALUE}",
    {"res": _WORD},
    0,
    [all_types_match("res", "val")],
    val=_WORD,
    mask_and_clamp=I32,
    kind=enum("redux_kind"),
    abs=SWITCH,
    nan=SWITCH,
)
op(
    "vote.sync",
    "Combines a predicate over the lanes in a mask",
    "$kind $mask `,` $pred attr-dict `->` type($res)",
    {"res": one_of("i32", "i1")},
    mask=I32,
    pred=I1,
    kind=enum("vote_sync_kind"),
)
op(
    "match.sync",
    "A mask of the lanes that hold the same value",
    f"$kind $thread_mask `,` $val {_FROM_VALUE}",
    {"res": any_of([I32, ANY_STRUCT])},
    thread_mask=I32,
    val=one_of("i32", "i64"),
    kind=enum("match_sync_kind"),
)
op(
    "elect.sync",
    "True in one lane of those in a mask",
    "($membermask^)? attr-dict `->` type(results)",
    {"pred": I1},
    membermask=Optional(I32),
)
op(
    "mapa",
    "The address of the same place in another block of the cluster",
    "$a `,` $b attr-dict `:` type($a) `->` type($res)",
    {"res": pointer(0, 7)},
    0,
    [_MAPS_TO_CLUSTER],
    a=GENERIC_OR_SHARED,
    b=I32,
)
op(
    "clusterlaunchcontrol.try.cancel",
    "Asks to take over a cluster that has not started",
    "(`multicast` $multicast^ `,`)? $smemAddress `,` $mbarrier attr-dict",
    smemAddress=SHARED,
    mbarrier=SHARED,
    multicast=UNIT_ATTR,
)
op(
    "clusterlaunchcontrol.query.cancel",
    "Reads the answer to a request to take over a cluster",
    f"`query` `=` $query_type `,` $try_cancel_response {_RESULT}",
    {"res": one_of("i1", "i32")},
    try_cancel_response=one_of("i128"),
    query_type=enum("cluster_launch_control_query_type"),
)

op("breakpoint", "Stops for the debugger")
op("exit", "Ends the thread")
op("nanosleep", "Sleeps for about a number of nanoseconds", "attr-dict $duration", duration=I32)
op(
    "pmevent",
    "Triggers events of the performance monitor",
    "attr-dict (`id` `=` $eventId^)? (`mask` `=` $maskedEventId^)?",
    maskedEventId=number_of("i16").optional(),
    eventId=I32_ATTR.optional(),
)
op(
    "setmaxregister",
    "Changes how many registers each thread of the warp has",
    "$action $regCount attr-dict",
    regCount=I32_ATTR,
    action=enum("action"),
)
_INLINE_PTX: Final = op(
    "inline_ptx",
    "PTX text with operands",
    "$ptxCode (`ro` `(` $readOnlyArgs^ `:` type($readOnlyArgs) `)`)? "
    f"(`rw` `(` $readWriteArgs^ `:` type($readWriteArgs) `)`)? {PREDICATE} attr-dict (`->` type($writeOnlyArgs)^)?",
    {"writeOnlyArgs": Variadic(ANY_TYPE)},
    readOnlyArgs=Variadic(ANY_TYPE),
    readWriteArgs=Variadic(ANY_TYPE),
    predicate=MAYBE_I1,
    ptxCode=STRING_ATTR,
)


@_INLINE_PTX.parser
def _parse_inline_ptx(parser: Parser, state: OpState) -> None:
    """The format fits the start of the old form too, which is tried only after a failure."""
    format_of(_INLINE_PTX).parse(parser, state)
    if parser.token == "(":
        raise parser.wrong_token("expected 'ro' or 'rw' ahead of the operands")


op("rcp.approx.ftz.f", "An approximate reciprocal", f"$arg {_RESULT}", {"res": F32}, PURE, arg=F32)
op(
    "prmt",
    "Picks four bytes out of one or two words",
    f"$mode $selector `,` $lo (`,` $hi^)? {_RESULT}",
    {"res": I32},
    PURE,
    lo=I32,
    hi=Optional(I32),
    selector=I32,
    mode=enum("permute_mode"),
)
for _name, _summary, _left, _more in (
    ("4way", "four bytes with four bytes", vector("i8", 4), {}),
    ("2way", "two 16-bit integers with two of four bytes", vector("i16", 2), {"b_hi": BOOL_ATTR}),
):
    op(
        f"dot.accumulate.{_name}",
        f"Adds the dot product of {_summary} to a word",
        "$a $a_type `,` $b $b_type `,` $c attr-dict `:` type($a) `,` type($b)",
        {"res": I32},
        a=_left,
        b=vector("i8", 4),
        c=I32,
        a_type=enum("dot_accumulate_type"),
        b_type=enum("dot_accumulate_type"),
        **_more,
    )
