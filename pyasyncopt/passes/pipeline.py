"""Pipelines: passes with their options, nested by the op that they run on."""

from __future__ import annotations

from typing import final

from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.traits import ISOLATED
from pyasyncopt.passes.options import LIST
from pyasyncopt.passes.table import ANY, PassDef


@final
class Pass:
    """One use of a pass. `settings` are pairs of an option's name and its text; a bad one raises `ValueError`."""

    def __init__(self, definition: PassDef, settings: list[tuple[str, str]]) -> None:
        self.definition = definition
        self.options = {name: option.default for name, option in definition.options.items()}
        for name, text in settings:
            option = definition.options.get(name)
            if option is None:
                raise ValueError(f"<Pass-Options-Parser>: no such option {name}\n")
            earlier = self.options[name] if option.kind == LIST else ""
            self.options[name] = f"{earlier},{text}" if earlier else option.read(text)

    def spell(self, indent: str) -> str:
        settings = " ".join([self._spell_option(name, text) for name, text in self.options.items()])
        return indent + self.definition.name + (f"{{{settings}}}" if self.options else "")

    def _spell_option(self, name: str, text: str) -> str:
        if self.definition.options[name].kind == LIST:
            return f"{name}={{{text}}}" if text else ""
        return f"{name}={{{text}}}" if any(special in text for special in " {'\"") else f"{name}={text}"


@final
class Pipeline:
    """Runs on ops named `anchor`. A pipeline among the `steps` runs on their direct children."""

    def __init__(self, anchor: str, steps: list[Pass | Pipeline]) -> None:
        self.anchor = anchor
        self.steps = steps

    def spell(self, indent: str) -> str:
        steps = ",\n".join([step.spell(indent + "  ") for step in self.steps])
        return f"{indent}{self.anchor}(\n{steps}\n{indent})"

    def applies_to(self, op: Operation) -> bool:
        """`any` takes each op that all of the passes can run on."""
        if self.anchor != ANY:
            return op.name == self.anchor
        anchors = [step.definition.anchor for step in self.steps if isinstance(step, Pass)]
        return op.has(ISOLATED) and all(anchor in (ANY, op.name) for anchor in anchors)

    def fused(self) -> Pipeline:
        """With neighbours of one anchor made one, so that each op goes through all of their passes in a row."""
        steps: list[Pass | Pipeline] = []
        for step in self.steps:
            last = steps[-1] if steps else None
            if isinstance(step, Pipeline) and isinstance(last, Pipeline) and ANY != step.anchor == last.anchor:
                steps[-1] = Pipeline(step.anchor, last.steps + step.steps)
            else:
                steps.append(step)
        return Pipeline(self.anchor, [step.fused() if isinstance(step, Pipeline) else step for step in steps])


def nested_as_needed(anchor: str, passes: list[Pass]) -> Pipeline:
    """The pipeline that pass flags stand for."""
    pipeline = Pipeline(anchor, [])
    for step in passes:
        wanted = step.definition.anchor
        pipeline.steps.append(step if wanted in (ANY, anchor) else Pipeline(wanted, [step]))
    return pipeline
