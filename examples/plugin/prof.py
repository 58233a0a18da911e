"""A plugin with a dialect, a pattern and a pass: timers around async tasks.

pyasyncopt -load-plugin=prof.py -prof-time-tasks='prefix=stage' -canonicalize input.mlir
"""

from pyasyncopt.edit import Builder, Operation, Rewriter, StringAttr, op_named
from pyasyncopt.extend import STRING_ATTR, Dialect, Option, PassContext, define_pass, exactly

prof = Dialect("prof")

TIMER = prof.type("timer").get()
A_TIMER = exactly(TIMER, "timer")

START = prof.op("start", properties={"label": STRING_ATTR}, results={"timer": A_TIMER}, syntax="$label attr-dict")
STOP = prof.op("stop", operands={"timer": A_TIMER}, syntax="$timer attr-dict")


@START.verifier
def verify_start(op: Operation) -> None:
    if not op.result.has_one_use:
        raise op.error("must be stopped exactly once")


@STOP.canonicalization
def drop_empty_interval(op: Operation, rewriter: Rewriter) -> bool:
    """A timer that is stopped right after its start measures nothing."""
    start = op.operands[0].defined_by(START)
    if start is None or start.next is not op:
        return False
    rewriter.erase(op)
    rewriter.erase(start)
    return True


@define_pass(
    "prof-time-tasks",
    "Time the body of each async.execute",
    [Option("prefix", "task", "What the labels start with")],
    anchor="func.func",
)
def time_tasks(function: Operation, context: PassContext) -> None:
    tasks = [op for op in function.walk() if op.definition is op_named("async.execute")]
    for number, task in enumerate(tasks):
        label = StringAttr.get(f"{context.text('prefix')}{number}")
        start = Builder.at_start(task.body, task.location).create(START, [], [TIMER], {"label": label})
        Builder.ahead_of(task.body.ops[-1]).create(STOP, [start.result])
