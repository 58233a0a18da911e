"""The dialect's record."""

from typing import Final

from pyasyncopt.ir.dialect import Dialect

DIALECT: Final = Dialect("llvm")
DIALECT.allows_unknown_ops = True
DIALECT.unknown_type = "unknown LLVM type: {}"
DIALECT.builtin_type_inside = "unexpected type, expected keyword"
