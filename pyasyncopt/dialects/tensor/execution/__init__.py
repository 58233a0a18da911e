"""What the `tensor` ops compute."""

from pyasyncopt.dialects.tensor.execution import parts, values  # noqa: F401
