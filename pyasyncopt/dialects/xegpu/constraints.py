"""What the ops of `xegpu` take."""

from __future__ import annotations

from math import prod
from typing import Final

from pyasyncopt.dialects.common.vocabulary import ANY_FIXED_VECTOR, described, one_of, shaped
from pyasyncopt.dialects.gpu.mappings import is_shared_memory
from pyasyncopt.dialects.xegpu.types import MEM_DESC, MEMORY_SPACE, NBARRIER, TENSOR_DESC
from pyasyncopt.ir.attributes import OpaqueAttr
from pyasyncopt.ir.constraints import ANY_MEMREF, ANY_VECTOR, I1_TYPE, INDEX_TYPE, TypeConstraint, any_of, of_family
from pyasyncopt.ir.declarations import Rule
from pyasyncopt.ir.families import DialectType
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.rules import holds
from pyasyncopt.ir.shaped import MemRefType, ShapedType
from pyasyncopt.ir.types import bit_width

_INTEGERS: Final = [
    f"{sign}i{width}" for sign in ("", "s", "u") for width in (1, 4, 8, 16, 32, 64) if width != 4 or not sign
]
SCALAR: Final = one_of(*_INTEGERS, "f16", "f32", "f64", "bf16", "tf32")
_ADDRESS: Final = one_of("ui64", "ui32", "i64", "i32")

ANY_TENSOR_DESC: Final = of_family(TENSOR_DESC, "TensorDesc describing regions of interested data.")
ANY_MEM_DESC: Final = of_family(MEM_DESC, "MemDesc describing the data in SLM")
ANY_NBARRIER: Final = of_family(NBARRIER, "!xegpu.nbarrier a custom XeGPU type representing a barrier.")

VALUES: Final = shaped(ANY_FIXED_VECTOR, SCALAR, least_rank=1)
MASKS: Final = shaped(ANY_FIXED_VECTOR, I1_TYPE, least_rank=1)
OFFSETS: Final = shaped(ANY_FIXED_VECTOR, INDEX_TYPE, least_rank=1)
DISTRIBUTED: Final = shaped(ANY_VECTOR, SCALAR, ranks=range(1, 7))
FACTOR: Final = shaped(ANY_FIXED_VECTOR, SCALAR, ranks=[1, 2, 3])
PRODUCT: Final = shaped(ANY_FIXED_VECTOR, SCALAR, ranks=[1, 2])


def _memref(adjective: str, memrefs: TypeConstraint) -> TypeConstraint:
    return described(memrefs, adjective + memrefs.summary.partition(" of ranks")[0])


def _is_shared(type: Type) -> bool:
    space = type.memory_space if isinstance(type, MemRefType) else None
    return is_shared_memory(type) or space is MEMORY_SPACE.get("slm") or isinstance(space, OpaqueAttr)


BLOCK_SOURCE: Final = any_of([_memref("non-0-ranked.", shaped(ANY_MEMREF, SCALAR, least_rank=1)), _ADDRESS])
SCATTER_BASE: Final = any_of([_memref("1D ", shaped(ANY_MEMREF, SCALAR, ranks=[1])), _ADDRESS])
SCATTER_SOURCE: Final = any_of([ANY_TENSOR_DESC, SCATTER_BASE])
_STATIC: Final = shaped(ANY_MEMREF, SCALAR, ranks=[1, 2], is_static=True)
SHARED_BUFFER: Final = TypeConstraint(
    "statically shaped 1D or 2D memref in shared memory", lambda type: _STATIC.accepts(type) and _is_shared(type)
)


def _shape_and_element(type: Type) -> tuple[tuple[int, ...], Type]:
    if isinstance(type, DialectType):
        return type.parameter("shape"), type.parameter("elementType")
    return (type.shape, type.element) if isinstance(type, ShapedType) else ((), type)


def same(aspect: str, *names: str) -> Rule:
    """As `all_match`, where descriptors count as shaped."""

    def measure(type: Type) -> object:
        shape, element = _shape_and_element(type)
        return {"shape": shape, "element type": element, "size in bits": prod(shape) * bit_width(element)}[aspect]

    def match(op: Operation) -> bool:
        return len({measure(op.value(name).type) for name in names}) == 1

    return holds(f"all of {{{', '.join(names)}}} have same {aspect}", match)
