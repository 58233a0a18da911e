"""The old spellings of the `llvm` dialect."""

from pyasyncopt.dialects.llvm.legacy import coroutines, ops, typed_pointers

__all__ = ["coroutines", "ops", "typed_pointers"]
