"""What the `vector` ops compute. A vector is a NumPy array of its shape."""

from pyasyncopt.dialects.vector.execution import accesses, arithmetic, lanes, output, shapes

__all__ = ["accesses", "arithmetic", "lanes", "output", "shapes"]
