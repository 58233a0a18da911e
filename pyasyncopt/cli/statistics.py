"""`-mlir-pass-statistics`: what each pass counted."""

from __future__ import annotations

from collections import Counter
from typing import final

from pyasyncopt.cli.timing import report_heading
from pyasyncopt.passes.context import Statistics
from pyasyncopt.passes.manager import Observer
from pyasyncopt.passes.pipeline import Pass, Pipeline


@final
class PassStatistics(Observer):
    """A step has one count of each kind, however many chunks and ops it runs on."""

    def __init__(self) -> None:
        self._counts: dict[Pass, Counter[tuple[str, str]]] = {}

    def counted(self, step: Pass, statistics: Statistics) -> None:
        self._counts.setdefault(step, Counter()).update(statistics)

    def report(self, pipelines: list[Pipeline], as_list: bool) -> str:
        lines = report_heading("Pass statistics report")
        if as_list:
            totals: dict[str, Counter[tuple[str, str]]] = {}
            for step, counts in self._counts.items():
                totals.setdefault(step.definition.title, Counter()).update(counts)
            for title in sorted(totals):
                lines += [f"  {title}", *_rows(totals[title], "    ")]
        else:
            for pipeline in pipelines:
                lines += self._nested(pipeline, "")
        return "\n".join(lines) + "\n\n"

    def _nested(self, pipeline: Pipeline, indent: str) -> list[str]:
        lines: list[str] = []
        for step in pipeline.steps:
            if isinstance(step, Pipeline):
                lines += [f"{indent}'{step.anchor}' Pipeline", *self._nested(step, indent + "  ")]
            else:
                lines += [indent + step.definition.title, *_rows(self._counts.get(step, {}), indent + "  ")]
        return lines


def _rows(counts: Statistics, indent: str) -> list[str]:
    digits = max([len(str(count)) for count in counts.values()], default=0)
    letters = max([len(name) for name, _ in counts], default=0)
    return [f"{indent}(S) {counts[key]:{digits}} {key[0]:{letters}} - {key[1]}" for key in sorted(counts)]
