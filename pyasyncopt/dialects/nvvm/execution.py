"""`nvvm`'s registers, barriers and exchanges within a warp. Those registers that `gpu` also has run by their meaning.

Lanes that a mask names but that do not come are left out, and not waited for.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import TYPE_CHECKING, Any, Final

import numpy as np

from pyasyncopt.dialects import gpu, nvvm
from pyasyncopt.dialects.gpu.execution.collectives import SHUFFLES, barrier, give, lane_of, whole_subgroup
from pyasyncopt.dialects.gpu.execution.kernel import OWN_PLACES
from pyasyncopt.interfaces.kernels import SUBGROUP_SIZE, Coordinate
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.types import I32
from pyasyncopt.runtime.arithmetic import combiner
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.code import Fault
from pyasyncopt.runtime.meetings import Meeting
from pyasyncopt.runtime.parties import pass_barrier, pass_partial_barrier
from pyasyncopt.runtime.registry import does_nothing, prepares
from pyasyncopt.runtime.statements.kernels import PLACES, Place, find_place
from pyasyncopt.runtime.strands import Thread
from pyasyncopt.runtime.values import from_bits

if TYPE_CHECKING:
    from pyasyncopt.runtime.lanes.groups import Group

_LANE_BITS: Final = SUBGROUP_SIZE - 1
_SEGMENT_SHIFT: Final = 8  # in a shuffle's `mask_and_clamp`


def _op(mnemonic: str) -> OpDef:
    return nvvm.DIALECT.ops[f"nvvm.{mnemonic}"]


def _keyword(op: Operation, name: str, enumeration: str) -> str:
    return nvvm.ENUMS[enumeration].keyword(op.attributes[name])


def _reads(register: str, place: Place, axis: int = 0) -> None:
    prepares(_op(f"read.ptx.sreg.{register}"))(lambda assembler, op: find_place(assembler, place, axis, op.result))


def _below(at: Any, more: int) -> Any:
    return (1 << at.rank % SUBGROUP_SIZE + more) - 1


for _axis, _name in enumerate("xyz"):
    _reads(f"clusterid.{_name}", OWN_PLACES[gpu.CLUSTER_ID][0], _axis)
    _reads(f"nclusterid.{_name}", OWN_PLACES[gpu.CLUSTER_DIM][0], _axis)
    _reads(f"cluster.ctaid.{_name}", OWN_PLACES[gpu.CLUSTER_BLOCK_ID][0], _axis)
    _reads(f"cluster.nctaid.{_name}", OWN_PLACES[gpu.CLUSTER_DIM_BLOCKS][0], _axis)
_reads("warpid", PLACES[Coordinate.SUBGROUP_ID][0])
_reads("warpsize", OWN_PLACES[gpu.SUBGROUP_SIZE][0])
_reads("dynamic.smem.size", lambda at, _: at.launch.shared_bytes)
_reads("lanemask.eq", lambda at, _: _below(at, 0) + 1)
_reads("lanemask.lt", lambda at, _: _below(at, 0))
_reads("lanemask.le", lambda at, _: _below(at, 1))
_reads("lanemask.ge", lambda at, _: ~_below(at, 0))
_reads("lanemask.gt", lambda at, _: ~_below(at, 1))

prepares(nvvm.BARRIER0)(barrier)
does_nothing(_op("nanosleep"), _op("memory.barrier"))  # Atomics acquire and release without a fence.

_COUNTS: Final[dict[str, Callable[[list[bool]], int]]] = {"popc": sum, "and": all, "or": any}


@prepares(_op("barrier"))
def _numbered_barrier(assembler: Assembler, op: Operation) -> None:
    if op.optional("numberOfThreads") is not None:
        raise Fault(f"cannot run '{op.name}' for a given number of threads")
    if not op.results or "reductionOp" not in op.attributes or op.optional("reductionPredicate") is None:
        return barrier(assembler, op)
    predicate, result = assembler.registers([op.value("reductionPredicate"), op.result])
    count = _COUNTS[_keyword(op, "reductionOp", "reduction")]

    def conclude(threads: list[Thread]) -> None:
        pass_barrier([thread.lane for thread in threads])
        give(threads, result, int(count([thread.registers[predicate] != 0 for thread in threads])))

    return assembler.action(Meeting(op, conclude).attend)


def _among_masked(assembler: Assembler, op: Operation, mask: str, conclude: Callable[[list[Thread]], None]) -> None:
    """The lanes that give the same mask work together, and all do where there is none."""
    (register,) = assembler.registers(op.group(mask)) or [assembler.temporary(-1)]

    def conclude_each(threads: list[Thread]) -> None:
        for bits in {thread.registers[register] for thread in threads}:
            conclude([thread for thread in threads if thread.registers[register] == bits])

    assembler.action(Meeting(op, conclude_each, whole_subgroup, is_uniform=False).attend)


@prepares(_op("bar.warp.sync"))
def _warp_barrier(assembler: Assembler, op: Operation) -> None:
    _among_masked(assembler, op, "mask", lambda threads: pass_partial_barrier([thread.lane for thread in threads]))


_VOTES: Final[dict[str, Callable[[dict[int, bool]], int]]] = {
    "any": lambda votes: -any(votes.values()),
    "all": lambda votes: -all(votes.values()),
    "uni": lambda votes: -(len(set(votes.values())) == 1),
    "ballot": lambda votes: sum(vote << lane for lane, vote in votes.items()),
}


@prepares(_op("vote.sync"))
def _vote(assembler: Assembler, op: Operation) -> None:
    predicate, result = assembler.registers([op.value("pred"), op.result])
    count = _VOTES[_keyword(op, "kind", "vote_sync_kind")]

    def conclude(threads: list[Thread]) -> None:
        votes = {lane_of(thread): bool(thread.registers[predicate]) for thread in threads}
        give(threads, result, from_bits(op.result.type, count(votes)))

    _among_masked(assembler, op, "mask", conclude)


@prepares(_op("elect.sync"))
def _elect(assembler: Assembler, op: Operation) -> None:
    result = assembler.register(op.result)

    def conclude(threads: list[Thread]) -> None:
        give(threads, result, 0)
        give(threads[:1], result, -1)

    _among_masked(assembler, op, "membermask", conclude)


@prepares(_op("redux.sync"))
def _reduce(assembler: Assembler, op: Operation) -> None:
    value, result = assembler.registers([op.value("val"), op.result])
    floats = "imumf" if op.integer("nan") else "numf"
    kinds = {
        "max": "maxs",
        "min": "mins",
        "umax": "maxu",
        "umin": "minu",
        "fmax": f"max{floats}",
        "fmin": f"min{floats}",
    }
    kind = _keyword(op, "kind", "redux_kind")
    combine, takes_magnitudes = combiner(kinds.get(kind, kind), op.result.type).scalar, op.integer("abs")

    def conclude(threads: list[Thread]) -> None:
        values = [thread.registers[value] for thread in threads]
        give(threads, result, reduce(combine, map(abs, values) if takes_magnitudes else values))

    _among_masked(assembler, op, "mask_and_clamp", conclude)


def _shuffle_source(kind: str, lane: Any, offset: Any, control: Any) -> tuple[Any, Any]:
    """The lane that is read, and whether that is within the bound of the reader's segment."""
    segment = control >> _SEGMENT_SHIFT & _LANE_BITS
    first, offset = lane & segment, offset & _LANE_BITS
    bound = first | control & _LANE_BITS & ~segment
    source = first | offset & ~segment if kind == "idx" else SHUFFLES["xor" if kind == "bfly" else kind](lane, offset)
    return source, source >= bound if kind == "up" else source <= bound


@prepares(_op("shfl.sync"))
def _shuffle(assembler: Assembler, op: Operation) -> None:
    (_, value, offset, control), result = assembler.registers(op.operands), assembler.register(op.result)
    kind, type = _keyword(op, "kind", "shfl_kind"), op.value("val").type
    is_pair = op.result.type is not type

    def conclude(threads: list[Thread]) -> None:
        offered = {lane_of(thread): thread.registers[value] for thread in threads}
        for thread in threads:
            r = thread.registers
            source, is_valid = _shuffle_source(kind, lane_of(thread), r[offset], r[control])
            taken = offered.get(source, r[value]) if is_valid else r[value]
            r[result] = (taken, -is_valid) if is_pair else taken

    def in_lanes(group: Group, mask: Any, values: Any, *numbers: Any) -> Any:
        size, positions = group.meet(is_in_subgroup=True), np.arange(len(group.lanes))
        lanes = positions % size
        sources, is_valid = _shuffle_source(kind, lanes, *[group.spread(I32, number) for number in numbers])
        return group.spread(type, values)[positions + (sources - lanes) * (is_valid & (sources < size))]

    assembler.action(Meeting(op, conclude, whole_subgroup, is_uniform=False).attend, None if is_pair else in_lanes)
