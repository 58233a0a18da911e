"""The old spellings of the `llvm` dialect."""

from pyasyncopt.dialects.llvm.legacy import coroutines, ops, positions, typed_pointers

__all__ = ["coroutines", "ops", "positions", "typed_pointers"]
