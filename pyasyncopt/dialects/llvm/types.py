"""The dialect's types, and which builtin types it shares with LLVM."""

from __future__ import annotations

from typing import Final, cast

from pyasyncopt.dialects.llvm.dialect import DIALECT
from pyasyncopt.ir.families import VECTOR_ELEMENT, DialectType
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.interning import cache
from pyasyncopt.ir.shaped import VectorType
from pyasyncopt.ir.types import FloatType, FunctionType, IntegerType, is_signless

POINTER: Final = DIALECT.type("ptr", traits=VECTOR_ELEMENT)  # (address space,), or () for the default one
ARRAY: Final = DIALECT.type("array")  # (element, size)
# (members, is packed, name). A literal struct has None for its name, and an opaque one for its members.
STRUCT: Final = DIALECT.type("struct")
FUNCTION: Final = DIALECT.type("func")  # (builtin function type, is variadic)
TARGET: Final = DIALECT.type("target")  # (name, types, integers)

PTR: Final = POINTER.get()
VOID: Final = DIALECT.type("void").get()
TOKEN: Final = DIALECT.type("token").get()
LABEL: Final = DIALECT.type("label").get()
METADATA: Final = DIALECT.type("metadata").get()
PPC_FP128: Final = DIALECT.type("ppc_fp128", traits=VECTOR_ELEMENT).get()
X86_AMX: Final = DIALECT.type("x86_amx").get()

_FLOATS: Final = frozenset([FloatType.get(name) for name in ("bf16", "f16", "f32", "f64", "f80", "f128")])
_compatible: Final[dict[Type, bool]] = cache()


def pointer(address_space: int = 0) -> Type:
    return POINTER.get(address_space) if address_space else PTR


def array(element: Type, size: int) -> Type:
    return ARRAY.get(element, size)


def struct(members: list[Type], packed: bool = False, name: str | None = None) -> Type:
    return STRUCT.get(tuple(members), packed, name)


def function(result: Type, inputs: list[Type], variadic: bool = False) -> Type:
    """`result` may be `VOID`."""
    return FUNCTION.get(FunctionType.get(inputs, [] if result is VOID else [result]), variadic)


def back_reference(name: str) -> Type:
    """Stands for the struct `name` inside its own body, since interned types cannot hold themselves."""
    return STRUCT.get(None, None, name)


def address_space(pointer: Type) -> int:
    parameters = cast(DialectType, pointer).parameters
    return cast(int, parameters[0]) if parameters else 0


def array_element(array: Type) -> Type:
    return cast(Type, cast(DialectType, array).parameters[0])


def array_size(array: Type) -> int:
    return cast(int, cast(DialectType, array).parameters[1])


def members(struct: Type) -> tuple[Type, ...]:
    return cast("tuple[Type, ...]", cast(DialectType, struct).parameters[0] or ())


def struct_name(struct: Type) -> str | None:
    return cast("str | None", cast(DialectType, struct).parameters[2])


def member(struct: Type, index: int) -> Type:
    """The type of a member, as it is written outside `struct`."""
    found = members(struct)[index]
    return found if struct_name(struct) is None else _opened(found, struct, [])


def _opened(type: Type, outer: Type | None, enclosing: list[str]) -> Type:
    """`type` with the struct `outer` written out where it is referred to, and the `enclosing` ones referred to."""
    if ARRAY.matches(type):
        return array(_opened(array_element(type), outer, enclosing), array_size(type))
    if not STRUCT.matches(type):
        return type
    body, packed, name = cast(DialectType, type).parameters
    if name in enclosing:
        return back_reference(name)
    if packed is None and outer is not None and name == struct_name(outer):
        return _opened(outer, None, enclosing)
    if body is None:
        return type
    inside = enclosing if name is None else [*enclosing, name]
    return struct([_opened(each, outer, inside) for each in body], packed, name)


def signature(function: Type) -> FunctionType:
    """Without a result where the function returns `VOID`."""
    return cast(FunctionType, cast(DialectType, function).parameters[0])


def return_type(function: Type) -> Type:
    results = signature(function).results
    return results[0] if results else VOID


def is_variadic(function: Type) -> bool:
    return cast(bool, cast(DialectType, function).parameters[1])


def is_pointer(type: Type) -> bool:
    return POINTER.matches(type)


def is_aggregate(type: Type) -> bool:
    return STRUCT.matches(type) or ARRAY.matches(type)


def is_float(type: Type) -> bool:
    return type in _FLOATS or type is PPC_FP128


def is_vector(type: Type) -> bool:
    if not isinstance(type, VectorType) or type.rank != 1:
        return False
    return is_signless(type.element) or type.element in _FLOATS or is_pointer(type.element)


def is_scalable(type: Type) -> bool:
    return isinstance(type, VectorType) and any(type.scalable)


def is_own(type: Type) -> bool:
    return isinstance(type, DialectType) and type.definition.dialect == DIALECT.name


def is_outwardly_compatible(type: Type) -> bool:
    """Whether LLVM has this kind of type, whatever is inside it."""
    return is_own(type) or is_signless(type) or type in _FLOATS or (isinstance(type, VectorType) and type.rank == 1)


def is_compatible(type: Type) -> bool:
    """Whether LLVM has the type and all that is inside it."""
    known = _compatible.get(type)
    if known is None:
        known = _compatible[type] = is_outwardly_compatible(type) and all(is_compatible(part) for part in _parts(type))
    return known


def _parts(type: Type) -> list[Type]:
    if isinstance(type, VectorType):
        return [type.element]
    if ARRAY.matches(type):
        return [array_element(type)]
    if STRUCT.matches(type):
        return list(members(type))
    if FUNCTION.matches(type):
        return signature(type).inputs + signature(type).results
    return list(cast(DialectType, type).parameters[1]) if TARGET.matches(type) else []


def _target_name(type: Type) -> str:
    return cast(str, cast(DialectType, type).parameters[0])


def is_constant_target(type: Type) -> bool:
    """Whether a target's own type has a zero, and may be that of a global."""
    return _target_name(type).startswith("spirv.")


def is_register_only(type: Type) -> bool:
    """Whether it is a target's own type that cannot be put in memory."""
    return TARGET.matches(type) and not is_constant_target(type) and _target_name(type) != "aarch64.svcount"


def is_loadable(type: Type) -> bool:
    is_opaque = STRUCT.matches(type) and cast(DialectType, type).parameters[0] is None
    is_unsized = is_opaque or type is VOID or FUNCTION.matches(type)
    return is_outwardly_compatible(type) and not is_unsized and not is_register_only(type)


def size_in_bits(type: Type) -> int:
    """Of a number or a vector of numbers, at its least if it is scalable. It is 0 for any other type."""
    if isinstance(type, VectorType):
        return type.element_count * size_in_bits(type.element)
    if isinstance(type, (IntegerType, FloatType)):
        return type.width
    return 128 if type is PPC_FP128 else 0
