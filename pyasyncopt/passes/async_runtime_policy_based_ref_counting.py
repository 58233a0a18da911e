"""`-async-runtime-policy-based-ref-counting`: drops a reference at each use that ends a simple life.

It needs no liveness, and is right only for programs in which each token, value and group is awaited, or added to a
group, exactly once.
"""

from __future__ import annotations

from pyasyncopt.dialects import async_
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.passes.context import PassContext
from pyasyncopt.passes.references import count_op, counted_values, insert_after_definition, require_lowered


def run(op: Operation, context: PassContext) -> None:
    ops = op.walk(post_order=True)
    require_lowered(ops)
    for value in counted_values(ops):
        users = value.users()
        if not users:
            insert_after_definition(value, async_.RUNTIME_DROP_REF)
        for user in users:
            if _is_final_use(user, value):
                user.block.insert(count_op(async_.RUNTIME_DROP_REF, value), user.next)


def _is_final_use(user: Operation, value: Value) -> bool:
    if async_.is_value(value.type):
        return user.definition is async_.RUNTIME_LOAD
    return user.definition is async_.RUNTIME_IS_ERROR or (
        user.definition is async_.RUNTIME_ADD_TO_GROUP and value.type is async_.TOKEN
    )
