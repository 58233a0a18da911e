"""Puts the body of a function in the place of one call to it."""

from __future__ import annotations

from typing import Final, final

from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.cloning import clone_region
from pyasyncopt.ir.locations import UNKNOWN, CallSiteLocation, Location
from pyasyncopt.ir.operation import Block, Operation, Region
from pyasyncopt.passes.inline.legality import inlining_of, is_straight_line
from pyasyncopt.syntax.token_parser import MAX_NESTING

_MAX_FRAMES: Final = MAX_NESTING // 2  # in one location; callers beyond that are left out


def detached_body(call: Operation, callee: Operation, is_last_use: bool) -> Region:
    """The body of `callee`, or a copy of it, working on the operands of `call`."""
    body = Region()
    arguments = dict(zip(callee.body.arguments, call.operands, strict=True))
    if not is_last_use:
        clone_region(callee.regions[0], body, arguments)
        return body
    body.take_blocks(callee.regions[0])
    for op in body.walk(post_order=True):
        for index, operand in enumerate(op.operands):
            if operand in arguments:
                op.set_operand(index, arguments[operand])
    return body


def splice(body: Region, call: Operation) -> None:
    """Leaves `call` unused, for the caller to erase."""
    if is_straight_line(body, call):
        last = body.entry.terminator
        for result in call.results:
            result.replace_uses(last.operands[result.index])
        last.erase()
        call.block.take_ops(body.entry, call)
    else:
        _splice_blocks(body, call)


def _splice_blocks(body: Region, call: Operation) -> None:
    inlining, continuation = inlining_of(call), call.block
    head = _split_off_head(call)
    for result in call.results:
        result.replace_uses(continuation.add_argument(result.type, result.location))
    for block in body.blocks:
        last = block.terminator
        if last.definition is inlining.returns:
            inlining.branch(Builder.ahead_of(last), last.operands.copy(), continuation)
            last.erase()
    head.take_ops(body.entry)
    body.entry.detach()
    continuation.region.take_blocks(body, continuation)


def _split_off_head(op: Operation) -> Block:
    """Moves the arguments, predecessors and ops ahead of `op` to a new block.

    Calls are inlined first to last, so moving the tail instead would move most of the block again for each.
    """
    tail = op.block
    head = Block()
    tail.region.insert(head, tail)
    head.arguments, tail.arguments = tail.arguments, []
    for argument in head.arguments:
        argument.block = head
    for branch in tail.incoming.copy():
        branch.set_successor(branch.successors.index(tail), head)
    while (first := tail.first) is not None and first is not op:
        first.detach()
        head.append(first)
    return head


@final
class CallStacks:
    """Adds callers to the locations of inlined code."""

    def __init__(self) -> None:
        self._frames: dict[Location, int] = {}
        self._stacked: dict[tuple[Location, Location], Location] = {}

    def add_caller(self, body: Region, caller: Location) -> None:
        if caller is UNKNOWN:
            return
        blocks = body.blocks
        for op in body.walk():
            op.location = self._bounded(op.location, caller)
            blocks += [block for region in op.regions for block in region.blocks]
        for block in blocks:
            for argument in block.arguments:
                argument.argument_location = self._bounded(argument.location, caller)

    def _bounded(self, location: Location, caller: Location) -> Location:
        return location if self._count(location) + self._count(caller) > _MAX_FRAMES else self._stack(location, caller)

    def _count(self, location: Location) -> int:
        if not isinstance(location, CallSiteLocation):
            return 1
        if location not in self._frames:
            self._frames[location] = 1 + self._count(location.caller)
        return self._frames[location]

    def _stack(self, location: Location, caller: Location) -> Location:
        if not isinstance(location, CallSiteLocation):
            return CallSiteLocation.get(location, caller)
        key = (location, caller)
        if key not in self._stacked:
            self._stacked[key] = CallSiteLocation.get(location.callee, self._stack(location.caller, caller))
        return self._stacked[key]
