"""The old spellings of the `llvm` dialect."""

from pyasyncopt.dialects.llvm.legacy import ops, typed_pointers

__all__ = ["ops", "typed_pointers"]
