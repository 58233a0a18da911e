"""`-arith-expand`: spells out the `arith` ops that LLVM has no single instruction for."""

from __future__ import annotations

from pyasyncopt.conversion.driver import convert
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.conversion.target import Target
from pyasyncopt.dialects import arith
from pyasyncopt.dialects.arith.expansion import DIVISIONS, EXPANDED, EXTREMES
from pyasyncopt.dialects.arith.expansion.narrow_floats import E2M1, E8M0, NARROW_CASTS
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.shaped import element_type
from pyasyncopt.ir.types import BF16, F32
from pyasyncopt.passes.context import PassContext


def run(op: Operation, context: PassContext) -> None:
    narrow_types = [type for type, name in ((E8M0, "f8e8m0"), (E2M1, "f4e2m1")) if context.flag(f"include-{name}")]

    def stays(cast: Operation) -> bool:
        source, target = element_type(cast.operands[0].type), element_type(cast.result.type)
        narrow, wide = (source, target) if cast.definition is arith.EXTF else (target, source)
        return narrow not in narrow_types and not (narrow is BF16 and wide is F32 and context.flag("include-bf16"))

    target = Target(
        legal=["arith", "vector"],
        illegal=[*EXPANDED, arith.SCALING_EXTF, arith.SCALING_TRUNCF],
        legal_if={arith.EXTF: stays, arith.TRUNCF: stays},
    )
    context.changed = convert(op, target, Patterns(DIVISIONS, EXTREMES, NARROW_CASTS))
