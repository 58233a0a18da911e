"""`-test-lower-to-llvm`: the name that LLVM's tests know the chain by."""

from pyasyncopt.passes.lower_to_llvm import run

__all__ = ["run"]
