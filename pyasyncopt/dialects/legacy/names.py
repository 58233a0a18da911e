"""What ops used to be called."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.legacy import FormerNames
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.dialect import find_dialect, find_op


def _moved(dialect: str, names: str) -> dict[str, str]:
    return {name: f"{dialect}.{name}" for name in names.split()}


# The ops of the `std` dialect, whose prefix was optional in custom form. Some heirs are old names too.
_STANDARD: Final = {
    **_moved("func", "return call call_indirect"),
    **_moved("cf", "br cond_br assert switch"),
    **_moved("arith", "constant select addi subi muli addf subf mulf divf remf negf cmpi cmpf"),
    **_moved("arith", "index_cast bitcast trunci sitofp uitofp fptosi fptoui maxsi maxui minsi minui"),
    **_moved("math", "absf copysign sqrt rsqrt exp exp2 log log2 log10 log1p tanh sin cos atan atan2 powf"),
    **_moved("memref", "alloc alloca dealloc load store dim subview view rank atomic_rmw generic_atomic_rmw"),
    **_moved("memref", "atomic_yield assume_alignment prefetch transpose dma_start dma_wait"),
    "divi_signed": "arith.divsi",
    "divi_unsigned": "arith.divui",
    "remi_signed": "arith.remsi",
    "remi_unsigned": "arith.remui",
    "ceildivi_signed": "arith.ceildivsi",
    "floordivi_signed": "arith.floordivsi",
    "and": "arith.andi",
    "or": "arith.ori",
    "xor": "arith.xori",
    "shift_left": "arith.shli",
    "shift_right_signed": "arith.shrsi",
    "shift_right_unsigned": "arith.shrui",
    "sexti": "arith.extsi",
    "zexti": "arith.extui",
    "fpext": "arith.extf",
    "fptrunc": "arith.truncf",
    "maxf": "arith.maximumf",
    "minf": "arith.minimumf",
    "ceilf": "math.ceil",
    "floorf": "math.floor",
    "fmaf": "math.fma",
    "memref_cast": "memref.cast",
    "memref_reshape": "memref.reshape",
    "memref_reinterpret_cast": "memref.reinterpret_cast",
    "global_memref": "memref.global",
    "get_global_memref": "memref.get_global",
    "tensor_load": "memref.tensor_load",
    "tensor_store": "memref.tensor_store",
    "tensor_to_memref": "memref.buffer_cast",
    "extract_element": "tensor.extract",
    "subtensor": "tensor.extract_slice",
    "subtensor_insert": "tensor.insert_slice",
    "yield": "tensor.yield",
    "tensor_cast": "tensor.cast",
    "tensor_from_elements": "tensor.from_elements",
    "dynamic_tensor_from_elements": "tensor.generate",
    "splat": "vector.splat",
    "create_complex": "complex.create",
    "addcf": "complex.add",
    "subcf": "complex.sub",
    **_moved("complex", "re im"),
}

_RENAMED: Final = {
    "func": "func.func",
    "builtin.func": "func.func",
    "module": "builtin.module",
    "unrealized_conversion_cast": "builtin.unrealized_conversion_cast",
}

# Terminators that no longer exist.
BODY_ENDS: Final = ("gpu.module_end", "module_terminator")


def former_op(name: str) -> OpDef | None:
    """The op that used to be called `name`."""
    heir = _RENAMED.get(name) or _STANDARD.get(name.removeprefix("std."))
    if heir is not None:
        return find_op(heir) or former_op(heir)
    dialect = find_dialect(name.partition(".")[0]) if "." in name else None
    names = None if dialect is None else dialect.interface(FormerNames)
    return None if names is None else names.ops.get(name)
