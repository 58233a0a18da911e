"""The loads, stores, atomics and allocations of lanes."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from math import prod
from typing import TYPE_CHECKING, Any, Final, final

import numpy as np

from pyasyncopt.hazards.reports import DEVICE, READS, WRITES
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import element_type
from pyasyncopt.runtime.code import Fault
from pyasyncopt.runtime.elementwise import Elementwise
from pyasyncopt.runtime.history import Cells
from pyasyncopt.runtime.lanes import Work
from pyasyncopt.runtime.lanes.addresses import Addresses, Places
from pyasyncopt.runtime.lanes.aliases import Aliases, is_plain
from pyasyncopt.runtime.lanes.atomics import Atomics
from pyasyncopt.runtime.lanes.claims import Claims, Habits, Store
from pyasyncopt.runtime.lanes.copies import Copies, Copy
from pyasyncopt.runtime.lanes.ledger import Ledger
from pyasyncopt.runtime.lanes.past import Past
from pyasyncopt.runtime.lanes.plans import Plan
from pyasyncopt.runtime.lanes.views import Conflict, LaneView, TooWide, Unfit, uniform
from pyasyncopt.runtime.layouts import arrangement
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.memory import CONSTANT, SCOPED, WORKGROUP, Buffer, Sizes, row_major_strides
from pyasyncopt.runtime.options import MEMORY_SPACE, UNINITIALIZED
from pyasyncopt.runtime.races import finding_key
from pyasyncopt.runtime.sites import Site
from pyasyncopt.runtime.values import (
    OBJECT,
    Array,
    element_shape,
    new_array,
    to_array,
)

if TYPE_CHECKING:
    from pyasyncopt.runtime.lanes.batches import Batch
    from pyasyncopt.runtime.lanes.groups import Group

_MOST_OWN_ELEMENTS: Final = 1 << 24  # that the lanes of a batch allocate
_MOST_PRINTS: Final = 1 << 18
_MEETINGS_IN_A_ROUND: Final = 1 << 24


@final
class Memory:
    """Lanes of different units must never share a cell that one writes. In a block, barriers allow that.

    Races with other strands are looked for at the end or, once one `is_suspected`, at each access.
    """

    _batch: Batch

    def __init__(self, machine: Machine, work: Work, plan: Plan, is_suspected: bool, past: Past | None) -> None:
        self.ledger = Ledger()
        self.writes = 0
        self.has_updates = False
        self.printed: list[str] = []
        self._print_count = 0
        self.shared: dict[object, LaneView] = {}
        self.warnings: set[Hashable] = set()  # of equal stores, which the plain path has to word
        self._machine = machine
        self._is_nest = work.is_nest
        self._plan = plan
        self._is_suspected = is_suspected
        self._past = past
        self._has_blocks = work.launch is not None and plan.may_meet
        self._is_watched = machine.is_concurrent or bool(machine.current.lanes)
        lanes = work.units * (1 if work.launch is None else work.launch.threads)
        self._mark_type = np.int32 if lanes < 2**31 - 2 else np.int64
        self._across: dict[Buffer, Claims] = {}
        self._within: dict[Buffer, Claims] = {}
        self._aliases = Aliases()
        self._storers: dict[Operation, int] = {}
        self._top_floor = 1

    def begin_batch(self, batch: Batch) -> None:
        self._batch, self._allocated = batch, 0
        self.ledger.begin_batch()
        self._own: set[Buffer] = set()
        self._freed: set[Buffer] = set()
        self._cell_sizes: dict[Buffer, int] = {}
        self._prints: list[tuple[list[str], list[Array]]] = []
        self._addresses = Addresses()
        self._atomics = Atomics(self.ledger)
        self.copies = Copies()
        self._rounds = np.zeros(batch.size, np.int64)  # for each lane, its meetings so far
        units = batch.blocks + batch.first if self._has_blocks else np.arange(batch.size) + batch.first * batch.unit
        self._marks = (units + 2).astype(self._mark_type)
        self._raise_all_floors()

    def end_batch(self) -> None:
        self._atomics.flush()
        if self._prints:
            texts = [text for texts, _ in self._prints for text in texts]
            order = np.lexsort([np.concatenate(key) for key in zip(*[place for _, place in self._prints], strict=True)])
            self.printed.append("".join([texts[at] for at in order.tolist()]))
        self.shared.clear()
        for buffer in self._own:
            self._within.pop(buffer, None)

    def _raise_all_floors(self) -> None:
        self._floors: Any = self._top_floor + self._batch.size + 1
        self._top_floor = self._floors
        for claims in self._within.values():
            claims.begin_epoch()

    def count_meeting(self, group: Group, is_in_subgroup: bool) -> None:
        """The plain path runs a block's threads in rounds, from one meeting to the next."""
        lanes = slice(None) if group.is_whole else group.lanes
        rounds = self._rounds[lanes]
        self._rounds[lanes] = (rounds if is_in_subgroup else rounds | (_MEETINGS_IN_A_ROUND - 1)) + 1

    def pass_barrier(self, group: Group) -> None:
        if group.is_whole:
            self._atomics.flush(self._own)
            return self._raise_all_floors()
        self._top_floor += self._batch.size + 1
        self._floors = np.broadcast_to(self._floors, self._batch.size).copy()
        self._floors[group.lanes] = self._top_floor
        return None

    def allocate(
        self, origin: Value | str, type: Type, operands: Sequence[Any], parts: Array, count: int, is_shared: bool
    ) -> LaneView:
        """One buffer of `count` parts, and for each lane its part."""
        operands = list(map(uniform, operands))
        (offset, sizes, strides, shape), element = arrangement(type, operands), element_type(type)
        extent = prod(shape)
        self._allocated += count * extent * prod(element_shape(element))
        if self._allocated > _MOST_OWN_ELEMENTS:
            raise TooWide
        if not extent or offset < 0 or min(strides, default=0) < 0:
            raise Unfit
        buffer = Buffer(
            origin, WORKGROUP if is_shared else SCOPED, shape, element, new_array(element, [count * extent])
        )
        buffer.owner = None if is_shared else ()
        if UNINITIALIZED in self._machine.checks:
            buffer.written = np.zeros(count * extent, bool)
        self._own.add(buffer)
        return LaneView(buffer, parts * extent, extent, offset, sizes, strides)

    def free(self, view: Any, lanes: int) -> None:
        buffer = view.buffer
        if buffer not in self._own or buffer.root is not buffer or view.extent * lanes != len(buffer.data):
            raise Unfit
        self._atomics.flush([buffer])
        self._own.remove(buffer)
        self._freed.add(buffer)
        self._allocated -= buffer.data.size
        buffer.data = np.broadcast_to(buffer.data[:1].copy(), buffer.data.shape)  # which takes no memory

    def retyped(self, view: LaneView, element: Type, sizes: Sizes, byte_shift: int) -> LaneView:
        """Other elements over the bytes of a buffer of the batch. They are claimed in that, as if its cells."""
        root = view.buffer
        if root not in self._own or root.root is not root or root.written is not None:
            raise Unfit
        overlay = root.overlaid(element, 0)
        size, start = overlay.cell_size, view.offset + byte_shift
        if not is_plain(overlay):
            raise Unfit
        if start < 0 or start % size or view.extent % size or not 0 < prod(sizes) * size <= view.extent - start:
            raise Unfit
        overlay.owner = root.owner
        self._own.add(overlay)
        return LaneView(
            overlay, (view.base + start) // size, (view.extent - start) // size, 0, sizes, row_major_strides(sizes)
        )

    def _access(
        self, group: Group, site: Site, view: Any, indices: Sequence[Any], stored: Array | None = None
    ) -> Places:
        """Checks an access, before it is made."""
        buffer, verb, places = view.buffer, site.verb, self._addresses.locate(site, view, indices, len(group.lanes))
        root, is_own = buffer.root, buffer in self._own
        if buffer.data.dtype == OBJECT or root in self._freed:
            raise Unfit
        if is_own and self._cell_sizes.setdefault(root, buffer.cell_size) != buffer.cell_size:
            raise Unfit
        if root.freed is not None or (buffer.kind == CONSTANT and verb != READS) or not self._may_reach(root):
            raise Fault
        self._atomics.precede(buffer, verb)
        self.copies.precede(buffer, verb, places)
        if not is_own:
            self._aliases.note(buffer, verb, places)
            self._claim(self._across, buffer, site, stored, lambda: (places.cells, group.of(self._marks), 1))
            if self._is_watched:
                self.ledger.note(site, buffer, places.cells)
            if self._is_suspected:
                self._look_closely(group, site, root, places.array if root is buffer else buffer.in_root(places.array))
        if buffer.kind == WORKGROUP if is_own else self._has_blocks:
            floors = group.of(self._floors)
            self._claim(self._within, buffer, site, stored, lambda: (places.cells, group.lanes + (floors + 1), floors))
        if buffer.written is not None:
            if verb != WRITES and not buffer.written[places.cells].all():
                raise Fault
            if verb == WRITES:
                self._write(buffer, buffer.written, places.cells, True)
        return places

    def _look_closely(self, group: Group, site: Site, root: Buffer, cells: Array) -> None:
        if self._is_watched and site.watch.has_rival(root, cells):
            raise Conflict
        if self._past is not None:
            lanes = group.lanes + self._batch.first * self._batch.unit
            self._past.note(site, root, cells, lanes, group.of(self._rounds) // _MEETINGS_IN_A_ROUND)

    def _may_reach(self, buffer: Buffer) -> bool:
        if MEMORY_SPACE not in self._machine.checks:
            return True
        return buffer.is_on_device if self._machine.current.actor.kind == DEVICE else buffer.is_on_host

    def _claim(self, level: dict[Buffer, Claims], buffer: Buffer, site: Site, stored: Array | None, find: Any) -> None:
        claimed = buffer.root if buffer in self._own else buffer
        if claimed not in level:
            habits = self._plan.habits.setdefault((buffer.origin, level is self._within), Habits())
            level[claimed] = Claims(len(buffer.data), habits)
        store = None
        if stored is not None and not self._is_nest:
            store = Store(self._storers.setdefault(site.op, len(self._storers) + 1), buffer.data, stored)
        if level[claimed].claim(site.verb, find, store):
            self.warnings.add(finding_key(buffer, site.op, site.op, is_harmless=True))

    def _write(self, buffer: Buffer, array: Array, cells: Cells, values: Any) -> None:
        if buffer not in self._own:
            self.ledger.save(buffer, cells, array)
        array[cells] = values

    def load(self, group: Group, site: Site, view: Any, indices: Sequence[Any]) -> Any:
        return self._access(group, site, view, indices).read(view.buffer)

    def store(self, group: Group, site: Site, value: Any, view: Any, indices: Sequence[Any]) -> None:
        buffer, values = view.buffer, to_array(view.buffer.element, value)
        cells = self._access(group, site, view, indices, values).cells
        self.writes += 1
        self._write(buffer, buffer.data, cells, values)

    def start_copy(
        self, group: Group, site: Site, values: Array, view: Any, indices: Sequence[Any], source: Buffer
    ) -> None:
        """A store of what has been read from `source`, which stays in flight."""
        target = view.buffer
        if target not in self._own or target.kind != WORKGROUP or source in self._own:
            raise Unfit
        places = self._access(group, site, view, indices)
        self.writes += 1
        target.data[places.cells] = values
        self.copies.start(Copy(source, target, places.array, lambda: self._access(group, site, view, indices)))

    def update(
        self,
        group: Group,
        site: Site,
        kind: object,
        combine: Elementwise,
        values: Array,
        view: Any,
        indices: Sequence[Any],
    ) -> Any:
        if self._machine.random is not None or view.buffer.root is not view.buffer:
            raise Unfit
        if self._is_nest and self._is_watched:  # What an update releases depends on its place among the others.
            raise Unfit
        if view.buffer not in self._own:
            self.has_updates = True
            if self._batch.launch is not None and self._batch.launch.needs_exact_releases:
                raise Unfit
        cells = self._access(group, site, view, indices).array
        self.writes += 1
        is_used = site.op.is_used
        return self._atomics.update(view.buffer, kind, combine, cells, values, lambda: self._place(group), is_used)

    def print(self, group: Group, texts: list[str]) -> None:
        """They are held back, to be put in order, and until it is sure that they will not be undone."""
        self._print_count += len(texts)
        if self._machine.random is not None or self._print_count > _MOST_PRINTS:
            raise Unfit
        self._prints.append((texts, self._place(group)))

    def _place(self, group: Group) -> list[Array]:
        """The keys that sort lanes in the plain path's order, the most significant last. A random schedule has none."""
        return [group.lanes, group.of(self._rounds).copy(), group.of(self._batch.blocks)]
