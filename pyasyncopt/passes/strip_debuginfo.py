"""`-strip-debuginfo`: makes the location of every op and block argument unknown."""

from __future__ import annotations

from pyasyncopt.ir.locations import UNKNOWN
from pyasyncopt.ir.operation import Operation
from pyasyncopt.passes.context import PassContext


def run(root: Operation, context: PassContext) -> None:
    for op in root.walk():
        op.location = UNKNOWN
        for region in op.regions:
            for block in region.blocks:
                for argument in block.arguments:
                    argument.argument_location = UNKNOWN
