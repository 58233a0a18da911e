"""`nvvm`: PTX instructions, on the types of `llvm`. Its ops have the checks that they declare, and no others."""

from pyasyncopt.dialects.nvvm import conversions, copies, matrices, products, registers, tensor_cores, threads  # noqa: F401
from pyasyncopt.dialects.nvvm.attributes import DIALECT, ENUMS
from pyasyncopt.dialects.nvvm.synchronization import BARRIER0

__all__ = ["BARRIER0", "DIALECT", "ENUMS"]
