"""Who makes an access, and which accesses happen before which.

Races are looked for level by level. At the top the parties are tasks, and all that a launch or a parallel loop does
counts as its task's. Each launch and parallel loop is a `Team` with a level of its own, whose parties are its lanes.
Only an atomic in a kernel lets other tasks come after one thread, and not after the whole launch.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Final, final

from pyasyncopt.hazards import reports
from pyasyncopt.hazards.clocks import ZERO, Clock, join
from pyasyncopt.hazards.reports import Actor, Triple
from pyasyncopt.ir.operation import Operation

if TYPE_CHECKING:
    from pyasyncopt.runtime.history import History
    from pyasyncopt.runtime.lanes.past import Past
    from pyasyncopt.runtime.memory import Buffer

NO_NUMBER: Final = -1


class Party:
    """`time` goes up whenever others learn of what the party has done. `epoch` counts the barriers that it has passed.

    `number` is its place in clocks, which it gets only once it needs one.
    """

    __slots__ = ()

    time: int = 0
    epoch: int = 0
    number: int = NO_NUMBER
    clock: Clock = ZERO

    def follows(self, access: Access) -> bool:
        """Whether `access`, of the same level, happens before what this party does now."""
        raise NotImplementedError

    def publish(self) -> Clock:
        """A clock that is after all that this party has done so far, and before all that it does next."""
        raise NotImplementedError

    def learn(self, clock: Clock) -> None:
        raise NotImplementedError


IN_FLIGHT: Final = Party()  # holds the accesses of a transfer, and nothing follows it


@final
class Team:
    """One run of a launch or a parallel loop. Its `past` is that of lanes which have run without a history."""

    def __init__(self, op: Operation, numbers: Iterator[int]) -> None:
        self.op = op
        self.histories: dict[Buffer, History] = {}
        self.past: Past | None = None
        self.numbers = numbers
        self.is_over = False

    def end(self) -> None:
        self.is_over = True
        self.histories.clear()
        self.past = None


@final
class Block:
    """The lanes that barriers order."""

    __slots__ = ("number",)

    def __init__(self) -> None:
        self.number = NO_NUMBER


@final
class Lane(Party):
    """A thread or an iteration, whose `place` is its ids or its indices. Its clock is not for barriers of its block."""

    __slots__ = ("block", "clock", "epoch", "number", "place", "team", "time")

    def __init__(self, team: Team, block: Block | None, place: tuple[Triple, Triple] | tuple[int, ...]) -> None:
        self.team = team
        self.block = block
        self.place = place
        self.time = 1
        self.epoch = 0
        self.number = NO_NUMBER
        self.clock = ZERO

    def follows(self, access: Access) -> bool:
        other = access.party
        if other is self:
            return True
        if not isinstance(other, Lane):
            return False
        if other.block is not None and other.block is self.block and access.epoch < self.epoch:
            return True
        return self.clock is not ZERO and is_known(access, self.clock)

    def publish(self) -> Clock:
        if self.number == NO_NUMBER:
            self.number = next(self.team.numbers)
        self.clock = self.clock.with_time(self.number, self.time)
        self.time += 1
        if self.block is not None and self.epoch:
            if self.block.number == NO_NUMBER:
                self.block.number = next(self.team.numbers)
            self.clock = self.clock.with_time(self.block.number, self.epoch)
        return self.clock

    def learn(self, clock: Clock) -> None:
        self.clock = join(self.clock, clock)


def is_known(access: Access, clock: Clock) -> bool:
    """Whether atomics have told the `clock` of a lane's access: by that lane, or by its block after a barrier."""
    lane = access.party
    if not isinstance(lane, Lane):
        return False
    if lane.number != NO_NUMBER and access.time <= clock.time_of(lane.number):
        return True
    block = lane.block
    return block is not None and block.number != NO_NUMBER and access.epoch < clock.time_of(block.number)


def pass_barrier(lanes: list[Lane]) -> None:
    clock = ZERO
    for lane in lanes:
        clock = join(clock, lane.clock)
    for lane in lanes:
        lane.clock = clock
        lane.epoch += 1
        lane.time += 1


def pass_partial_barrier(lanes: list[Lane]) -> None:
    """For lanes that are not their whole block, whose epoch therefore stays."""
    clock = ZERO
    for lane in lanes:
        clock = join(clock, lane.publish())
    for lane in lanes:
        lane.learn(clock)


@final
class Access:
    """All that `op` does to memory at one time of `party`. `rank` is the op's place in the text.

    `follower` is the last party found to come after it, which spares asking again for each element. That of a
    launch may have the same access `of_thread`, as the level below knows it.
    """

    __slots__ = ("actor", "epoch", "follower", "of_thread", "op", "party", "rank", "time", "verb")

    def __init__(self, party: Party, actor: Actor, op: Operation, verb: str, rank: int = 0) -> None:
        self.actor = actor
        self.op = op
        self.verb = verb
        self.rank = rank
        self.of_thread: Access | None = None
        self.party = self.follower = party
        self.time = party.time
        self.epoch = party.epoch

    def hand_to(self, party: Party) -> None:
        """From now on it counts as something that `party` has just done."""
        self.party = self.follower = party
        self.time = party.time
        self.epoch = party.epoch

    def described(self) -> reports.Access:
        described = reports.Access(self.actor, self.verb, self.op, is_in_flight=self.party is IN_FLIGHT)
        if isinstance(self.party, Lane):
            place: Any = self.party.place
            if self.party.block is None:
                described.iteration = self.party.team.op, place
            else:
                described.thread = place
        return described
