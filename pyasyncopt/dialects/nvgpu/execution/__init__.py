"""What the `nvgpu` ops do under `-run`."""

from pyasyncopt.dialects.nvgpu.execution import copies, fragments  # noqa: F401
