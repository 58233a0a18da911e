"""`-async-func-to-async-runtime`: each `async.func` becomes a `func.func` that is a coroutine.

It runs on its caller's thread up to its first await. The tasks inside it are left to `-async-to-async-runtime`.
"""

from __future__ import annotations

from typing import Final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.driver import convert
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.conversion.target import Target
from pyasyncopt.dialects import async_, func
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.passes.context import PassContext
from pyasyncopt.passes.coroutines.body import flatten, leaves_its_block, lower_body
from pyasyncopt.passes.coroutines.coroutine import RUNTIME_LEVEL, Coroutine
from pyasyncopt.passes.coroutines.requeueing import awaits_to_requeue

_PATTERNS: Final = Patterns()


def run(module: Operation, context: PassContext) -> None:
    convert(module, Target(legal=RUNTIME_LEVEL, illegal=[async_.CALL]), _PATTERNS)
    for op in module.walk(post_order=True):
        if op.definition is async_.FUNC:
            _lower_function(op)


@_PATTERNS.converts(async_.CALL)
def _call(op: Operation, operands: list[Value], converter: Converter) -> bool:
    call = converter.create(func.CALL, operands, op.result_types, {"callee": op.attributes["callee"]})
    return converter.replace(op, call.results)


def _lower_function(op: Operation) -> None:
    function = Builder.ahead_of(op).create(func.FUNC, [], [], op.attributes)
    body = function.regions[0]
    body.take_blocks(op.regions[0])
    op.erase()
    if not body.is_empty:
        flatten(body, leaves_its_block)
        requeued = awaits_to_requeue(body, [], set())
        coroutine = Coroutine(function)
        coroutine.start_at_once()
        lower_body(coroutine, requeued)
