"""Reads of the special registers."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.llvm.attributes import CONSTANT_RANGE
from pyasyncopt.dialects.llvm.constraints import COMPATIBLE
from pyasyncopt.dialects.nvvm.table import op
from pyasyncopt.ir.constraints import attr_of_family
from pyasyncopt.ir.traits import PURE

_BY_AXIS: Final = {
    "tid": "The thread's place in its block",
    "ntid": "The size of a block",
    "ctaid": "The block's place in the grid",
    "nctaid": "The size of the grid, in blocks",
    "clusterid": "The cluster's place in the grid",
    "nclusterid": "The size of the grid, in clusters",
    "cluster.ctaid": "The block's place in its cluster",
    "cluster.nctaid": "The size of a cluster",
}
_WITH_RANGE: Final = {
    **{f"{name}.{axis}": f"{summary}, along {axis}" for name, summary in _BY_AXIS.items() for axis in "xyz"},
    "cluster.ctarank": "The block's number in its cluster",
    "cluster.nctarank": "How many blocks a cluster has",
    "gridid": "The number of the launch",
    "laneid": "The thread's number in its warp",
    "warpid": "The warp's number on its multiprocessor",
    "nwarpid": "How many warps a multiprocessor can hold",
    "warpsize": "How many threads a warp has",
    "smid": "The multiprocessor's number",
    "nsmid": "A bound on the numbers of multiprocessors",
}
_COMPARISONS: Final = {"eq": "at", "le": "up to", "lt": "below", "ge": "from", "gt": "above"}
_STEADY: Final = {
    **{f"lanemask.{name}": f"A mask of the lanes {words} the thread's own" for name, words in _COMPARISONS.items()},
    **{f"envreg{number}": f"Register {number} of those that the driver sets" for number in range(32)},
    "total.smem.size": "The bytes of shared memory that the block has",
    "dynamic.smem.size": "The bytes of shared memory that the launch asked for",
    "aggr.smem.size": "The bytes of shared memory that the block has, with those that the system reserves",
}
_CHANGING: Final = {
    "clock": "The low 32 bits of the cycle counter",
    "clock64": "The cycle counter",
    "globaltimer": "The time in nanoseconds",
    "globaltimer.lo": "The low 32 bits of the time in nanoseconds",
}
_RANGE: Final = attr_of_family(CONSTANT_RANGE, "#llvm.constant_range").optional()
_RESULT: Final = "attr-dict `:` type($res)"

for _name, _summary in _WITH_RANGE.items():
    op(f"read.ptx.sreg.{_name}", _summary, f"(`range` $range^)? {_RESULT}", {"res": COMPATIBLE}, PURE, range=_RANGE)
for _name, _summary in {**_STEADY, **_CHANGING}.items():
    op(f"read.ptx.sreg.{_name}", _summary, _RESULT, {"res": COMPATIBLE}, PURE if _name in _STEADY else 0)
