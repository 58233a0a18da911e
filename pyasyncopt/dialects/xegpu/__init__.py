"""`xegpu`: Intel's devices, on memrefs and vectors. Its ops have the checks that they declare, and no others."""

from pyasyncopt.dialects.xegpu import blocks, scattered  # noqa: F401 - define ops
from pyasyncopt.dialects.xegpu.subgroups import CONVERT_LAYOUT
from pyasyncopt.dialects.xegpu.types import DIALECT

__all__ = ["CONVERT_LAYOUT", "DIALECT"]
