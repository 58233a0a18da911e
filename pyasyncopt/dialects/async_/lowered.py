"""What tasks are lowered to: coroutines (`async.coro.*`) and calls of the runtime (`async.runtime.*`)."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.async_.types import (
    ANY_CORO_HANDLE,
    ANY_CORO_ID,
    ANY_CORO_STATE,
    ANY_GROUP,
    ANY_VALUE,
    DIALECT,
    VALUE_OR_TOKEN,
    VALUE_TOKEN_OR_GROUP,
    payload_of,
)
from pyasyncopt.ir.constraints import ANY_TYPE, I1_TYPE, I64_ATTR, INDEX_TYPE, integer_where
from pyasyncopt.ir.rules import type_follows
from pyasyncopt.ir.traits import TERMINATOR

CORO_ID: Final = DIALECT.op(
    "coro.id", summary="Identifies a coroutine", results={"id": ANY_CORO_ID}, syntax="attr-dict"
)
CORO_BEGIN: Final = DIALECT.op(
    "coro.begin",
    summary="Allocates a coroutine's frame",
    operands={"id": ANY_CORO_ID},
    results={"handle": ANY_CORO_HANDLE},
    syntax="$id attr-dict",
)
CORO_FREE: Final = DIALECT.op(
    "coro.free",
    summary="Frees a coroutine's frame",
    operands={"id": ANY_CORO_ID, "handle": ANY_CORO_HANDLE},
    syntax="$id `,` $handle attr-dict",
)
CORO_END: Final = DIALECT.op(
    "coro.end",
    summary="Marks where a coroutine returns to whoever resumed it",
    operands={"handle": ANY_CORO_HANDLE},
    syntax="$handle attr-dict",
)
CORO_SAVE: Final = DIALECT.op(
    "coro.save",
    summary="Saves a coroutine's state ahead of suspending it",
    operands={"handle": ANY_CORO_HANDLE},
    results={"state": ANY_CORO_STATE},
    syntax="$handle attr-dict",
)
CORO_SUSPEND: Final = DIALECT.op(
    "coro.suspend",
    summary="Suspends a coroutine, and says where it goes on",
    operands={"state": ANY_CORO_STATE},
    successors={"suspendDest": "", "resumeDest": "", "cleanupDest": ""},
    traits=TERMINATOR,
    syntax="$state `,` $suspendDest `,` $resumeDest `,` $cleanupDest attr-dict",
)

_ON_OPERAND: Final = "$operand attr-dict `:` type($operand)"
_PAYLOAD_MATCHES: Final = "type of 'value' matches element type of 'storage'"
_COUNT: Final = {"count": integer_where(I64_ATTR, "whose value is positive", lambda count: count > 0)}

RUNTIME_CREATE: Final = DIALECT.op(
    "runtime.create",
    summary="Makes a token or value that is not ready",
    results={"result": VALUE_OR_TOKEN},
    syntax="attr-dict `:` type($result)",
)
RUNTIME_CREATE_GROUP: Final = DIALECT.op(
    "runtime.create_group",
    summary="Makes an empty group of a given size",
    operands={"size": INDEX_TYPE},
    results={"result": ANY_GROUP},
    syntax="$size `:` type($result) attr-dict",
)
RUNTIME_SET_AVAILABLE: Final = DIALECT.op(
    "runtime.set_available",
    summary="Makes a token or value ready",
    operands={"operand": VALUE_OR_TOKEN},
    syntax=_ON_OPERAND,
)
RUNTIME_SET_ERROR: Final = DIALECT.op(
    "runtime.set_error", summary="Makes a token or value fail", operands={"operand": VALUE_OR_TOKEN}, syntax=_ON_OPERAND
)
RUNTIME_IS_ERROR: Final = DIALECT.op(
    "runtime.is_error",
    summary="Whether a token, value or group has failed",
    operands={"operand": VALUE_TOKEN_OR_GROUP},
    results={"is_error": I1_TYPE},
    syntax=_ON_OPERAND,
)
RUNTIME_AWAIT: Final = DIALECT.op(
    "runtime.await",
    summary="Blocks until a token, value or group is ready",
    operands={"operand": VALUE_TOKEN_OR_GROUP},
    syntax=_ON_OPERAND,
)
RUNTIME_RESUME: Final = DIALECT.op(
    "runtime.resume",
    summary="Goes on with a coroutine in another thread",
    operands={"handle": ANY_CORO_HANDLE},
    syntax="$handle attr-dict",
)
RUNTIME_AWAIT_AND_RESUME: Final = DIALECT.op(
    "runtime.await_and_resume",
    summary="Goes on with a coroutine once something is ready",
    operands={"operand": VALUE_TOKEN_OR_GROUP, "handle": ANY_CORO_HANDLE},
    syntax="$operand `,` $handle attr-dict `:` type($operand)",
)
RUNTIME_STORE: Final = DIALECT.op(
    "runtime.store",
    summary="Sets the payload of a value",
    operands={"value": ANY_TYPE, "storage": ANY_VALUE},
    rules=[type_follows(_PAYLOAD_MATCHES, "storage", "value", payload_of)],
    syntax="$value `,` $storage attr-dict `:` type($storage)",
)
RUNTIME_LOAD: Final = DIALECT.op(
    "runtime.load",
    summary="Reads the payload of a value",
    operands={"storage": ANY_VALUE},
    results={"result": ANY_TYPE},
    rules=[type_follows(_PAYLOAD_MATCHES, "storage", "result", payload_of)],
    syntax="$storage attr-dict `:` type($storage)",
)
RUNTIME_ADD_TO_GROUP: Final = DIALECT.op(
    "runtime.add_to_group",
    summary="Adds a token or value to a group",
    operands={"operand": VALUE_OR_TOKEN, "group": ANY_GROUP},
    results={"rank": INDEX_TYPE},
    syntax="$operand `,` $group attr-dict `:` type($operand)",
)
RUNTIME_ADD_REF: Final = DIALECT.op(
    "runtime.add_ref",
    summary="Raises a reference count",
    operands={"operand": VALUE_TOKEN_OR_GROUP},
    properties=_COUNT,
    syntax=_ON_OPERAND,
)
RUNTIME_DROP_REF: Final = DIALECT.op(
    "runtime.drop_ref",
    summary="Lowers a reference count, and frees at zero",
    operands={"operand": VALUE_TOKEN_OR_GROUP},
    properties=_COUNT,
    syntax=_ON_OPERAND,
)
RUNTIME_NUM_WORKER_THREADS: Final = DIALECT.op(
    "runtime.num_worker_threads",
    summary="How many threads run tasks",
    results={"result": INDEX_TYPE},
    syntax="attr-dict `:` type($result)",
)
