"""What subgroups compute together, and how they wait for each other."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.common.vocabulary import one_of
from pyasyncopt.dialects.xegpu.constraints import ANY_NBARRIER, DISTRIBUTED, FACTOR, PRODUCT, same
from pyasyncopt.dialects.xegpu.types import DIALECT, DISTRIBUTION, FENCE_SCOPE, MEMORY_SPACE
from pyasyncopt.ir.constraints import I64_ATTR
from pyasyncopt.ir.declarations import Optional
from pyasyncopt.ir.rules import all_types_match
from pyasyncopt.ir.traits import PURE

_BYTE: Final = one_of("i8")

DIALECT.op(
    "dpas",
    summary="The matrix product of `lhs` and `rhs`, added to `acc`",
    operands={"lhs": FACTOR, "rhs": FACTOR, "acc": Optional(PRODUCT)},
    results={"result": PRODUCT},
    properties={f"layout_{matrix}": DISTRIBUTION.optional() for matrix in ("a", "b", "cd")},
    traits=PURE,
    rules=[same("element type", "lhs", "rhs")],
    syntax="$lhs `,` $rhs (`,` $acc^)? attr-dict `:` type($lhs) `,` type($rhs) (`,` type($acc)^)? `->` type($result)",
)
CONVERT_LAYOUT: Final = DIALECT.op(
    "convert_layout",
    summary="The same vector, shared out otherwise among subgroups and lanes",
    operands={"source": DISTRIBUTED},
    results={"result": DISTRIBUTED},
    properties={"input_layout": DISTRIBUTION, "target_layout": DISTRIBUTION},
    traits=PURE,
    rules=[all_types_match("source", "result")],
    syntax="$source prop-dict attr-dict `:` type($source)",
)
DIALECT.op(
    "alloc_nbarrier",
    summary="Reserves a number of named barriers",
    properties={"nbarrier_num": I64_ATTR},
    syntax="$nbarrier_num attr-dict",
)
DIALECT.op(
    "init_nbarrier",
    summary="Gives the thread a part in a named barrier",
    operands={"nbarrier_id": _BYTE, "participant_thread_num": _BYTE},
    results={"result": ANY_NBARRIER},
    syntax="$nbarrier_id `,` $participant_thread_num attr-dict "
    "`:` type($nbarrier_id) `,` type($participant_thread_num) `->` qualified(type($result))",
)
for _verb, _summary in (
    ("arrive", "Arrives at a named barrier"),
    ("wait", "Waits for all to arrive at a named barrier"),
):
    DIALECT.op(
        f"nbarrier_{_verb}",
        summary=_summary,
        operands={"nbarrier": ANY_NBARRIER},
        syntax="$nbarrier attr-dict `:` qualified(type($nbarrier))",
    )
DIALECT.op(
    "fence",
    summary="Orders accesses to one kind of memory within a scope",
    properties={"memory_kind": MEMORY_SPACE.constraint, "fence_scope": FENCE_SCOPE.constraint},
    syntax="`memory_kind` `=` `` $memory_kind `,` `fence_scope` `=` `` $fence_scope attr-dict",
)
