"""`-convert-scf-to-cf`: turns structured control flow into blocks and branches.

An op stays where the region around it may have only one block, as that of a task or an affine loop. Lower the op
that has the region, and run the pass again.
"""

from __future__ import annotations

from pyasyncopt.dialects import scf
from pyasyncopt.dialects.scf.lowering import TO_BRANCHES, to_branches
from pyasyncopt.ir.branches import allows_branches
from pyasyncopt.ir.operation import Operation, Region
from pyasyncopt.passes.context import PassContext


def run(op: Operation, context: PassContext) -> None:
    context.change_each_function(op, _lower_inside)


def _lower_inside(op: Operation) -> bool:
    doomed: list[Operation] = []
    for region in op.regions:
        _collect(region, allows_branches(region), doomed)
    to_branches(doomed)
    return len(doomed) > 0


def _collect(region: Region, may_branch: bool, doomed: list[Operation]) -> None:
    block = region.first
    while block is not None:
        op = block.first
        while op is not None:
            if op.regions:
                is_doomed = may_branch and op.definition in TO_BRANCHES
                dissolves = is_doomed or (may_branch and op.definition is scf.REDUCE)
                for inner in op.regions:
                    _collect(inner, dissolves or allows_branches(inner), doomed)
                if is_doomed:
                    doomed.append(op)
            op = op.next
        block = block.next
