"""Stack memory, addresses, loads and stores, and atomic updates."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, cast

from pyasyncopt.dialects.llvm import types
from pyasyncopt.dialects.llvm.attributes import DEREFERENCEABLE
from pyasyncopt.dialects.llvm.constraints import (
    ANY_POINTER,
    FLOAT,
    INTEGERS,
    LOADABLE,
    OPTIONAL_I64,
    OPTIONAL_STRING,
    POINTERS,
)
from pyasyncopt.dialects.llvm.dialect import DIALECT
from pyasyncopt.dialects.llvm.enums import ATOMIC_OPERATION, NO_WRAP, NOT_ATOMIC, ORDERING
from pyasyncopt.dialects.llvm.metadata import ALIASING
from pyasyncopt.ir.attributes import UNIT, DenseArrayAttr, IntegerAttr, TypeAttr, i32_array
from pyasyncopt.ir.constraints import (
    ANY_SIGNLESS_INTEGER,
    I32_ARRAY_ATTR,
    TYPE_ATTR,
    UNIT_ATTR,
    TypeConstraint,
    any_of,
)
from pyasyncopt.ir.declarations import ALLOCATE, READ, WRITE, Effect, Variadic
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.rules import type_follows
from pyasyncopt.ir.shaped import VectorType, element_type
from pyasyncopt.ir.traits import PURE
from pyasyncopt.ir.types import I1, FunctionType, IntegerType
from pyasyncopt.syntax.format import define_directive
from pyasyncopt.syntax.state import Operand, OpState

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer

DYNAMIC_INDEX: Final = -(1 << 31)  # in `rawConstantIndices`, the place of an operand

ALLOCA: Final = DIALECT.op(
    "alloca",
    summary="Allocates on the function's stack",
    operands={"arraySize": ANY_SIGNLESS_INTEGER},
    results={"res": ANY_POINTER},
    properties={"alignment": OPTIONAL_I64, "elem_type": TYPE_ATTR, "inalloca": UNIT_ATTR},
    effects=[Effect(ALLOCATE, "res")],
)


def element_of(op: Operation) -> Type:
    """What an `alloca` allocates, or a `getelementptr` indexes."""
    return cast(TypeAttr, op.attribute_view["elem_type"]).value


# alloca ::= `inalloca`? ssa-use `x` type attribute-dict? `:` function-type
@ALLOCA.parser
def _parse_alloca(parser: Parser, state: OpState) -> None:
    if parser.accept("inalloca"):
        state.attributes["inalloca"] = UNIT
    size = parser.operand()
    parser.expect_keyword("x")
    element = parser.type()
    if parser.token == "{":
        parser.attribute_dict(state.attributes)
    parser.expect(":")
    start, signature = parser.start, parser.type()
    alignment = state.attributes.get("alignment")
    if alignment is not None and not isinstance(alignment, IntegerAttr):
        raise parser.custom_error("expected integer alignment", state.offset)
    if alignment is not None and not alignment.value:
        del state.attributes["alignment"]
    if not isinstance(signature, FunctionType) or len(signature.inputs) != 1 or len(signature.results) != 1:
        raise parser.custom_error("expected trailing function type with one argument and one result", start)
    state.operands = [parser.resolve(size, signature.inputs[0])]
    state.result_types = signature.results.copy()
    if types.is_pointer(signature.results[0]):
        state.attributes["elem_type"] = TypeAttr.get(element)


@ALLOCA.printer
def _print_alloca(printer: Printer, op: Operation) -> None:
    printer.write(f"{' inalloca' if 'inalloca' in op.attribute_view else ''} {op.operands[0].label} x ")
    printer.type(element_of(op))
    is_aligned = "alignment" in op.attribute_view and op.integer("alignment") != 0
    printer.optional_attribute_dict(op, ["elem_type", "inalloca", "" if is_aligned else "alignment"])
    printer.write(" : ")
    printer.functional_type(op.operand_types, op.result_types)


@ALLOCA.verifier
def _verify_alloca(op: Operation) -> None:
    if types.is_register_only(element_of(op)):
        raise op.error("this target extension type cannot be used in alloca")


# indices ::= (integer | ssa-use) (`,` (integer | ssa-use))*
def parse_indices(parser: Parser, state: OpState) -> tuple[list[Operand], DenseArrayAttr]:
    operands: list[Operand] = []
    constants: list[int] = []
    while not constants or parser.accept(","):
        constant = parser.optional_integer(32)
        if constant is None:
            operands.append(parser.operand())
        constants.append(DYNAMIC_INDEX if constant is None else constant)
    return (operands, i32_array(constants))


def _print_indices(printer: Printer, op: Operation, operands: list[Value], constants: DenseArrayAttr) -> None:
    used = 0
    for position, constant in enumerate(constants.values):
        if position:
            printer.write(", ")
        printer.write(operands[used].label if constant == DYNAMIC_INDEX else str(constant))
        used += int(constant == DYNAMIC_INDEX)


define_directive("llvm.Indices", parse_indices, _print_indices)

GETELEMENTPTR: Final = DIALECT.op(
    "getelementptr",
    summary="The address of an element or a member, from the address of the whole",
    operands={"base": POINTERS, "dynamicIndices": Variadic(INTEGERS)},
    results={"res": POINTERS},
    properties={"rawConstantIndices": I32_ARRAY_ATTR, "elem_type": TYPE_ATTR, "noWrapFlags": NO_WRAP.constraint},
    traits=PURE,
    syntax="(custom<NoWrap>($noWrapFlags)^)? $base `[` custom<Indices>($dynamicIndices, $rawConstantIndices) "
    "`]` attr-dict `:` functional-type(operands, results) `,` $elem_type",
)


@GETELEMENTPTR.local_verifier
def _verify_indices(op: Operation) -> None:
    indices = cast(DenseArrayAttr, op.attribute_view["rawConstantIndices"]).values
    if indices.count(DYNAMIC_INDEX) != len(op.operands) - 1:
        raise op.error("expected as many dynamic indices as specified in 'rawConstantIndices'")
    if op.integer("noWrapFlags") == NO_WRAP.cases["inbounds_flag"]:
        raise op.error("'inbounds_flag' cannot be used directly.")
    type = element_of(op)
    for position in range(1, len(indices)):
        index = indices[position]
        if types.ARRAY.matches(type):
            type = types.array_element(type)
        elif isinstance(type, VectorType):
            type = type.element
        elif not types.STRUCT.matches(type):
            raise op.error(f"type '{type}' cannot be indexed (index #{position})")
        elif index == DYNAMIC_INDEX:
            raise op.error(f"expected index {position} indexing a struct to be constant")
        elif 0 <= index < len(types.members(type)):
            type = types.member(type, index)
        else:
            raise op.error(f"index {position} indexing a struct is out of bounds")


_ACCESS: Final = {"alignment": OPTIONAL_I64, "volatile_": UNIT_ATTR, "syncscope": OPTIONAL_STRING, **ALIASING}
_PLAIN_ACCESS: Final = {
    **_ACCESS,
    "nontemporal": UNIT_ATTR,
    "invariantGroup": UNIT_ATTR,
    "ordering": ORDERING.constraint.defaulting_to(NOT_ATOMIC),
}
_VOLATILE: Final = "(`volatile` $volatile_^)?"
_SCOPE: Final = "(`syncscope` `(` $syncscope^ `)`)?"
_ATOMIC: Final = f"(`atomic` {_SCOPE} $ordering^)?"
_IN_GROUP: Final = "(`invariant_group` $invariantGroup^)?"


def _is_ordered(op: Operation) -> bool:
    """A volatile or atomic access keeps its place among all others."""
    return "volatile_" in op.attribute_view or not _is_weaker(op, "ordering", "monotonic")


_IF_ORDERED: Final = [Effect(WRITE, when=_is_ordered), Effect(READ, when=_is_ordered)]

LOAD: Final = DIALECT.op(
    "load",
    summary="Reads through a pointer",
    operands={"addr": ANY_POINTER},
    results={"res": LOADABLE},
    properties={**_PLAIN_ACCESS, "invariant": UNIT_ATTR, **DEREFERENCEABLE},
    effects=[Effect(READ, "addr"), *_IF_ORDERED],
    syntax=f"{_VOLATILE} $addr {_ATOMIC} (`invariant` $invariant^)? {_IN_GROUP} "
    "(`dereferenceable` `` $dereferenceable^)? attr-dict `:` qualified(type($addr)) `->` type($res)",
)
STORE: Final = DIALECT.op(
    "store",
    summary="Writes through a pointer",
    operands={"value": LOADABLE, "addr": ANY_POINTER},
    properties=_PLAIN_ACCESS,
    effects=[Effect(WRITE, "addr"), *_IF_ORDERED],
    syntax=f"{_VOLATILE} $value `,` $addr {_ATOMIC} {_IN_GROUP} attr-dict `:` type($value) `,` qualified(type($addr))",
)


def _suits_atomics(type: Type) -> bool:
    if types.is_pointer(type):
        return True
    width = types.size_in_bits(type)
    return (isinstance(type, IntegerType) or types.is_float(type)) and width >= 8 and width & (width - 1) == 0


def _verify_access(op: Operation, type: Type, wrong_way: str) -> None:
    ordering = op.attribute_view["ordering"]
    if ordering is NOT_ATOMIC:
        if len(op.attribute_view) > 1 and "syncscope" in op.attribute_view:
            raise op.error("expected syncscope to be null for non-atomic access")
        return
    if not _suits_atomics(type):
        raise op.error(f"unsupported type '{type}' for atomic access")
    if ORDERING.keyword(ordering) in (wrong_way, "acq_rel"):
        raise op.error(f"unsupported ordering '{ORDERING.keyword(ordering)}'")
    if "alignment" not in op.attribute_view:
        raise op.error("expected alignment for atomic access")


@LOAD.local_verifier
def _verify_load(op: Operation) -> None:
    type = op.result.type
    if len(op.attribute_view) > 1 and "dereferenceable" in op.attribute_view and not types.is_pointer(type):
        raise op.error("expected op to return a single LLVM pointer type")
    _verify_access(op, type, "release")


@STORE.local_verifier
def _verify_store(op: Operation) -> None:
    _verify_access(op, op.operands[0].type, "acquire")


_FIXED_VECTOR: Final = TypeConstraint(
    "LLVM dialect-compatible fixed-length vector type",
    lambda type: types.is_vector(type) and not types.is_scalable(type),
)
_UPDATABLE: Final = any_of([FLOAT, ANY_POINTER, ANY_SIGNLESS_INTEGER, _FIXED_VECTOR])
_COMPARABLE: Final = any_of([ANY_SIGNLESS_INTEGER, ANY_POINTER])

ATOMICRMW: Final = DIALECT.op(
    "atomicrmw",
    summary="Updates memory in one step, and gives the old value",
    operands={"ptr": ANY_POINTER, "val": _UPDATABLE},
    results={"res": _UPDATABLE},
    properties={**_ACCESS, "bin_op": ATOMIC_OPERATION.constraint, "ordering": ORDERING.constraint},
    rules=[type_follows("result #0 and operand #1 have the same type", "val", "res", lambda type: type)],
    syntax=f"{_VOLATILE} $bin_op $ptr `,` $val {_SCOPE} $ordering attr-dict `:` qualified(type($ptr)) `,` type($val)",
)
CMPXCHG: Final = DIALECT.op(
    "cmpxchg",
    summary="Writes, in one step, if memory holds the expected value",
    operands={"ptr": ANY_POINTER, "cmp": _COMPARABLE, "val": _COMPARABLE},
    results={"res": TypeConstraint("LLVM structure type", types.STRUCT.matches)},
    properties={
        **_ACCESS,
        "success_ordering": ORDERING.constraint,
        "failure_ordering": ORDERING.constraint,
        "weak": UNIT_ATTR,
    },
    rules=[
        type_follows("operand #1 and operand #2 have the same type", "val", "cmp", lambda type: type),
        type_follows(
            "result #0 has an LLVM struct type consisting of the type of operand #2 and a bool",
            "val",
            "res",
            lambda type: types.struct([type, I1]),
        ),
    ],
    syntax=f"(`weak` $weak^)? {_VOLATILE} $ptr `,` $cmp `,` $val {_SCOPE} $success_ordering $failure_ordering "
    "attr-dict `:` qualified(type($ptr)) `,` type($val)",
)
FENCE: Final = DIALECT.op(
    "fence",
    summary="Orders the accesses around it between threads",
    properties={"ordering": ORDERING.constraint, "syncscope": OPTIONAL_STRING},
    syntax=f"{_SCOPE} $ordering attr-dict",
)


def _is_weaker(op: Operation, name: str, ordering: str) -> bool:
    return op.integer(name) < ORDERING.get(ordering).value


@ATOMICRMW.verifier
def _verify_update(op: Operation) -> None:
    type, operation = op.operands[1].type, ATOMIC_OPERATION.keyword(op.attribute_view["bin_op"])
    if operation.startswith("f"):
        if types.is_vector(type) and not types.is_float(element_type(type)):
            raise op.error("expected LLVM IR floating point type for vector element")
        if not types.is_vector(type) and not types.is_float(type):
            raise op.error("expected LLVM IR floating point type")
    elif operation == "xchg":
        if not _suits_atomics(type):
            raise op.error("unexpected LLVM IR type for 'xchg' bin_op")
    elif not isinstance(type, IntegerType) or type.width not in (8, 16, 32, 64):
        raise op.error("expected LLVM IR integer type")
    if _is_weaker(op, "ordering", "monotonic"):
        raise op.error("expected at least 'monotonic' ordering")


@CMPXCHG.verifier
def _verify_exchange(op: Operation) -> None:
    if not _suits_atomics(op.operands[2].type):
        raise op.error("unexpected LLVM IR type")
    if _is_weaker(op, "success_ordering", "monotonic") or _is_weaker(op, "failure_ordering", "monotonic"):
        raise op.error("ordering must be at least 'monotonic'")
    if ORDERING.keyword(op.attribute_view["failure_ordering"]) in ("release", "acq_rel"):
        raise op.error("failure ordering cannot be 'release' or 'acq_rel'")


@FENCE.verifier
def _verify_fence(op: Operation) -> None:
    if _is_weaker(op, "ordering", "acquire"):
        raise op.error("can be given only acquire, release, acq_rel, and seq_cst orderings")
