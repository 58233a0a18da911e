"""`-gpu-async-region`: makes the GPU ops of a function asynchronous.

Whatever could observe a piece of GPU work still comes after it: GPU ops through their tokens, the host through a
blocking `gpu.wait`.
"""

from pyasyncopt.ir.operation import Operation
from pyasyncopt.passes.context import PassContext
from pyasyncopt.passes.gpu_async_region.chaining import chain_gpu_ops
from pyasyncopt.passes.gpu_async_region.deferral import defer_waits, split_shared_tokens


def run(op: Operation, context: PassContext) -> None:
    chain_gpu_ops(op)
    defer_waits(op)
    split_shared_tokens(op)
