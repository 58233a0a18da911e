"""`-async-runtime-policy-based-ref-counting`: drops a reference at each use that ends a simple life.

It needs no liveness, and is right only for programs in which each token, value and group is awaited, or added to a
group, exactly once.
"""

from __future__ import annotations

from pyasyncopt.dialects import async_
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.passes.context import PassContext
from pyasyncopt.passes.references import count_op, insert_after_definition, scopes


def run(op: Operation, context: PassContext) -> None:
    for scope in scopes(op):
        scope.require_lowered()
        for value in scope.values:
            _drop_at_final_uses(value)


def _drop_at_final_uses(value: Value) -> None:
    if not value.is_used:
        insert_after_definition(value, async_.RUNTIME_DROP_REF)
    for user in value.users():
        if _is_final_use(user, value):
            user.block.insert(count_op(async_.RUNTIME_DROP_REF, value), user.next)


def _is_final_use(user: Operation, value: Value) -> bool:
    if async_.is_value(value.type):
        return user.definition is async_.RUNTIME_LOAD
    return user.definition is async_.RUNTIME_IS_ERROR or (
        user.definition is async_.RUNTIME_ADD_TO_GROUP and value.type is async_.TOKEN
    )
