"""Follows transfers that go on beside whoever starts them: DMA with a tag, and a thread's groups of copies."""

from __future__ import annotations

from pyasyncopt.analysis.program import Effect
from pyasyncopt.analysis.token_graph import Event
from pyasyncopt.analysis.unfolding.accesses import position, touch_all
from pyasyncopt.analysis.unfolding.scalars import ALWAYS, Scalar, is_chosen
from pyasyncopt.analysis.unfolding.trace import Buffer, Hazard
from pyasyncopt.analysis.unfolding.walker import Walker
from pyasyncopt.hazards import reports
from pyasyncopt.interfaces.kernels import AwaitsCopies
from pyasyncopt.interfaces.memory import Access, accesses_of
from pyasyncopt.interfaces.order import EndsTransfer, StartsTransfer
from pyasyncopt.ir.operation import Operation


def _start(walker: Walker, op: Operation) -> Event:
    done = walker.trace.graph.add([walker.publish()])
    touch_all(walker, walker.here(op)._replace(event=done, is_in_flight=True), accesses_of(op) or ())
    walker.transfers.unseen.append(done)
    walker.trace.is_concurrent = True
    walker.bind(op.results)
    return done


def _tag(walker: Walker, access: Access) -> tuple[Buffer, Scalar | None]:
    """Its buffer, and which element of that if it is known."""
    view = walker.ranked(access.memref)
    element = position(walker, view, walker.numbers(access.at or ()))
    walker.wishes.size(element)
    return view.buffer, element if isinstance(element, int) else None


def start_transfer(walker: Walker, op: Operation, stated: StartsTransfer) -> None:
    (buffer, element), done = _tag(walker, stated.tag(op)), _start(walker, op)
    started = walker.transfers.tags.setdefault(buffer, {})
    started[element] = walker.trace.graph.add([started[element], done]) if element in started else done
    if walker.transfers.unmatched or not buffer.is_own:
        walker.trace.releases.add(done)
    walker.transfers.may_be_hidden |= not buffer.is_own


def end_transfer(walker: Walker, op: Operation, stated: EndsTransfer) -> None:
    tag = stated.tag(op)
    (buffer, element), transfers = _tag(walker, tag), walker.transfers
    started = transfers.tags.get(buffer, {})
    ends = list(started.values()) if element is None else [started[key] for key in (element, None) if key in started]
    walker.step(*ends)
    if not ends:
        transfers.unmatched.append((buffer, element, walker.here(op), tag.memref))
        walker.trace.acquires.add(walker.event)  # Another task may yet start one.
        if transfers.may_be_hidden or not buffer.is_own:
            walker.meet_outside(Effect.WAITS)


def find_endless_waits(walker: Walker) -> list[Hazard]:
    transfers, hazards = walker.transfers, []
    for buffer, element, place, tag in [] if transfers.may_be_hidden else transfers.unmatched:
        started = transfers.tags.get(buffer, {})
        if is_chosen(place.guard) and not (started if element is None else element in started or None in started):
            wait = reports.Wait(
                place.actor, place.op, f"a transfer with the tag {reports.name_of(tag)}", reports.NO_TRANSFER
            )
            hazards.append(Hazard(reports.deadlock([wait]), [place]))
    return hazards


def start_copy(walker: Walker, op: Operation) -> None:
    walker.transfers.open.append(_start(walker, op))


def commit_copies(walker: Walker, op: Operation) -> None:
    """Each group stands for those before it too. Where it is not sure that one is made, all are taken as done."""
    transfers = walker.transfers
    transfers.groups.append(walker.trace.graph.add(transfers.open + transfers.groups[-1:]))
    transfers.open = []
    if walker.guard != (ALWAYS if walker.thread is None else walker.thread.guard):
        if not is_chosen(walker.guard):
            walker.lose_sight(op, "it is not known how many groups there are, so all the copies so far count as done")
        walker.step(transfers.groups[-1])
        walker.lose_count()
    walker.bind(op.results)


def await_copies(walker: Walker, op: Operation, stated: AwaitsCopies) -> None:
    groups = walker.transfers.groups
    if 0 <= stated.pending(op) < len(groups):
        walker.step(groups[-1 - stated.pending(op)])
