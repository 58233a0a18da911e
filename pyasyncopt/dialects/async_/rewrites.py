"""The rewrites of `async`."""

from __future__ import annotations

from pyasyncopt.dialects.async_.tasks import AWAIT_ALL, CREATE_GROUP
from pyasyncopt.ir.operation import Operation
from pyasyncopt.rewrite.rewriter import Rewriter


@CREATE_GROUP.canonicalization
def erase_group_without_members(op: Operation, rewriter: Rewriter) -> bool:
    """A group that is only ever awaited has nothing to wait for."""
    use = op.result.first_use
    while use is not None:
        if use.owner.definition is not AWAIT_ALL:
            return False
        use = use.next
    for user in op.result.users():
        rewriter.erase(user)
    rewriter.erase(op)
    return True
