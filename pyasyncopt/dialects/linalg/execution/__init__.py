"""What the `linalg` ops compute."""

from pyasyncopt.dialects.linalg.execution import aggregates, structured

__all__ = ["aggregates", "structured"]
