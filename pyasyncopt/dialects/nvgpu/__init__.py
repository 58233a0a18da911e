"""`nvgpu`: what NVIDIA's devices add to `gpu`, on memrefs and vectors."""

from pyasyncopt.dialects.nvgpu.barriers import MBARRIER_CREATE
from pyasyncopt.dialects.nvgpu.copies import DEVICE_ASYNC_COPY, DEVICE_ASYNC_CREATE_GROUP, DEVICE_ASYNC_WAIT
from pyasyncopt.dialects.nvgpu.tensor_maps import TMA_ASYNC_LOAD, TMA_ASYNC_STORE, WARPGROUP_GENERATE_DESCRIPTOR
from pyasyncopt.dialects.nvgpu.types import COPY_TOKEN, DIALECT
from pyasyncopt.dialects.nvgpu.warpgroups import WARPGROUP_MMA_INIT_ACCUMULATOR, WARPGROUP_MMA_STORE
from pyasyncopt.dialects.nvgpu.warps import LDMATRIX

__all__ = [
    "COPY_TOKEN",
    "DEVICE_ASYNC_COPY",
    "DEVICE_ASYNC_CREATE_GROUP",
    "DEVICE_ASYNC_WAIT",
    "DIALECT",
    "LDMATRIX",
    "MBARRIER_CREATE",
    "TMA_ASYNC_LOAD",
    "TMA_ASYNC_STORE",
    "WARPGROUP_GENERATE_DESCRIPTOR",
    "WARPGROUP_MMA_INIT_ACCUMULATOR",
    "WARPGROUP_MMA_STORE",
]
