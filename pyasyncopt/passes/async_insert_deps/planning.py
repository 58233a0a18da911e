"""Decides what each step has to wait for.

A step takes its rivals latest first, and skips those that are done by then, which leaves the transitive reduction of
the conflicts. A loop is gone through until what is known at its start no longer changes.
"""

from __future__ import annotations

from collections import defaultdict, deque
from typing import Final, final

from pyasyncopt.analysis.footprints.extents import Gap
from pyasyncopt.interfaces.order import Asynchronous, Waits
from pyasyncopt.ir.operation import Value
from pyasyncopt.passes.async_insert_deps.knowledge import Ages, Knowledge, Token
from pyasyncopt.passes.async_insert_deps.outline import Copy, Exit, Flow, Need, Node, Signal, Step, mask, nodes_around
from pyasyncopt.passes.async_insert_deps.reading import Reader, tokens_among
from pyasyncopt.passes.async_insert_deps.rivals import Rivals

_MOST_EXACT_AGES: Final = 4
_MOST_PAST_LOOPS: Final = 8  # whose tokens are seen to cover a step together
_MOST_PEELED_DEPTH: Final = 4  # Each loop whose first iteration is taken on its own doubles the work inside it.


@final
class Planner:
    """Fills in the `needs` of the steps. If it has changed the outline too, it `is_stale` and has to be made anew."""

    def __init__(self, outline: Reader, rivals: Rivals) -> None:
        self.is_stale = False
        self.done = 0  # for the host, or the task at hand
        self.tokens: dict[Token, int] = defaultdict(int)
        self.after_arguments: dict[Step, int] = {}  # the token arguments that each step is sure to come after
        self._steps = outline.steps
        self._arguments = mask(0, len(outline.arguments))
        self._rivals = rivals
        self._payloads: dict[Value, int] = defaultdict(int)  # of the async values that hold tokens
        self._ages: dict[Flow, Ages] = {}
        self._loops: list[Ages] = []  # around the step at hand
        self._past_loops: deque[Ages] = deque(maxlen=_MOST_PAST_LOOPS)
        self._starting: frozenset[int] = frozenset()  # the depths of the loops that are in their first iteration
        self._headers: dict[Flow, Knowledge] = {}  # what was known at the start of each loop when it was last met
        self._finished: dict[Flow, int] = {}  # by the end of each task and sealed loop
        self._exact_ages: dict[Flow, int] = {}
        for step in self._steps:
            step.needs.clear()
        self._run_flow(outline.body)
        for loop, count in self._exact_ages.items():
            loop.exact, self.is_stale = count, True

    def _restore(self, known: Knowledge) -> None:
        self.done = known.done
        self.tokens.update(known.tokens)

    def _ready(self, tokens: list[Value]) -> int:
        done = 0
        for token in tokens:
            done |= self.tokens[token]
        return done

    # Flows

    def _run_flow(self, flow: Flow) -> None:
        if flow.cycle is not None:
            return self._run_loop(flow)
        out = self._run_nodes(flow).get(Exit.OUT)
        return None if out is None else self._restore(out)

    def _run_nodes(self, flow: Flow) -> dict[Node | Exit, Knowledge]:
        arrivals: dict[Node | Exit, Knowledge] = {}
        jumps: dict[Node | Exit, list[tuple[int, int]]] = defaultdict(list)  # from which step, and with what done
        for node in flow.nodes:
            if node.rank:
                self._restore(arrivals.pop(node))
            for first, done in jumps.pop(node, ()):  # On such a path, the token of work that is left out tells nothing.
                for step in self._steps[first : node.first]:
                    self.tokens[Need(step)] &= done
            self._run_items(node)
            for edge in node.edges:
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
        return arrivals

    def _run_loop(self, loop: Flow) -> None:
        assert loop.cycle is not None
        if loop not in self._ages:
            self._ages[loop] = Ages(loop, next(reversed(self._ages.values())).end if self._ages else len(self._steps))
        ages = self._ages[loop]
        done, starting = self.done | ages.all, self._starting
        tokens: dict[Token, int] = {cell: self.tokens[cell] | ages.all for cell in loop.cells}
        tokens.update({input: self.tokens[operand] | done for input, operand in loop.entry_pairs})
        tokens.update({Need(work, loop, age): done for work in loop.work for age in loop.ages})
        header, first_out = Knowledge(done, tokens), None
        if loop not in self._headers:
            loop.joined, loop.final_ages = set(), {}
        self._loops.append(ages)
        if loop.cycle.depth < _MOST_PEELED_DEPTH:
            self._starting |= {loop.cycle.depth} if loop.cycle.period > 1 else set()
            header, first_out = self._iterate(ages, header)
            self._starting, first_out = starting, None if loop.cycle.is_entered else first_out
        header = header.meet(self._headers.get(loop))
        while True:
            following, out = self._iterate(ages, header)
            following = header.meet(following)
            if following == header:
                break
            header = following
        self._headers[loop] = header
        self._loops.pop()
        if out is not None:
            self._restore(ages.after(out.meet(first_out)))
        self._finished[loop] = self.done
        self._past_loops += [ages] * (ages not in self._past_loops)

    def _iterate(self, ages: Ages, header: Knowledge) -> tuple[Knowledge, Knowledge | None]:
        """What is known at the start of the next iteration, and if this one leaves the loop."""
        self._restore(header)
        arrivals = self._run_nodes(ages.loop)
        again = arrivals.get(Exit.AGAIN)
        return header if again is None else ages.next_iteration(again), arrivals.get(Exit.OUT)

    def _run_items(self, node: Node) -> None:
        for item in node.items:
            if isinstance(item, Step):
                self._run_step(item)
            elif isinstance(item, Flow):
                self._run_flow(item)
            elif isinstance(item, Signal):
                self.tokens[item.cell] |= self.done | self._ready(item.members)
            else:
                self._run_copy(item)

    def _run_copy(self, copy: Copy) -> None:
        done = -1 if copy.choices else 0
        for choice in copy.choices:
            done &= self.tokens[choice]
        self.tokens[copy.result] = done

    # Steps

    def _run_step(self, step: Step) -> None:
        done = self.done | self._ready(step.awaited)
        for need in step.needs:
            done |= self._wait(step, need)
        for ages in self._past_loops if step.awaited else ():
            done = ages.completed(done)
        done = self._order(step, done)
        if self._arguments:
            self.after_arguments[step] = done & self.after_arguments.get(step, self._arguments)
        done |= self._ready(step.implied) | 1 << step.number
        if step.body is not None:
            done = self._run_task(step, step.body, done)
        if step.tokens:
            self.tokens[Need(step)] = done
            self.tokens.update(dict.fromkeys(step.tokens if step.body is None else step.op.results, done))
        else:
            self.done = done
            if step.op.definition.interface(Waits) is not None:
                self.tokens.update(dict.fromkeys(step.op.results, self._payloads[step.awaited[0]]))

    def _run_task(self, task: Step, body: Flow, done: int) -> int:
        op, starter, self.done = task.op, self.done, done
        work = op.definition.interface(Asynchronous)
        for input, argument in zip(
            op.group(work.inputs) if work and work.inputs else [], op.body.arguments, strict=False
        ):
            self.tokens[argument] = self._payloads[input]
        self._run_flow(body)
        yielded = op.body.terminator.operands
        for result, value in zip(op.results[len(op.results) - len(yielded) :], yielded, strict=False):
            self._payloads[result] = self._ready(tokens_among([value]))
        self._finished[body], self.done = self.done, starter
        return self._finished[body]

    def _wait(self, step: Step, need: Need) -> int:
        if not step.can_depend_on(need.work):
            self.done |= self.tokens[need]
        return self.tokens[need]

    def _order(self, step: Step, done: int) -> int:
        """Gives what is `done` once the step has waited for all that it must."""
        if step.must_follow:
            done = self._follow(step, done, step.must_follow, None, 0)
        if not step.touches:
            return done
        rivals, end = self._rivals.of(step), step.number
        while end and self._steps[end - 1].op is step.op:  # The parts of one call are in order already.
            end -= 1
        for ages in reversed(self._loops):
            loop = ages.loop
            assert loop.cycle is not None
            done = self._follow(step, done, rivals & mask(loop.first, end), Gap(loop.cycle.depth + 1), 0)
            for age in loop.ages:
                gap = Gap(loop.cycle.depth, loop.cycle, age, age > loop.exact)
                done = self._follow(step, done, rivals & mask(loop.first, loop.end), gap, ages.shift_of(age), loop)
            end = loop.first
        return self._follow(step, done, rivals & mask(0, end), Gap(0), 0)

    def _follow(self, step: Step, done: int, rivals: int, gap: Gap | None, shift: int, loop: Flow | None = None) -> int:
        """The bits of the `rivals`, in the class that `gap` describes, are `shift` above their own."""
        while rivals := rivals & ~(done >> shift):
            rival = self._steps[rivals.bit_length() - 1]
            rivals ^= 1 << rival.number
            if gap is not None and not self._rivals.conflict(rival, step, gap, self._starting):
                continue
            work = self._work_of(rival, step, loop)
            if work is not None:
                if loop is not None and gap is not None:
                    self._tell_ages_apart(loop, rival, step, gap)
                need = Need(work, loop, gap.distance if gap else 0)
                self._waiter(step, need).needs[need] = None
                done |= self._wait(step, need)
            done |= 1 << rival.number + shift
        return done

    def _work_of(self, rival: Step, step: Step, loop: Flow | None) -> Step | None:
        """Whose token tells `step` that `rival` is done. If there is none yet, the next plan will have one."""
        work, place = rival, rival.node
        for node in nodes_around(rival.node):
            flow, place = node.flow, place if node.last is None else node
            if loop is None and flow.contains(step):
                break
            if (flow.task or flow.is_sealed) and not (flow is not loop and self._has_finished(flow, rival)):
                assert place.last is not None
                self.is_stale |= not place.last.must_follow >> rival.number & 1
                place.last.must_follow |= 1 << rival.number
                return None
            work = flow.task or work
            if flow is loop:
                break
        return work

    def _has_finished(self, flow: Flow, step: Step) -> bool:
        return bool(self._finished[flow] >> step.number & 1)

    def _waiter(self, step: Step, need: Need) -> Step:
        """Rather than wait inside, a task depends on what is outside it."""
        body = next((node.flow for node in nodes_around(step.node) if node.flow.task), None)
        if body is None or body.task is None or step.can_depend_on(need.work):
            return step
        is_inside = body.contains(need.work) and (need.loop is None or body.first <= need.loop.first)
        return step if is_inside or not body.task.can_depend_on(need.work) else body.task

    def _tell_ages_apart(self, loop: Flow, rival: Step, step: Step, gap: Gap) -> None:
        """A step that conflicts with only the latest few executions of `rival` should not wait for all."""
        assert loop.cycle is not None
        for distance in range(gap.distance, _MOST_EXACT_AGES + 1, loop.cycle.period) if gap.repeats else ():
            if not self._rivals.conflict(rival, step, gap._replace(distance=distance + loop.cycle.period)):
                self._exact_ages[loop] = max(self._exact_ages.get(loop, 0), distance)
                return
