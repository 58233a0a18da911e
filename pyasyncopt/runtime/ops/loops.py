"""Counted loops and their nests, for `scf` and `affine`. The iterations of a parallel loop run in order."""

from __future__ import annotations

from collections.abc import Callable
from typing import final

from pyasyncopt.ir.operation import Operation
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.code import Code, Fault, Registers

Bounds = tuple[int, int, int]  # the registers of the lower bound, the upper bound and the step


@final
class Loop:
    """Emits the start of a loop at once, and its back edge on `repeat`."""

    def __init__(self, assembler: Assembler, index: int, bounds: Bounds, body: Code, after: Code) -> None:
        self._assembler = assembler
        self._index = index
        self._bounds = bounds
        self._body = body
        self._after = after
        lower, upper, step = bounds

        def begin(r: Registers) -> None:
            r[index] = r[lower]
            if r[step] <= 0 and r[lower] < r[upper]:
                raise Fault(f"the step of this loop is {r[step]}, and has to be positive")

        assembler.step(begin)
        assembler.branch(lambda r: body if r[index] < r[upper] else after)

    def repeat(self) -> None:
        index, body, after = self._index, self._body, self._after
        _, upper, step = self._bounds

        def advance(r: Registers) -> Code:
            r[index] = following = r[index] + r[step]
            return body if following < r[upper] else after

        self._assembler.branch(advance)


def loop_nest(
    assembler: Assembler,
    op: Operation,
    indices: list[int],
    bounds: list[Bounds],
    end_iteration: Callable[[Operation], None],
) -> None:
    """Runs the body of `op` for each point, and goes on after it. `end_iteration` emits what its terminator does."""
    done = after = assembler.new_code()
    loops: list[Loop] = []

    def leave(terminator: Operation) -> None:
        end_iteration(terminator)
        loops[-1].repeat() if loops else assembler.jump(done)

    body = assembler.enter(op.regions[0], leave)
    if not indices:
        assembler.jump(body)
    for depth, index in enumerate(indices):
        inner = body if depth == len(indices) - 1 else assembler.new_code()
        loops.append(Loop(assembler, index, bounds[depth], inner, after))
        if inner is not body:
            after = assembler.code = assembler.new_code()
            loops[-1].repeat()
            assembler.code = inner
    assembler.code = done


def carrying_loop(assembler: Assembler, op: Operation, index: int, bounds: Bounds, inits: list[int]) -> None:
    """A `for` loop, whose body's other arguments carry values from one iteration to the next."""
    carried = assembler.registers(op.body.arguments[1:])
    assembler.move(inits, carried)
    loop_nest(assembler, op, [index], [bounds], lambda end: assembler.move(assembler.registers(end.operands), carried))
    assembler.move(carried, assembler.registers(op.results))
