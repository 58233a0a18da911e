"""What the `gpu` ops do under `-run`. Allocation, `gpu.wait` and the ids of a thread run by their meaning."""

from pyasyncopt.dialects.gpu.execution import collectives, host, kernel, matrices, warp

__all__ = ["collectives", "host", "kernel", "matrices", "warp"]
