"""A plugin for pyasyncopt, written by -import-dialect. Load it with -load-plugin, and edit it freely.

Each TODO marks something that only the dialect's C++ says.
"""

from pyasyncopt.extend import (
    ANY_MEMREF,
    ANY_TYPE,
    INDEX_TYPE,
    PURE,
    READ,
    TASK,
    WRITE,
    Accesses,
    Asynchronous,
    Awaitable,
    Dialect,
    DialectEnum,
    Effect,
    Optional,
    TokenMaker,
    Variadic,
    dense_array_of,
    described,
    index_list,
    of_family,
    read_only_generic_form,
)

# Dialects

queue = Dialect("queue")

# Types, attributes and constraints

PRIORITY_ATTR = DialectEnum(queue, "priority", ["low", "high"], summary="Priority", syntax="`<` $value `>`")
TOKEN_TYPE = queue.type("token")
TOKEN_TYPE.implements(Awaitable(TASK))
ANY_TOKEN_TYPE = of_family(TOKEN_TYPE, "!queue.token")
# TODO: only C++ says what this is, so it accepts anything.
DEPTH_COUNT = described(ANY_TYPE, "counter")

# Ops

COPY = queue.op(
    "copy",
    operands={
        "after": Variadic(ANY_TOKEN_TYPE),
        "source": ANY_MEMREF,
        "target": ANY_MEMREF,
        "offsets": Variadic(INDEX_TYPE),
    },
    results={"done": Optional(ANY_TOKEN_TYPE)},
    properties={
        "static_offsets": dense_array_of("i64"),
        "priority": PRIORITY_ATTR.constraint.defaulting_to(PRIORITY_ATTR.get("low")),
    },
    rules=[index_list("offsets", "static_offsets")],
    effects=[Effect(READ, "source"), Effect(WRITE, "target")],
    syntax="custom<AsyncDependencies>(type($done), $after) $source `to` $target `` "
    "custom<DynamicIndexList>($offsets, $static_offsets) (`priority` $priority^)? attr-dict `:` type($source)"
    " `,` type($target)",
)
COPY.implements(Asynchronous(after="after", token="done", on=TASK))

# TODO: only C++ has its syntax.
DEPTH = queue.op("depth", results={"count": DEPTH_COUNT}, traits=PURE)
read_only_generic_form(DEPTH, "its parser is written in C++")

WAIT = queue.op(
    "wait",
    operands={"after": Variadic(ANY_TOKEN_TYPE)},
    results={"done": Optional(ANY_TOKEN_TYPE)},
    syntax="custom<AsyncDependencies>(type($done), $after) attr-dict",
)
WAIT.implements(Asynchronous(after="after", token="done", on=TASK), Accesses(lambda op: []))
TOKEN_TYPE.implements(
    TokenMaker(
        TOKEN_TYPE.get(),
        join=lambda builder, tokens: builder.create(WAIT, [tokens], [TOKEN_TYPE.get()]).result,
        wait=lambda builder, tokens: builder.create(WAIT, [tokens], []),
    ),
)
