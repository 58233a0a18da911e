"""`linalg.fill`."""

from __future__ import annotations

import numpy as np

from pyasyncopt.dialects.linalg import FILL
from pyasyncopt.ir.operation import Operation
from pyasyncopt.runtime.code import Function
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.registry import computes
from pyasyncopt.runtime.sites import WRITES, Site
from pyasyncopt.runtime.values import to_array


@computes(FILL)
def _fill(op: Operation, machine: Machine) -> Function:
    site = Site(machine, op, WRITES)
    if op.results:
        return lambda value, tensor, scope: np.broadcast_to(to_array(op.result.type, value), tensor.shape)
    return lambda value, view, scope: site.write(view, value)
