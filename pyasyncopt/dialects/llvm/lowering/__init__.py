"""What the lowerings to `llvm` share.

A dialect's `lowering` aspect adds its patterns to `TO_LLVM`, and says how its types are held with `HasLLVMType`.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyasyncopt.conversion.casts import CAST
from pyasyncopt.conversion.driver import convert
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.conversion.target import Target
from pyasyncopt.dialects.llvm.lowering.type_converter import llvm_types
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.operation import Operation


def _load_lowering(definition: OpDef) -> bool:
    if definition.dialect is not None:
        definition.dialect.aspects.load("lowering")
    return True


TO_LLVM: Final = Patterns(only=_load_lowering)
LLVM_LEVEL: Final[list[OpDef | str]] = ["llvm", CAST]


def convert_to_llvm(
    root: Operation,
    patterns: Patterns,
    options: dict[str, str],
    target: Target | None = None,
    done_with: Callable[[Operation], None] | None = None,
) -> bool:
    """Says whether anything changed. By default, what cannot be converted is left."""
    return convert(root, target or Target(legal=LLVM_LEVEL), patterns, llvm_types(root, options), options, done_with)
