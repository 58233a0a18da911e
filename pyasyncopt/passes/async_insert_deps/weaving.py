"""Carries out a plan: adds the dependencies and waits, and hands their tokens through loops and branches."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import Final, final

from pyasyncopt.interfaces.control import WhileLoop
from pyasyncopt.interfaces.order import Asynchronous
from pyasyncopt.interfaces.signals import TokenMaker, token_maker
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.operation import Block, Operation, Value
from pyasyncopt.passes.async_insert_deps.outline import Edge, Exit, Flow, Need, Node, Step, nodes_around
from pyasyncopt.passes.async_insert_deps.widening import Widening

_ALL_AGES: Final = -1  # for what comes after a loop, which one token serves


def weave(steps: list[Step]) -> None:
    weaver = _Weaver()
    for step in steps:
        weaver.serve(step)
    weaver.finish()


def _maker(work: Step) -> TokenMaker:
    maker = token_maker(work.tokens[0].type)
    if maker is None:
        raise work.op.error(f"has to be waited for, but no op is known that waits for a {work.tokens[0].type}")
    return maker


def _joined(work: Step, tokens: list[Value], before: Operation) -> Value:
    maker, tokens = _maker(work), list(dict.fromkeys(tokens))
    is_one = len(tokens) == 1 and tokens[0].type is maker.token
    return tokens[0] if is_one else maker.join(Builder.ahead_of(before), tokens)


@final
class _Weaver:
    """Tokens are made when they are asked for. What a new argument is given is worked out later, and in order."""

    def __init__(self) -> None:
        self._widening = Widening()
        self._later: deque[Callable[[], None]] = deque()
        self._made: dict[tuple[object, ...], Value] = {}

    def finish(self) -> None:
        while self._later:
            self._later.popleft()()
        self._widening.finish()

    def serve(self, step: Step) -> None:
        op, waits = step.op, dict[TokenMaker, dict[Value, None]]()
        dependencies: dict[Value, None] = {}
        for need in sorted(step.needs, key=lambda need: (need.work.number, need.age)):
            tokens = self._tokens(need, step.node)
            if not step.can_depend_on(need.work):
                waits.setdefault(_maker(need.work), {}).update(dict.fromkeys(tokens))
            elif step.entry is not None:
                op.set_operand(step.entry, _joined(need.work, [op.operands[step.entry], *tokens], op))
            else:
                is_plain = token_maker(tokens[0].type) is None
                dependencies.update({token if is_plain else _joined(need.work, [token], op): None for token in tokens})
        for maker, awaited in waits.items():
            maker.wait(Builder.ahead_of(op), list(awaited))
        work = op.definition.interface(Asynchronous)
        if work is not None and dependencies:
            op.set_group(work.after, [*work.dependencies(op), *dependencies])

    def _tokens(self, need: Need, node: Node) -> list[Value]:
        if need.loop is None:
            return self._current(need.work, node)
        here = next((around for around in nodes_around(node) if around.flow is need.loop), None)
        if here is None:
            return [self._widening.hand_on(need.loop.op, self._aged(need.work, need.age, need.loop.nodes[0]))[1]]
        return [self._aged(need.work, need.age, here)]

    def _ready(self, work: Step, flow: Flow) -> Value:
        """A token that waits for nothing, made ahead of all the loops and branches that `flow` is in."""
        while flow.node is not None and flow.task is None and flow.node.flow.task is None and flow.node.flow.node:
            flow = flow.node.flow
        is_whole_body = flow.node is None or flow.task is not None or flow.op is flow.node.flow.op
        key = (_maker(work), flow.op)
        if key not in self._made:
            builder = Builder.at_start(flow.op.body, flow.op.location) if is_whole_body else Builder.ahead_of(flow.op)
            self._made[key] = _maker(work).join(builder, [])
        return self._made[key]

    # Within an iteration

    def _current(self, work: Step, node: Node) -> list[Value]:
        """The tokens, in `node`, for the executions of `work` that are before it in the same iteration."""
        around = {each.flow: each for each in nodes_around(node)}
        inner: Flow | None = None
        for home in nodes_around(work.node):
            if home.flow in around:
                break
            inner = home.flow
        here = around[home.flow]
        if here.rank < home.rank or (here is not home and not self._can_reach(home, here)):
            return [self._ready(work, home.flow)]
        tokens = work.tokens if inner is None else self._after(work, inner)
        if here is home:
            return tokens
        if home.flow.is_of_blocks:
            return [self._at_block(work, token, home, here) for token in tokens]
        return [self._widening.hand_on(home.flow.op, token)[0] for token in tokens]

    def _can_reach(self, home: Node, here: Node) -> bool:
        return home.flow.is_of_blocks or home.flow.op.definition.interface(WhileLoop) is not None

    def _after(self, work: Step, flow: Flow) -> list[Value]:
        """The tokens, after `flow`, for all the executions of `work` in it."""
        exits = flow.edges_to[Exit.OUT]
        if flow.cycle is None:
            if (work, flow) not in self._made:
                self._made[work, flow] = self._widening.add_result(flow.op, _maker(work).token)
                self._later.append(lambda: self._give_result(work, flow, exits))
            return [self._made[work, flow]]
        ((node, _),) = exits
        ages = sorted(flow.final_ages.get(work, ()))
        if work in flow.joined and len(flow.ages) > 1 and set(flow.ages) <= set(ages):
            ages = [0] * (0 in ages) + [_ALL_AGES]
        tokens = [token for age in ages for token in self._of_age(work, age, node)]
        return tokens if flow.is_of_blocks else [self._widening.hand_on(flow.op, token)[1] for token in tokens]

    def _give_result(self, work: Step, flow: Flow, exits: list[tuple[Node, Edge]]) -> None:
        for node, edge in exits:
            end = edge.branch or self._widening.missing_terminator(flow.op)
            tokens = self._current(work, node) if edge.branch else [self._ready(work, flow)]
            self._widening.give(end, _joined(work, tokens, end))

    def _at_block(self, work: Step, token: Value, home: Node, node: Node) -> Value:
        """`token`, from `home`, if the path to `node` goes through there."""
        flow, known = node.flow, self._widening
        while flow.dominators[node].rank > home.rank:
            node = flow.dominators[node]
        if flow.dominators[node] is home:
            return token
        if (token, node) not in self._made:
            self._made[token, node] = _block_of(node).add_argument(_maker(work).token, work.op.location)

            def give() -> None:
                for source, edge in flow.edges_to[node]:
                    assert edge.branch is not None
                    if source.rank < home.rank:
                        given = self._ready(work, flow)
                    else:
                        given = token if source is home else self._at_block(work, token, home, source)
                    known.give(edge.branch, _joined(work, [given], edge.branch), edge.successor)
                if node.block is None:  # The header of a loop keeps it as it goes round.
                    for edge in _back_edges(node):
                        assert edge.branch is not None
                        known.give(edge.branch, self._made[token, node], edge.successor)

            self._later.append(give)
        return self._made[token, node]

    # From earlier iterations

    def _of_age(self, work: Step, age: int, node: Node) -> list[Value]:
        return [self._aged(work, age, node)] if age else self._current(work, node)

    def _aged(self, work: Step, age: int, node: Node) -> Value:
        loop, key = node.flow, (work, node.flow, age)
        if key not in self._made:
            if loop.is_of_blocks:
                self._made[key] = _block_of(loop.nodes[0]).add_argument(_maker(work).token, work.op.location)
            else:
                self._made[key] = self._widening.add_carried(loop.op, _maker(work).token)
            self._later.append(lambda: self._give_aged(work, age, loop))
        is_apart = not loop.is_of_blocks and node.block is not None and node.block is not loop.op.body
        return self._widening.hand_on(loop.op, self._made[key])[0] if is_apart else self._made[key]

    def _give_aged(self, work: Step, age: int, loop: Flow) -> None:
        if loop.is_of_blocks and loop.node is not None:
            for _, edge in loop.node.flow.edges_to[loop.node]:
                assert edge.branch is not None
                self._widening.give(edge.branch, self._ready(work, loop), edge.successor)
        else:
            slots = [Need(work, loop, each) for each in loop.ages if age in (each, _ALL_AGES)]
            seeds = [seed for slot in slots for seed in loop.seeds.get(slot, ())]
            tokens = [token for seed in seeds if loop.node for token in self._tokens(seed, loop.node)]
            self._widening.give(loop.op, _joined(work, tokens, loop.op) if tokens else self._ready(work, loop))
        for node, edge in loop.edges_to[Exit.AGAIN]:
            tokens = self._of_age(work, max(age - 1, 0), node)
            if age == _ALL_AGES or (age == loop.exact + 1 and work in loop.joined):
                tokens = [self._aged(work, age if age == _ALL_AGES else loop.ages[-1], node), *tokens]
            end = edge.branch or _block_of(node).terminator
            self._widening.give(end, _joined(work, tokens, end), edge.successor)


def _loop_in(node: Node) -> Flow:
    (loop,) = node.items
    assert isinstance(loop, Flow)
    return loop


def _block_of(node: Node) -> Block:
    return node.block or _block_of(_loop_in(node).nodes[0])


def _back_edges(node: Node) -> list[Edge]:
    return [edge for _, edge in _loop_in(node).edges_to[Exit.AGAIN]]
