"""Moves the `gpu.wait` that ends a task to those who wait for the task, so that GPU work outlives it."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects import async_, gpu
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.dominance import Dominance
from pyasyncopt.ir.operation import Block, Operation, Use, Value
from pyasyncopt.passes.gpu_async_region.chaining import can_join_chain, may_observe
from pyasyncopt.passes.gpu_async_region.growth import Growth

# How far to look for proof that a value is used late enough. Giving up leaves the wait in its task, which is safe.
_SEARCH_LIMIT: Final = 32


def defer_waits(root: Operation) -> None:
    dominance, growth = Dominance(), Growth()
    waits: list[Operation] = []
    for op in root.walk(post_order=True):
        wait = _final_wait(op) if op.definition is async_.EXECUTE else None
        if wait is not None and _is_followed_through_token(op, dominance):
            waits.append(wait)
    for wait in waits:  # grows as waits land at the end of other tasks
        growth.settle(wait)
        task, tokens = wait.parent_op, wait.operands
        assert task is not None
        wait.erase()
        task = growth.yield_more(task, tokens)
        handed_on = task.results[len(task.results) - len(tokens) :]
        for user in task.results[0].users():
            added = _wait_after(user, handed_on, growth)
            if added is not None and _can_defer_again(added, dominance):
                waits.append(added)
    growth.finish()


def _final_wait(task: Operation) -> Operation | None:
    op = task.body.terminator.previous
    while op is not None and not may_observe(op):
        op = op.previous
    return op if op is not None and op.definition is gpu.WAIT and not op.results else None


def _can_defer_again(wait: Operation, dominance: Dominance) -> bool:
    task = wait.parent_op
    if task is None or task.definition is not async_.EXECUTE or wait.next is not wait.block.last:
        return False
    return _is_followed_through_token(task, dominance)


def _is_followed_through_token(task: Operation, dominance: Dominance) -> bool:
    """Whether every user of the task, by token or by value, comes after a place that a deferred wait would reach."""
    followers = task.results[0].users()
    if not followers or any(user.definition not in (async_.EXECUTE, async_.AWAIT) for user in followers):
        return False
    value_users = [user for value in task.results[1:] for user in value.users()]
    if not value_users:
        return True
    limit = len(followers) + _SEARCH_LIMIT
    for follower in followers:  # a task that receives the wait either performs it or hands it on
        use = follower.results[0].first_use if follower.definition is async_.EXECUTE else None
        while use is not None and len(followers) < limit:
            if use.owner.definition in (async_.EXECUTE, async_.AWAIT):
                followers.append(use.owner)
            use = use.next
    reached = _Followers(followers, dominance)
    return all(reached.precede(user) or reached.closely_follow(user) for user in value_users)


class _Followers:
    """The tasks and awaits that come after a task by way of its token."""

    def __init__(self, ops: list[Operation], dominance: Dominance) -> None:
        self._ops = set(ops)
        self._dominance = dominance
        self._first_awaits: dict[Block, Operation] = {}
        for op in ops:
            first = self._first_awaits.get(op.block)
            if op.definition is async_.AWAIT and (first is None or op.is_before(first)):
                self._first_awaits[op.block] = op

    def precede(self, user: Operation) -> bool:
        op: Operation | None = user
        while op is not None and op.parent is not None:
            if op in self._ops or self._is_awaited_before(op):
                return True
            op = op.parent_op
        return False

    def _is_awaited_before(self, op: Operation) -> bool:
        first, region = self._first_awaits.get(op.block), op.block.region
        if first is not None and first.is_before(op):
            return True
        return not region.has_one_block and any(
            block.parent is region and block is not op.block and self._dominance.tree(region).dominates(block, op.block)
            for block in self._first_awaits
        )

    def closely_follow(self, user: Operation) -> bool:
        """Whether `user` only awaits the value, and nothing looks at memory until the token is awaited too."""
        op: Operation | None = user
        for _ in range(_SEARCH_LIMIT):
            if op is None or (op.definition is not async_.AWAIT and may_observe(op)):
                return False
            if op.definition is async_.AWAIT and op in self._ops:
                return True
            op = op.next
        return False


def _wait_after(user: Operation, values: list[Value], growth: Growth) -> Operation | None:
    """Orders what follows `user` after the GPU tokens in `values`. Gives the `gpu.wait`, if one had to be added."""
    if user.definition is async_.AWAIT:
        builder = Builder.behind(user)
        tokens = [builder.create(async_.AWAIT, [value], [gpu.TOKEN]).result for value in values]
    else:
        builder = Builder.at_start(user.body, user.location)
        tokens = growth.pass_to(user, values)
    observer = builder.before
    while observer is not None and not may_observe(observer):
        observer = observer.next
    if observer is not None and can_join_chain(observer):
        growth.add_dependencies(observer, tokens)
        return None
    builder.before = observer
    return builder.create(gpu.WAIT, [tokens])


def split_shared_tokens(root: Operation) -> None:
    """Yields a GPU token once for each of its uses, because lowering gives each use an event of its own."""
    growth = Growth()
    for op in root.walk(post_order=True):
        if op.definition is async_.EXECUTE:
            _split_results(op, growth)
    growth.finish()


def _split_results(task: Operation, growth: Growth) -> None:
    wrapped, yielded = async_.value_of(gpu.TOKEN), task.body.terminator.operands
    shared = [result for result in task.results if result.type is wrapped and len(result.uses()) > 1]
    copies: list[Value] = []
    moves: list[tuple[Use, int]] = []
    for position, result in enumerate(shared):
        uses = result.uses()
        # mlir-opt moves only the second use, however many there are, and reverses them all for each shared result.
        moves.append((uses[1 if position % 2 else -2], len(task.results) + len(copies)))
        copies += [yielded[result.index - 1]] * (len(uses) - 1)
    if copies:
        task = growth.yield_more(task, copies)
    for use, index in moves:
        use.owner.set_operand(use.index, task.results[index])
