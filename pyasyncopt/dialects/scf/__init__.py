"""The `scf` dialect: loops and conditionals as ops with regions."""

import pyasyncopt.dialects.scf.syntax  # noqa: F401 - gives the ops their custom forms
from pyasyncopt.dialects.scf.builders import for_loop, if_then
from pyasyncopt.dialects.scf.ops import (
    CONDITION,
    DIALECT,
    EXECUTE_REGION,
    FOR,
    FORALL,
    FORALL_IN_PARALLEL,
    IF,
    INDEX_SWITCH,
    PARALLEL,
    REDUCE,
    REDUCE_RETURN,
    WHILE,
    YIELD,
)

__all__ = [
    "CONDITION",
    "DIALECT",
    "EXECUTE_REGION",
    "FOR",
    "FORALL",
    "FORALL_IN_PARALLEL",
    "IF",
    "INDEX_SWITCH",
    "PARALLEL",
    "REDUCE",
    "REDUCE_RETURN",
    "WHILE",
    "YIELD",
    "for_loop",
    "if_then",
]
