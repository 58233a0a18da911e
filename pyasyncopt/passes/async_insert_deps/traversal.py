"""Carries what is sure to be done through an outline. A loop is gone through until that no longer changes."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict, deque
from typing import Final

from pyasyncopt.ir.operation import Value
from pyasyncopt.passes.async_insert_deps.knowledge import Ages, Knowledge, Token
from pyasyncopt.passes.async_insert_deps.outline import Copy, Exit, Flow, Need, Node, Signal, Step, mask
from pyasyncopt.passes.async_insert_deps.rivals import Moment

_MOST_PAST_LOOPS: Final = 8  # whose tokens are seen to cover a step together
_MOST_PEELED_DEPTH: Final = 4  # Each loop whose first iteration is taken on its own doubles the work inside it.

Arrivals = dict[Node | Exit, Knowledge]
Jumps = dict[Node | Exit, list[tuple[int, int]]]  # from which step a path skips ahead, and with what done


class Traversal(ABC):
    def __init__(self, steps: list[Step]) -> None:
        self.steps = steps
        self.done = 0  # for the host, or the task at hand
        self.tokens: dict[Token, int] = defaultdict(int)
        self.moment = Moment()
        self.ended: Ages | None = None  # the loop that the moment's ending is of
        self.loops: list[Ages] = []  # around the step at hand
        self.past_loops: deque[Ages] = deque(maxlen=_MOST_PAST_LOOPS)
        self.finished: dict[Flow, int] = {}  # by the end of each task and loop
        self._ages: dict[Flow, Ages] = {}
        self._headers: dict[tuple[Flow, Moment], dict[int, Knowledge]] = {}  # at the start of each phase, so far

    @abstractmethod
    def run_step(self, step: Step) -> None: ...

    def ready(self, tokens: list[Value]) -> int:
        done = 0
        for token in tokens:
            done |= self.tokens[token]
        return done

    def _restore(self, known: Knowledge | None) -> None:
        if known is not None:
            self.done = known.done
            self.tokens.update(known.tokens)

    def run_flow(self, flow: Flow) -> None:
        """For one that is no loop."""
        self._restore(self._run_nodes(flow).get(Exit.OUT))
        self.finished[flow] = self.done

    def _run_nodes(self, flow: Flow) -> Arrivals:
        arrivals: Arrivals = {flow.nodes[0]: Knowledge(self.done, {})}
        jumps: Jumps = defaultdict(list)
        for node in flow.nodes:
            if node in arrivals:
                self._restore(arrivals.pop(node))
                for first, done in jumps.pop(node, ()):  # On such a path, the token of skipped work tells nothing.
                    for step in self.steps[first : node.first]:
                        self.tokens[Need(step)] &= done
                self._run_items(node, 0, arrivals, jumps)
        return arrivals

    def _run_items(self, node: Node, start: int, arrivals: Arrivals, jumps: Jumps) -> None:
        for index, item in enumerate(node.items[start:], start):
            if isinstance(item, Step):
                self.run_step(item)
            elif isinstance(item, Signal):
                self.tokens[item.cell] |= self.done | self.ready(item.members)
            elif isinstance(item, Copy):
                self._run_copy(item)
            elif item.cycle is None:
                self.run_flow(item)
            elif endings := self._run_loop(item, may_split=all(isinstance(edge.target, Exit) for edge in node.edges)):
                # Which buffer goes with which token depends on the phase, so the rest is gone through for each.
                moment, ended = self.moment, self.ended
                for phase, known in endings.items():
                    self.moment = Moment(moment.phases, (item.op, phase), item.cycle.depth)
                    self.ended = self._ages[item]
                    self._restore(known)
                    self._run_items(node, index + 1, arrivals, jumps)
                self.moment, self.ended = moment, ended
                return
        self._leave(node, arrivals, jumps)

    def _run_copy(self, copy: Copy) -> None:
        done = -1 if copy.choices else 0
        for choice in copy.choices:
            done &= self.tokens[choice]
        self.tokens[copy.result] = done

    def _leave(self, node: Node, arrivals: Arrivals, jumps: Jumps) -> None:
        flow = node.flow
        edges = [edge for edge in node.edges if edge.phases is None or self.moment.phases in edge.phases]
        for edge in edges or node.edges:
            target = edge.target
            skipped = mask(node.end, target.first if isinstance(target, Node) else flow.end)
            done = self.done | skipped
            tokens: dict[Token, int] = {cell: self.tokens[cell] | skipped for cell in flow.cells}
            tokens.update({input: self.tokens[operand] | done for input, operand in edge.pairs})
            if isinstance(target, Node):
                jumps[target].append((node.end, done))
            elif flow.task is None:
                for work in flow.work:
                    tokens[Need(work)] = done | (self.tokens[Need(work)] if work.number < node.end else 0)
                    tokens.update({Need(work, flow, a): self.tokens[Need(work, flow, a)] | done for a in flow.ages})
            arrivals[target] = Knowledge(done, tokens).meet(arrivals.get(target))

    # Loops

    def _run_loop(self, loop: Flow, may_split: bool) -> dict[int, Knowledge]:
        """If it gives what is known for each phase that the loop may end in, the caller has to go on with each."""
        assert loop.cycle is not None
        if loop not in self._ages:
            loop.joined, loop.final_ages = set(), {}
            self._ages[loop] = Ages(loop, next(reversed(self._ages.values())).end if self._ages else len(self.steps))
        ages, last_phase = self._ages[loop], loop.cycle.last_phase
        self.loops.append(ages)
        outs = self._iterate(ages, self._entry(ages))
        self.loops.pop()
        outs = {last_phase: outs[last_phase]} if last_phase in outs else outs
        merged = None
        for out in outs.values():
            merged = out.meet(merged)
        self._restore(merged and ages.after(merged))
        self.finished[loop] = self.done
        self.past_loops += [ages] * (ages not in self.past_loops)
        if not may_split or loop.cycle.period == 1 or self.ended is not None:
            return {}
        return {phase: ages.after(out) for phase, out in outs.items()}

    def _entry(self, ages: Ages) -> Knowledge:
        loop, done = ages.loop, self.done | ages.all
        tokens: dict[Token, int] = {cell: self.tokens[cell] | ages.all for cell in loop.cells}
        tokens.update({input: self.tokens[operand] | done for input, operand in loop.entry_pairs})
        tokens.update({Need(work, loop, age): done for work in loop.work for age in loop.ages})
        for slot, seeds in loop.seeds.items():
            for seed in seeds:
                tokens[slot] |= self.tokens[seed]
        return Knowledge(done, tokens)

    def _iterate(self, ages: Ages, entry: Knowledge) -> dict[int, Knowledge]:
        """What is known where the loop is left, in each phase."""
        cycle, moment = ages.loop.cycle, self.moment
        assert cycle is not None
        headers = self._headers.setdefault((ages.loop, moment), {})
        outs: dict[int, Knowledge] = {}
        known: Knowledge | None = entry
        phase, is_first, seen = 0, cycle.depth < _MOST_PEELED_DEPTH, set()
        while known is not None:
            if not is_first:
                known = known.meet(headers.get(phase))
                if phase in seen and known == headers[phase]:
                    break
                headers[phase] = known
                seen.add(phase)
            self.moment = moment._replace(phases=(*moment.phases, phase))
            self._restore(known)
            arrivals = self._run_nodes(ages.loop)
            if Exit.OUT in arrivals and not (is_first and cycle.is_entered):
                outs[phase] = arrivals[Exit.OUT].meet(outs.get(phase))
            known = ages.next_iteration(arrivals[Exit.AGAIN]) if Exit.AGAIN in arrivals else None
            phase, is_first = (phase + 1) % cycle.period, False
        self.moment = moment
        return outs
