"""`gpu.warp_execute_on_lane_0`."""

from __future__ import annotations

import numpy as np

from pyasyncopt.dialects import gpu
from pyasyncopt.dialects.gpu.execution.collectives import give
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import VectorType
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.meetings import Meeting
from pyasyncopt.runtime.parties import pass_barrier
from pyasyncopt.runtime.registry import prepares
from pyasyncopt.runtime.strands import Thread
from pyasyncopt.runtime.values import fixed_shape, zero_of


def _tiling(whole: Value, share: Value) -> list[tuple[slice, ...]] | None:
    """Each lane's part of a vector that is spread over the warp, in row-major order. None if all have the whole."""
    if whole.type is share.type:
        return None
    assert isinstance(whole.type, VectorType) and isinstance(share.type, VectorType)
    sizes = fixed_shape(share.type)
    counts = [total // size for total, size in zip(fixed_shape(whole.type), sizes, strict=True)]
    return [
        tuple([slice(at * size, (at + 1) * size) for at, size in zip(corner, sizes, strict=True)])
        for corner in np.ndindex(*counts)
    ]


@prepares(gpu.WARP_EXECUTE_ON_LANE_0)
def _warp_execute(assembler: Assembler, op: Operation) -> None:
    """As it is lowered: values go to and from lane 0 through workgroup memory, with a barrier each way."""
    lane, size, yielded = assembler.register(op.value("laneid")), op.integer("warp_size"), op.body.terminator.operands

    def warps(threads: list[Thread]) -> list[list[Thread]]:
        pass_barrier([thread.lane for thread in threads])
        return [threads[start : start + size] for start in range(0, len(threads), size)]

    inward = [(assembler.register(whole), assembler.register(share), _tiling(whole, share), whole.type)
              for whole, share in zip(op.body.arguments, op.group("args"), strict=True)]  # fmt: skip
    outward = [(assembler.register(whole), assembler.register(share), _tiling(whole, share))
               for whole, share in zip(yielded, op.results, strict=True)]  # fmt: skip

    def gather(threads: list[Thread]) -> None:
        for warp in warps(threads):
            for whole, share, tiles, type in inward:
                joined = warp[0].registers[share] if tiles is None else zero_of(type)
                if tiles is not None:
                    for thread in warp:
                        joined[tiles[thread.registers[lane] % size]] = thread.registers[share]
                give(warp, whole, joined)

    def scatter(threads: list[Thread]) -> None:
        for warp in warps(threads):
            first = next((thread for thread in warp if thread.registers[lane] == 0), None)
            for whole, share, tiles in outward:
                value = zero_of(assembler.types[whole]) if first is None else first.registers[whole]
                for thread in warp:
                    thread.registers[share] = value if tiles is None else value[tiles[thread.registers[lane] % size]]

    if inward:
        assembler.action(Meeting(op, gather, is_uniform=False).attend)
    after = assembler.new_code()
    assembler.choose(lane, after, assembler.enter(op.regions[0], lambda terminator: assembler.jump(after)))
    assembler.code = after
    if outward:
        assembler.action(Meeting(op, scatter, is_uniform=False).attend)
