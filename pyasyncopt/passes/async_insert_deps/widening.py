"""Gives loops, conditionals and branches more operands and results, each op once however many there are."""

from __future__ import annotations

from collections import defaultdict
from typing import final

from pyasyncopt.interfaces.control import CountedLoop
from pyasyncopt.ir.branches import set_successor_operands, successor_operands
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Value, types_of


@final
class Widening:
    """A new result is a stand-in until `finish`."""

    def __init__(self) -> None:
        self._operands: dict[tuple[Operation, int], list[Value]] = defaultdict(list)
        self._results: dict[Operation, list[Value]] = defaultdict(list)
        self._handed_on: dict[tuple[Operation, Value], tuple[Value, Value]] = {}

    def give(self, op: Operation, value: Value, successor: int = 0) -> None:
        """Adds to what a loop starts with, or a terminator hands on."""
        self._operands[op, successor].append(value)

    def add_result(self, op: Operation, type: Type) -> Value:
        self._results[op].append(Value(type, None, 0))
        return self._results[op][-1]

    def add_carried(self, loop: Operation, type: Type) -> Value:
        argument = loop.body.add_argument(type, loop.location)
        if loop.definition.interface(CountedLoop) is not None:
            self._handed_on[loop, argument] = argument, self.add_result(loop, type)
        return argument

    def hand_on(self, loop: Operation, value: Value) -> tuple[Value, Value]:
        """What a `value` from the start of an iteration is in the loop's last region, and after the loop."""
        if (loop, value) not in self._handed_on:
            self.give(loop.body.terminator, value)
            argument = loop.regions[1].entry.add_argument(value.type, loop.location)
            self._handed_on[loop, value] = argument, self.add_result(loop, value.type)
        return self._handed_on[loop, value]

    def missing_terminator(self, conditional: Operation) -> Operation:
        """That of the last region, which is left out while the op has no results."""
        region = conditional.regions[-1]
        if region.is_empty:
            Builder.at_end(region.add_block(), conditional.location).create(conditional.body.terminator.definition, [])
        return region.entry.terminator

    def finish(self) -> None:
        for (op, successor), values in self._operands.items():
            loop = op.definition.interface(CountedLoop)
            if op.successors:
                set_successor_operands(op, successor, successor_operands(op, successor) + values)
            elif loop is not None:
                op.set_group(loop.inits, op.group(loop.inits) + values)
            else:
                op.set_operands(op.operands + values)
        for op, stand_ins in self._results.items():
            types = op.result_types + types_of(stand_ins)
            new = Operation(op.definition, op.location, op.operands.copy(), types, op.attributes, op.regions)
            op.block.insert(new, op)
            for stand_in, result in zip(stand_ins, new.results[len(op.results) :], strict=True):
                stand_in.replace_uses(result)
            op.regions = []
            op.replace_with(new.results)
