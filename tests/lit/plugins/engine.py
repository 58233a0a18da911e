"""An accelerator with tokens and control flow of its own, of which no op hands values on."""

from pyasyncopt import extend as x

engine = x.Dialect("engine")
TOKEN = engine.type("token").get()
A_TOKEN = x.exactly(TOKEN, "a token")
AFTER = {"after": x.Variadic(A_TOKEN)}
BODY = {"regions": {"body": x.ONE_BLOCK}, "traits": x.RECURSIVE_EFFECTS | x.NO_TERMINATOR}

JOIN = engine.op("join", operands=AFTER, results={"done": A_TOKEN}, effects=[])
WAIT = engine.op("wait", operands=AFTER, effects=[])
EXECUTE = engine.op("execute", operands=AFTER, results={"done": A_TOKEN}, **BODY)
REPEAT = engine.op("repeat", operands={"count": x.INDEX_TYPE}, **BODY)
WHEN = engine.op("when", operands={"condition": x.ANY_INTEGER}, **BODY)

TOKEN.definition.implements(
    x.Awaitable(x.DEVICE, awaited_by="engine.wait"),
    x.TokenMaker(
        TOKEN,
        lambda builder, tokens: builder.create(JOIN, [tokens], [TOKEN]).result,
        lambda builder, tokens: builder.create(WAIT, [tokens], []),
    ),
)
for definition in (JOIN, EXECUTE):
    definition.implements(x.Asynchronous(after="after", token="done", on=x.DEVICE))
WAIT.implements(x.Waits("after"))
REPEAT.implements(x.CountedLoop(lambda op: [x.Range(0, op.value("count"), 1)]))
WHEN.implements(x.Choice(lambda op: [(op.value("condition"), op.regions[0])]))
