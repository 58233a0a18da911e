"""What the `tensor` ops compute."""

from pyasyncopt.dialects.tensor.execution import parts, values

__all__ = ["parts", "values"]
