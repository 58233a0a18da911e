"""`-async-parallel-for`: splits each `scf.parallel` into blocks of iterations that run as async tasks.

The iterations are numbered in row-major order, and a block is a run of those numbers. A *compute* function runs one
block; the loop is replaced with code that picks a block size, starts a task for each block but the first, runs that
one itself, and awaits the rest. Loops with reductions, and those on a GPU, are left as they are.
"""

from __future__ import annotations

from typing import Final, final

from pyasyncopt.dialects import arith, async_, builtin, scf
from pyasyncopt.interfaces.kernels import Launch
from pyasyncopt.ir.attributes import FloatAttr
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.traits import SYMBOL_TABLE
from pyasyncopt.ir.types import F32, I32, INDEX
from pyasyncopt.passes.async_parallel_for.compute import compute_function
from pyasyncopt.passes.async_parallel_for.dispatch import dispatch_by_halving, dispatch_in_a_loop
from pyasyncopt.passes.async_parallel_for.loop import Loop, Namer, binary, branches_of
from pyasyncopt.passes.context import PassContext
from pyasyncopt.rewrite.greedy import GreedyConfig, rewrite_greedily
from pyasyncopt.rewrite.rewriter import Rewriter

# Blocks for each worker: a few workers get many, to even out their load, and many workers few, to spare the scheduler.
_MOST_BLOCKS_PER_WORKER: Final = 8.0
_BLOCKS_PER_WORKER_ABOVE: Final = {4: 4.0, 8: 2.0, 16: 1.0, 32: 0.8, 64: 0.6}


def run(module: Operation, context: PassContext) -> None:
    splitter = _Splitter(context)
    # The driver also folds the new index arithmetic, in the order that mlir-opt's output shows.
    config = GreedyConfig(top_down=False, region_simplify="aggressive", patterns={scf.PARALLEL: [splitter.split]})
    rewrite_greedily(module, config)


def _host_module(op: Operation) -> Operation | None:
    outer = op.parent_op
    while outer is not None and not outer.has(SYMBOL_TABLE) and outer.definition.interface(Launch) is None:
        outer = outer.parent_op
    return outer if outer is not None and outer.definition is builtin.MODULE else None


@final
class _Splitter:
    def __init__(self, context: PassContext) -> None:
        self.workers = context.integer("num-workers")
        self.min_task_size = context.integer("min-task-size")
        self.dispatch = dispatch_by_halving if context.flag("async-dispatch") else dispatch_in_a_loop
        self.namer = Namer()

    def split(self, op: Operation, rewriter: Rewriter) -> bool:
        module = _host_module(op)
        if op.results or module is None:
            return False
        min_task_size = arith.constant_index(rewriter, self.min_task_size)
        loop = Loop(op, module, self.namer, rewriter)
        total = loop.trip_counts[0]
        for count in loop.trip_counts[1:]:
            total = binary(rewriter, arith.MULI, total, count)
        zero = arith.constant_index(rewriter, 0)
        _, builder = branches_of(rewriter, arith.compare(rewriter, "eq", total, zero))
        self._run_blocks(_unless_reversed(builder, loop, zero), loop, total, min_task_size)
        rewriter.erase(op)
        return True

    def _run_blocks(self, builder: Builder, loop: Loop, total: Value, min_task_size: Value) -> None:
        even_size = binary(builder, arith.CEILDIVSI, total, self._most_blocks(builder))
        size = binary(builder, arith.MINSI, total, binary(builder, arith.MAXSI, even_size, min_task_size))
        count = binary(builder, arith.CEILDIVSI, total, size)
        small_loops, iterations = loop.small_inner_loops()
        if small_loops:
            # Blocks that hold whole inner loops give those constant bounds, which lets LLVM unroll them.
            is_worthwhile = arith.compare(builder, "sge", size, arith.constant_index(builder, iterations))
            aligned, builder = branches_of(builder, is_worthwhile)
            compute = compute_function(loop, small_loops)
            unit = arith.constant_index(aligned, iterations)
            aligned_size = binary(aligned, arith.MULI, binary(aligned, arith.CEILDIVSI, size, unit), unit)
            # Larger blocks may be fewer. mlir-opt keeps the count, and the spare blocks repeat iterations.
            aligned_count = count if iterations == 1 else binary(aligned, arith.CEILDIVSI, total, aligned_size)
            if self.workers >= 0 and all(trips.constant is not None for trips in loop.trip_counts):
                # This folds, and leaves mlir-opt's count in a branch that never runs.
                aligned_count = aligned.create(arith.SELECT, [is_worthwhile, aligned_count, count], [INDEX]).result
            self.dispatch(aligned, loop, compute, aligned_size, aligned_count)
        self.dispatch(builder, loop, compute_function(loop, 0), size, count)

    def _most_blocks(self, builder: Builder) -> Value:
        if self.workers >= 0:
            workers = arith.constant_index(builder, self.workers)
        else:
            workers = builder.create(async_.RUNTIME_NUM_WORKER_THREADS, []).result
        factor = arith.constant(builder, FloatAttr.get(F32, _MOST_BLOCKS_PER_WORKER))
        for threshold, fewer in _BLOCKS_PER_WORKER_ABOVE.items():
            is_above = arith.compare(builder, "sgt", workers, arith.constant_index(builder, threshold))
            choices = [is_above, arith.constant(builder, FloatAttr.get(F32, fewer)), factor]
            factor = builder.create(arith.SELECT, choices, [F32]).result
        scaled = builder.create(arith.INDEX_CAST, [workers], [I32]).result
        scaled = binary(builder, arith.MULF, factor, builder.create(arith.SITOFP, [scaled], [F32]).result)
        scaled = builder.create(arith.FPTOSI, [scaled], [I32]).result
        scaled = builder.create(arith.INDEX_CAST, [scaled], [INDEX]).result
        return binary(builder, arith.MAXSI, arith.constant_index(builder, 1), scaled)


def _unless_reversed(builder: Builder, loop: Loop, zero: Value) -> Builder:
    """Guards against a lower bound above its upper bound. The trip count is then negative, not zero."""
    runs: Value | None = None
    for count in loop.possibly_negative_trip_counts():
        is_positive = arith.compare(builder, "sgt", count, zero)
        runs = is_positive if runs is None else binary(builder, arith.ANDI, runs, is_positive)
    return builder if runs is None else Builder.ahead_of(scf.if_then(builder, runs).body.terminator)
