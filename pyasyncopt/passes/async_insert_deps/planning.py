"""Decides what each step has to wait for.

A step takes its rivals latest first, and skips those that are done by then, which leaves the transitive reduction of
the conflicts.
"""

from __future__ import annotations

from collections import defaultdict
from typing import Final, final

from pyasyncopt.analysis.footprints.extents import Gap
from pyasyncopt.interfaces.order import Asynchronous, Waits
from pyasyncopt.ir.operation import Value
from pyasyncopt.passes.async_insert_deps.knowledge import Ages
from pyasyncopt.passes.async_insert_deps.outline import Flow, Need, Step, mask, nodes_around
from pyasyncopt.passes.async_insert_deps.reading import Reader, tokens_among
from pyasyncopt.passes.async_insert_deps.rivals import Rivals
from pyasyncopt.passes.async_insert_deps.traversal import Traversal

_MOST_EXACT_AGES: Final = 4


def make_plan(outline: Reader, rivals: Rivals) -> Planner:
    """Fills in the `needs` of the steps."""
    while (plan := Planner(outline, rivals)).is_stale:
        pass
    return plan


@final
class Planner(Traversal):
    """If it has found that the outline has to change, it `is_stale`."""

    def __init__(self, outline: Reader, rivals: Rivals) -> None:
        super().__init__(outline.steps)
        self.is_stale = False
        self.after_arguments: dict[Step, int] = {}  # the token arguments that each step is sure to come after
        self._arguments = mask(0, len(outline.arguments))
        self._rivals = rivals
        self._payloads: dict[Value, int] = defaultdict(int)  # of the async values that hold tokens
        self._exact_ages: dict[Flow, int] = {}
        for step in self.steps:
            step.needs = dict.fromkeys(step.seeded, 0)
        self.run_flow(outline.body)
        for loop, count in self._exact_ages.items():
            loop.exact, self.is_stale = count, True

    def run_step(self, step: Step) -> None:
        done = self.done | self.ready(step.awaited)
        for need in step.needs:
            done |= self._wait(step, need)
        for ages in self.past_loops if step.awaited or step.needs else ():
            done = ages.completed(done)
        done = self._order(step, done)
        if self._arguments:
            self.after_arguments[step] = done & self.after_arguments.get(step, self._arguments)
        done |= self.ready(step.implied) | 1 << step.number
        if step.body is not None:
            done = self._run_task(step, step.body, done)
        if step.tokens:
            self.tokens[Need(step)] = done
            self.tokens.update(dict.fromkeys(step.tokens if step.body is None else step.op.results, done))
        else:
            self.done = done
            if step.awaited and step.op.definition.interface(Waits) is not None:
                self.tokens.update(dict.fromkeys(step.op.results, self._payloads[step.awaited[0]]))

    def _run_task(self, task: Step, body: Flow, done: int) -> int:
        op, starter, self.done = task.op, self.done, done
        work = op.definition.interface(Asynchronous)
        for input, argument in zip(
            op.group(work.inputs) if work and work.inputs else [], op.body.arguments, strict=False
        ):
            self.tokens[argument] = self._payloads[input]
        self.run_flow(body)
        yielded = op.body.terminator.operands
        for result, value in zip(op.results[len(op.results) - len(yielded) :], yielded, strict=False):
            self._payloads[result] = self.ready(tokens_among([value]))
        self.finished[body], self.done = self.done, starter
        return self.finished[body]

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
        while end and self.steps[end - 1].op is step.op:  # The parts of one call are in order already.
            end -= 1
        for ages in reversed(self.loops):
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
            rival = self.steps[rivals.bit_length() - 1]
            rivals ^= 1 << rival.number
            if gap is not None and not self._rivals.conflict(rival, step, gap, self.moment):
                continue
            work = self._work_of(rival, step, loop)
            if work is None:
                done |= 1 << rival.number + shift
                continue
            if loop is not None and gap is not None:
                self._tell_ages_apart(loop, rival, step, gap)
                done |= self._add(step, Need(work, loop, gap.distance))
            elif gap is not None and self.ended is not None and self.ended.loop.contains(rival):
                done = self._follow_ages(step, done, rival, work, gap, self.ended)
            else:
                done |= self._add(step, Need(work))
        return done

    def _add(self, step: Step, need: Need) -> int:
        self._waiter(step, need).needs.setdefault(need, self.moment.phases[-1] if self.loops else 0)
        return self._wait(step, need)

    def _follow_ages(self, step: Step, done: int, rival: Step, work: Step, gap: Gap, ended: Ages) -> int:
        """After a loop that has ended in a known phase, each age is of one phase."""
        loop, moment = ended.loop, self.moment
        assert loop.cycle is not None and moment.ending is not None
        for age in [0, *loop.ages]:
            phase = (moment.ending[1] - age) % loop.cycle.period
            if not ended.is_done(rival, age, done) and self._rivals.conflict(rival, step, gap, moment, phase):
                is_carried = age > 0 and loop.contains(work)
                done = ended.completed(done | self._add(step, Need(work, loop, age) if is_carried else Need(work)))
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
        return bool(self.finished[flow] >> step.number & 1)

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
            if not self._rivals.conflict(rival, step, gap._replace(distance=distance + loop.cycle.period), self.moment):
                self._exact_ages[loop] = max(self._exact_ages.get(loop, 0), distance)
                return
