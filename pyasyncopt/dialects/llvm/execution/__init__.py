"""What the `llvm` ops compute under `-run`: all that needs no memory, and the constant strings that programs print."""

from pyasyncopt.dialects.llvm.execution import aggregates, arithmetic, constants, control, strings  # noqa: F401
