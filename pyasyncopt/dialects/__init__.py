"""The dialects. Importing this package registers them; each is loaded when a file first uses it."""

from pyasyncopt.ir.dialect import register_foreign_dialects, register_lazily
from pyasyncopt.syntax.token_parser import register_legacy

for _name in "affine arith builtin cf func gpu index linalg math memref scf ub vector".split():  # noqa: SIM905
    register_lazily(_name, f"{__name__}.{_name}")
register_lazily("async", f"{__name__}.async_")
register_legacy(f"{__name__}.legacy")

# The rest of mlir-opt's.
register_foreign_dialects(
    """acc amdgpu amx arm_neon arm_sme arm_sve bufferization complex dlti emitc irdl llvm ml_program mpi nvgpu nvvm omp
    pdl pdl_interp ptr quant rocdl shape shard smt sparse_tensor spirv tensor tosa transform wasmssa x86vector xegpu
    xevm""".split()  # noqa: SIM905
)
