"""Which dependencies and waits of a function add nothing, whatever it is called with and whichever branches it takes.

Here the token graph holds only order that is certain. A token has two events: it is `done`, in error or not, and it is
`ok`. A wait may go only if both are already behind it, so that it takes neither order nor an error with it.
"""

from __future__ import annotations

from typing import NamedTuple, final

from pyasyncopt.analysis.program import Program, implements, is_async_function, is_opaque
from pyasyncopt.analysis.token_graph import Event, TokenGraph
from pyasyncopt.hazards.clocks import ZERO, Clock, join
from pyasyncopt.interfaces.control import Asserts, RunsOnce
from pyasyncopt.interfaces.memory import accesses_of, allocations_of, releases_of
from pyasyncopt.interfaces.order import DEVICE, TASK, Asynchronous, Waits, awaitable
from pyasyncopt.interfaces.signals import CountsReferences, CreatesGroup, JoinsGroup, StoresPayload
from pyasyncopt.ir.dominance import DominatorTree, has_ordered_ops
from pyasyncopt.ir.operation import Block, Operation, Region, Value
from pyasyncopt.ir.traits import ISOLATED


class Outcome(NamedTuple):
    """The two events are one if it cannot fail."""

    done: Event
    ok: Event

    @property
    def can_fail(self) -> bool:
        return self.done is not self.ok


class Redundancies(NamedTuple):
    operands: dict[Operation, set[int]]  # the dependencies that can go
    waits: dict[Operation, list[Value]]  # the waits that can go, and what replaces their results

    def remove(self) -> None:
        for user, indices in self.operands.items():
            work = user.definition.interface(Asynchronous)
            assert work is not None
            user.set_group(work.after, [value for at, value in enumerate(work.dependencies(user)) if at not in indices])
        for wait, payloads in self.waits.items():
            if payloads:
                wait.result.replace_uses(payloads[0])
            wait.erase()


def only_waits(op: Operation) -> bool:
    """Whether an asynchronous op has no work of its own."""
    has_effects = op.regions or accesses_of(op) != [] or allocations_of(op) or releases_of(op)
    return not has_effects and all(awaitable(value.type) for value in [*op.operands, *op.results])


def find_redundancies(root: Operation) -> Redundancies:
    finder = _Finder(Program(root))
    finder.visit(root)
    return finder.found


@final
class _Strand:
    """The host or a task. `failure` is where it may first end early: only what is before that is sure to be done."""

    def __init__(self, event: Event, can_detach: bool = False) -> None:
        self.event = event
        self.failure: list[Event] | None = None
        self.can_detach = can_detach  # In an async function, the first await also lets the caller go on.


@final
class _Group:
    """The members that were added in the group's own block, where they are sure to be added before a later wait."""

    def __init__(self, is_closed: bool) -> None:
        self.is_closed = is_closed  # These are going to be all its members, and as many as it needs.
        self.members: list[Outcome] = []
        self.adds: list[Event] = []
        self.oks = ZERO  # covers the success of every member
        self.summary: Outcome | None = None  # of all the members so far; the lists hold those since the last one


