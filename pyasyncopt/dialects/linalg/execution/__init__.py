"""What the `linalg` ops compute."""

from pyasyncopt.dialects.linalg.execution import aggregates, structured  # noqa: F401
