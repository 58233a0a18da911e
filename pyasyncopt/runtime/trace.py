"""A timeline of tasks and GPU work, in Chrome's trace event format.

Time is simulated. A step takes a microsecond and each strand has a processor of its own, so the timeline shows what
the dependencies allow to overlap, whichever schedule ran.
"""

from __future__ import annotations

import heapq
import json
from os import PathLike, fspath
from typing import Any, Final, final

from pyasyncopt.files import write_file
from pyasyncopt.hazards.reports import DEVICE, HOST, TASK, on_line
from pyasyncopt.ir.diagnostics import error_at
from pyasyncopt.ir.operation import Operation
from pyasyncopt.runtime.strands import Strand

_PROCESSES: Final = {HOST: (1, "Host"), TASK: (2, "Tasks"), DEVICE: (3, "GPU")}

Event = dict[str, Any]


@final
class Trace:
    def __init__(self) -> None:
        self._spans: dict[Strand, list[list[int]]] = {}
        self._links: list[tuple[Strand, int, Strand, int]] = []  # from a time, to the number of a span
        self._resumed: set[Strand] = set()

    def ran(self, strand: Strand, began: int) -> None:
        """`strand` has run from `began` until now."""
        spans = self._spans.setdefault(strand, [])
        if spans and spans[-1][1] >= began and strand not in self._resumed:
            spans[-1][1] = strand.elapsed
        else:  # Perfetto would reverse an arrow into a slice that began before its source.
            spans.append([began, strand.elapsed])
            self._resumed.discard(strand)

    def link(self, source: Strand, time: int, target: Strand) -> None:
        """What `target` does next comes after what `source` did until `time`."""
        if source is not target:
            self._resumed.add(target)
            self._links.append((source, time, target, len(self._spans.get(target, ()))))

    def save(self, path: str | PathLike[str], entry: Operation) -> None:
        try:
            write_file(path, json.dumps({"traceEvents": self._events()}).encode())
        except OSError as error:
            raise error_at(entry.location, f"cannot write the trace to '{fspath(path)}': {error.strerror}") from None

    def _events(self) -> list[Event]:
        tracks = self._tracks()
        events = [
            {"ph": "M", "name": "process_name", "pid": number, "tid": 0, "args": {"name": name}}
            for number, name in _PROCESSES.values()
        ]
        for strand, spans in self._spans.items():
            actor = strand.actor
            details = {"name": str(actor), "cat": actor.kind, "args": {"op": actor.op.name + on_line(actor.op)}}
            events += [
                {"ph": "X", "ts": start, "dur": end - start, **details, **tracks[strand]} for start, end in spans
            ]
        for number, (source, left, target, span) in enumerate(self._links):
            if source in tracks and span < len(self._spans.get(target, ())):
                arrow = {"name": "before", "cat": "order", "id": number}
                # Half a step back, so that the arrow starts inside the span that ends at `left`.
                events.append({"ph": "s", "ts": left - 0.5, **arrow, **tracks[source]})
                events.append({"ph": "f", "bp": "e", "ts": self._spans[target][span][0], **arrow, **tracks[target]})
        return events

    def _tracks(self) -> dict[Strand, Event]:
        """Puts each strand on the track that has been free for longest, so that there are as few as can be."""
        tracks: dict[Strand, Event] = {}
        ends: dict[str, list[tuple[int, int]]] = {kind: [] for kind in _PROCESSES}
        for strand, spans in sorted(self._spans.items(), key=lambda item: item[1][0]):
            taken = ends[strand.actor.kind]
            track = heapq.heappop(taken)[1] if taken and taken[0][0] <= spans[0][0] else len(taken) + 1
            heapq.heappush(taken, (spans[-1][1], track))
            tracks[strand] = {"pid": _PROCESSES[strand.actor.kind][0], "tid": track}
        return tracks
