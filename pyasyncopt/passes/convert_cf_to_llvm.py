"""`-convert-cf-to-llvm`: turns branches and assertions into ops of `llvm`.

An assertion stays where the region around it may have only one block.
"""

from __future__ import annotations

from pyasyncopt.conversion.target import Target
from pyasyncopt.dialects import cf
from pyasyncopt.dialects.cf.lowering import PATTERNS
from pyasyncopt.dialects.llvm.lowering import convert_to_llvm
from pyasyncopt.ir.branches import allows_branches
from pyasyncopt.ir.operation import Operation
from pyasyncopt.passes.context import PassContext


def run(op: Operation, context: PassContext) -> None:
    target = Target(illegal=["cf"], legal_if={cf.ASSERT: _must_stay}, others=True)
    context.changed = convert_to_llvm(op, PATTERNS, context.options, target, done_with=context.done_with)


def _must_stay(assertion: Operation) -> bool:
    return not allows_branches(assertion.block.region)
