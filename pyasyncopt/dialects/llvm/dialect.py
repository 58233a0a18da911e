"""The dialect's record."""

from typing import Final

from pyasyncopt.ir.dialect import Dialect

DIALECT: Final = Dialect("llvm")
DIALECT.unknown_type = "unknown LLVM type: {}"
