"""`-mlir-timing`: where the time went."""

from __future__ import annotations

from time import perf_counter
from typing import Final, final

from pyasyncopt.ir.operation import Operation
from pyasyncopt.passes.manager import Observer
from pyasyncopt.passes.pipeline import Pass, Pipeline

_RULE: Final = f"==={'-' * 73}==="


@final
class _Row:
    def __init__(self, name: str) -> None:
        self.name = name
        self.seconds = 0.0
        self.started = perf_counter()
        self.inner: dict[object, _Row] = {}


@final
class Timing(Observer):
    """A stage or step has one row, however many chunks and ops it runs on."""

    def __init__(self) -> None:
        self._open = [_Row("Total")]

    def start(self, key: object, name: str) -> None:
        row = self._open[-1].inner.setdefault(key, _Row(name))
        row.started = perf_counter()
        self._open.append(row)

    def stop(self) -> None:
        row = self._open.pop()
        row.seconds += perf_counter() - row.started

    def before(self, step: Pass | Pipeline, op: Operation) -> None:
        self.start(step, step.definition.title if isinstance(step, Pass) else f"'{step.anchor}' Pipeline")

    def after(self, step: Pass | Pipeline, op: Operation, failed: bool) -> None:
        self.stop()

    def report(self) -> str:
        root = self._open[0]
        total = perf_counter() - root.started
        rest = total - sum(row.seconds for row in root.inner.values())
        lines = report_heading("Execution time report")
        lines += [f"  Total Execution Time: {total:.4f} seconds", "", "  ----Wall Time----  ----Name----"]
        for name, seconds in [*_flattened(root, ""), ("Rest", rest), ("Total", total)]:
            lines.append(f"  {seconds:8.4f} ({100 * seconds / total:5.1f}%)  {name}")
        return "\n".join(lines) + "\n"


def report_heading(title: str) -> list[str]:
    return [_RULE, f"{'':25}... {title} ...", _RULE]


def _flattened(parent: _Row, indent: str) -> list[tuple[str, float]]:
    rows: list[tuple[str, float]] = []
    for row in parent.inner.values():
        rows += [(indent + row.name, row.seconds), *_flattened(row, indent + "  ")]
    return rows
