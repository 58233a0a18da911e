"""The dialects, one folder each. Importing this package registers them; each is loaded when a file first uses it."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from pyasyncopt.ir.dialect import register_foreign_dialects, register_foreign_syntax, register_lazily
from pyasyncopt.ir.loading import load
from pyasyncopt.syntax.token_parser import register_legacy

if TYPE_CHECKING:
    from pyasyncopt.syntax.old_spellings import OldSpellings

for _folder in os.listdir(__path__[0]):
    if _folder.isidentifier() and _folder not in ("common", "foreign", "legacy", "__pycache__"):
        register_lazily(_folder.rstrip("_"), f"{__name__}.{_folder}")


def _load_legacy() -> OldSpellings:
    load(f"{__name__}.legacy.hooks")
    from pyasyncopt.dialects.legacy import hooks

    return hooks


register_legacy(_load_legacy)

# mlir-opt's other dialects. They need no flag, and their custom syntax is not taken for a misspelling.
register_foreign_dialects(
    """acc amdgpu amx arm_neon arm_sme arm_sve dlti emitc irdl ml_program mpi omp pdl pdl_interp ptr quant rocdl shape
    shard smt sparse_tensor spirv tosa transform wasmssa x86vector xevm""".split()  # noqa: SIM905
)
for _name in ("dlti", "rocdl", "sparse_tensor", "spirv", "xevm"):
    register_foreign_syntax(_name, f"{__name__}.foreign.{_name}")
