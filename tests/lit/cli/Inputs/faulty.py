"""Passes that misbehave, for the pass manager to deal with."""

from pyasyncopt import Diagnostic
from pyasyncopt.extend import define_pass


@define_pass("drop-return", "Leave invalid IR", anchor="func.func")
def drop_return(function, context):
    function.body.ops[-1].erase()


@define_pass("grumble", "Warn and remark")
def grumble(op, context):
    context.emit(Diagnostic("warning", op.location, "not to my taste"))
    context.emit(Diagnostic("remark", op.location, "but it will do"))