@final
class _Finder:
    def __init__(self, program: Program) -> None:
        self.found = Redundancies({}, {})
        self._program = program
        self._streams: dict[Value, Value] = {}  # for a device's token, the one that began its stream
        self._graph = TokenGraph()
        self._strand = _Strand(self._event([]))
        self._outcomes: dict[Value, Outcome] = {}
        self._groups: dict[Value, _Group] = {}
        self._payloads: dict[Value, Value] = {}  # from the waits that dominate this place; a stream is its own
        self._is_stored_to: dict[Value, bool] = {}

    def _event(self, causes: list[Event]) -> Event:
        return self._graph.add_settled(causes)

    def _new_outcome(self, done: list[Event], ok: list[Event] | None) -> Outcome:
        event = self._event(done)
        return Outcome(event, event if ok is None else self._event([event, *ok]))

    def _outcome(self, value: Value) -> Outcome:
        if value in self._groups:
            return self._summarize(value, self._groups[value])
        if value not in self._outcomes:
            token = awaitable(value.type)
            self._outcomes[value] = self._new_outcome([], None if token and token.on is DEVICE else [])
        return self._outcomes[value]

    def visit(self, op: Operation) -> None:
        definition = op.definition
        if (work := definition.interface(Asynchronous)) is not None:
            is_task = work.on is TASK and work.token_of(op) is not None
            (self._visit_task if is_task else self._visit_device_op)(op, work)
        elif (waits := definition.interface(Waits)) is not None:
            self._visit_await(op, waits)
        elif (creates := definition.interface(CreatesGroup)) is not None:
            self._groups[op.result] = _Group(_is_closed(op, op.value(creates.size)))
        elif (joins := definition.interface(JoinsGroup)) is not None:
            self._visit_add(op, op.value(joins.member), op.value(joins.group))
        elif (callee := self._program.callee(op)) is not None and is_async_function(callee):
            self._outcomes.update(dict.fromkeys(op.results, self._new_outcome([self._strand.event], [])))
        else:
            if is_opaque(op) or implements(op, Asserts):
                self._may_fail([])
            self._visit_regions(op)

    def _may_fail(self, after: list[Event]) -> None:
        if self._strand.failure is None:
            self._strand.failure = [self._strand.event, *after]

    # Regions

    def _visit_regions(self, op: Operation) -> None:
        for region in op.regions:
            if region.is_empty or not has_ordered_ops(region):
                self._visit_graph_region(region)
            elif op.has(ISOLATED) or is_opaque(op) or implements(op, Asynchronous):
                strand, self._strand = self._strand, _Strand(self._event([]), is_async_function(op))
                payloads, self._payloads = self._payloads, {}
                self._visit_region(region, is_certain=True)
                self._strand, self._payloads = strand, payloads
            else:
                self._visit_region(region, implements(op, RunsOnce))

    def _visit_graph_region(self, region: Region) -> None:
        """Its ops may run in any order, so each is on its own."""
        strand, payloads = self._strand, self._payloads
        for op in [op for block in region.blocks for op in block.ops]:
            self._strand, self._payloads = _Strand(self._event([])), {}
            if not implements(op, JoinsGroup, CreatesGroup):
                self.visit(op)
        self._strand, self._payloads = strand, payloads

    def _visit_region(self, region: Region, is_certain: bool) -> None:
        """What a block knows holds in those that it dominates, and after the region if it `is_certain` to run."""
        strand, known = self._strand, len(self._payloads)
        start, could_fail = strand.event, strand.failure is not None
        if region.has_one_block:
            self._visit_block(region.entry)
        else:
            tree, pending = DominatorTree(region), [(region.entry, start, known)]
            while pending:
                block, strand.event, height = pending.pop()
                self._forget_payloads(height)
                self._visit_block(block)
                pending += [(child, strand.event, len(self._payloads)) for child in reversed(tree.children[block])]
        self._forget_payloads(known)
        if not (is_certain and region.has_one_block):
            strand.event = start
            if strand.failure is not None and not could_fail:
                strand.failure = [start]

    def _visit_block(self, block: Block) -> None:
        op = block.first
        while op is not None:
            self.visit(op)
            op = op.next

    def _forget_payloads(self, keep: int) -> None:
        while len(self._payloads) > keep:
            self._payloads.popitem()

    # Ops

    def _reduce(self, op: Operation, dependencies: list[Value], fixed: list[Value]) -> list[Outcome]:
        """Notes which of the `dependencies` add nothing to each other and to the `fixed` ones."""
        outcomes = [self._outcome(value) for value in dependencies + fixed]
        done = ok = self._strand.event.clock
        for index, outcome in enumerate(outcomes):
            is_fixed = index >= len(dependencies)
            done = join(done, _clock(outcome.done, is_fixed))
            ok = join(ok, _clock(outcome.ok, is_fixed))
        seen: set[Outcome] = set()
        for index, outcome in enumerate(outcomes[: len(dependencies)]):
            if outcome in seen or (outcome.done.is_covered_by(done) and outcome.ok.is_covered_by(ok)):
                self.found.operands.setdefault(op, set()).add(index)
            seen.add(outcome)
        return outcomes

    def _visit_task(self, op: Operation, work: Asynchronous) -> None:
        inputs = op.group(work.inputs) if work.inputs else []
        outcomes, starter = self._reduce(op, work.dependencies(op), inputs), self._strand
        task = self._strand = _Strand(self._event([starter.event, *[outcome.ok for outcome in outcomes]]))
        if any(outcome.can_fail for outcome in outcomes):
            task.failure = [starter.event, *[outcome.done for outcome in outcomes]]
        known = len(self._payloads)
        for region in op.regions:
            for value, argument in zip(inputs, region.arguments, strict=False):
                self._payloads.setdefault(value, argument)
            self._visit_region(region, is_certain=True)
        if accesses_of(op) is None:
            self._may_fail([])
        self._forget_payloads(known)
        self._strand = starter
        outcome = self._new_outcome(task.failure or [task.event], None if task.failure is None else [task.event])
        self._outcomes.update(dict.fromkeys(op.results, outcome))

    def _visit_device_op(self, op: Operation, work: Asynchronous) -> None:
        strand, token, dependencies = self._strand, work.token_of(op), work.dependencies(op)
        causes = [outcome.done for outcome in self._reduce(op, dependencies, work.awaited(op)[len(dependencies) :])]
        self._keep_streams(op, dependencies, token)
        if token is not None:
            self._outcomes[token] = self._new_outcome([strand.event, *causes], None)
        elif causes and len(self.found.operands.get(op, ())) == len(causes) and only_waits(op):
            self.found.waits[op] = []
        else:
            strand.event = self._event([strand.event, *causes])
        self._visit_regions(op)

    def _keep_streams(self, op: Operation, dependencies: list[Value], token: Value | None) -> None:
        """Lowered, an op that only waits begins a stream, or if it blocks, destroys those of its operands.

        Any other op goes on with the stream of its one dependency. So some dependencies that order nothing still stay.
        """
        dropped = self.found.operands.pop(op, set())
        streams = [self._streams.get(dependency) for dependency in dependencies]
        if token is None and only_waits(op):
            for index in sorted(range(len(streams)), key=dropped.__contains__):
                if (stream := streams[index]) is not None and stream not in self._payloads:
                    self._payloads[stream] = stream
                    dropped.discard(index)
        elif token is not None and only_waits(op):
            self._streams[token] = token
        elif token is not None:
            if len(streams) == 1 and streams[0] is not None and streams[0] not in self._payloads:
                dropped.clear()
            kept = [stream for index, stream in enumerate(streams) if index not in dropped]
            if len(kept) == 1 and kept[0] is not None:
                self._streams[token] = kept[0]
        if dropped:
            self.found.operands[op] = dropped

    def _visit_await(self, op: Operation, waits: Waits) -> None:
        operands = op.group(waits.on)
        if len(operands) == 1 and not accesses_of(op):
            self._visit_single_await(op, operands[0], waits.passes_errors)
        else:
            outcomes = list(map(self._outcome, operands))
            is_implied = all(outcome.ok.precedes(self._strand.event) for outcome in outcomes)
            if outcomes and is_implied and not op.results and accesses_of(op) == []:
                self.found.waits[op] = []
            elif not outcomes or any(outcome.can_fail for outcome in outcomes):
                self._may_fail([])
            self._strand.event = self._event([self._strand.event, *[outcome.done for outcome in outcomes]])

    def _visit_single_await(self, op: Operation, operand: Value, checks_error: bool) -> None:
        strand, outcome = self._strand, self._outcome(operand)
        awaited = outcome.ok if checks_error else outcome.done
        if awaited.precedes(strand.event) or self._has_awaited_members(operand):
            if not op.is_used:
                self.found.waits[op] = []
                return
            if operand in self._payloads and not self._can_change(operand):
                self.found.waits[op] = [self._payloads[operand]]
                return
        elif checks_error or not strand.can_detach:
            if checks_error and outcome.can_fail:
                self._may_fail([outcome.done])
            strand.event = self._event([strand.event, awaited])
        if op.results:
            self._payloads.setdefault(operand, op.result)

    def _can_change(self, value: Value) -> bool:
        if value not in self._is_stored_to:
            self._is_stored_to[value] = any(implements(user, StoresPayload) for user in value.users())
        return self._is_stored_to[value]

    # Groups

    def _visit_add(self, op: Operation, member: Value, value: Value) -> None:
        group = self._groups.get(value)
        if group is not None and op.parent is value.defining_block:
            group.members.append(self._outcome(member))
            group.adds.append(self._strand.event)
            group.oks = join(group.oks, group.members[-1].ok.clock)
            group.summary = None

    def _summarize(self, value: Value, group: _Group) -> Outcome:
        if group.summary is None:
            done = [member.done for member in group.members] + group.adds
            ok = [member.ok for member in group.members]
            if value in self._outcomes:  # Earlier members are covered by the summary that was made of them.
                done.append(self._outcomes[value].done)
                ok.append(self._outcomes[value].ok)
            can_fail = not group.is_closed or any(member.can_fail for member in group.members)
            group.summary = self._outcomes[value] = self._new_outcome(done, ok if can_fail else None)
            group.members, group.adds = [], []
        return group.summary

    def _has_awaited_members(self, value: Value) -> bool:
        group, strand = self._groups.get(value), self._strand
        if group is None or not group.is_closed or strand.can_detach:
            return False
        return join(strand.event.clock, group.oks) is strand.event.clock


def _clock(event: Event, is_included: bool) -> Clock:
    return event.clock if is_included else event.before


def _is_closed(create: Operation, size: Value) -> bool:
    """Whether the group is filled in its own block, before anything else is done with it."""
    users = [user for user in create.result.users() if not implements(user, CountsReferences)]
    adds = [user for user in users if implements(user, JoinsGroup)]
    if len(adds) != size.constant_int or any(add.parent is not create.parent for add in adds):
        return False
    last = create.block.in_order([create, *adds])[-1]
    waits = [create.block.ancestor_of(user) if implements(user, Waits) else create for user in users]
    others = [wait for wait, user in zip(waits, users, strict=True) if not implements(user, JoinsGroup)]
    return all(wait is None or last.is_before(wait) for wait in others)
