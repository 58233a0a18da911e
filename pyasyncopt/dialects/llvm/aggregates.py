"""Reading and replacing the parts of structs, arrays and vectors."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, cast

from pyasyncopt.dialects.llvm import types
from pyasyncopt.dialects.llvm.constraints import COMPATIBLE, PRIMITIVE, VECTOR
from pyasyncopt.dialects.llvm.dialect import DIALECT
from pyasyncopt.ir.attributes import DenseArrayAttr
from pyasyncopt.ir.constraints import ANY_SIGNLESS_INTEGER, I32_ARRAY_ATTR, I64_ARRAY_ATTR, TypeConstraint
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.interning import cache
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.rules import all_types_match, type_follows
from pyasyncopt.ir.shaped import VectorType, element_type
from pyasyncopt.ir.traits import PURE
from pyasyncopt.syntax.format import define_directive

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer
    from pyasyncopt.syntax.state import OpState

_AGGREGATE: Final = TypeConstraint("LLVM aggregate type", types.is_aggregate)

_parts: Final[dict[Type, dict[Attribute, Type]]] = cache()


def _find_part(container: Type, position: Attribute) -> Type | str:
    """The type at `position`, or why there is none."""
    known = _parts.get(container)
    if known is not None and position in known:
        return known[position]
    if not types.is_compatible(container):
        return f"expected LLVM IR Dialect type, got '{container}'"
    part = container
    for index in cast(DenseArrayAttr, position).values:
        if not types.is_aggregate(part):
            return f"expected LLVM IR structure/array type, got: '{part}'"
        is_array = types.ARRAY.matches(part)
        if not 0 <= index < (types.array_size(part) if is_array else len(types.members(part))):
            return f"position out of bounds: {index}"
        part = types.array_element(part) if is_array else types.member(part, index)
    _parts.setdefault(container, {})[position] = part
    return part


def _checked_part(op: Operation) -> Type:
    part = _find_part(op.operands[0].type, op.attribute_view["position"])
    if isinstance(part, str):
        raise op.error(part)
    return part


def part_type_at(parser: Parser, state: OpState, container: Type, position: Attribute) -> tuple[Type]:
    part = _find_part(container, position)
    if isinstance(part, str):
        raise parser.custom_error(part)
    return (part,)


def _shuffled(vector: Type, mask: Attribute) -> Type:
    return VectorType.get([len(cast(DenseArrayAttr, mask).values)], element_type(vector), [types.is_scalable(vector)])


def shuffled_type_by(parser: Parser, state: OpState, vector: Type, mask: Attribute) -> tuple[Type]:
    if not types.is_vector(vector):
        raise parser.custom_error("expected an LLVM compatible vector type")
    if not cast(DenseArrayAttr, mask).values:
        raise parser.custom_error("expected a mask of at least one element")
    return (_shuffled(vector, mask),)


def _print_nothing(printer: Printer, op: Operation, result: object, source: object, position: object) -> None:
    pass


define_directive("llvm.PartType", part_type_at, _print_nothing)
define_directive("llvm.ShuffledType", shuffled_type_by, _print_nothing)

EXTRACTVALUE: Final = DIALECT.op(
    "extractvalue",
    summary="A part of a struct or an array",
    operands={"container": _AGGREGATE},
    results={"res": COMPATIBLE},
    properties={"position": I64_ARRAY_ATTR},
    traits=PURE,
    syntax="$container `` $position attr-dict `:` type($container) "
    "custom<PartType>(type($res), ref(type($container)), ref($position))",
)
INSERTVALUE: Final = DIALECT.op(
    "insertvalue",
    summary="A struct or an array with one part replaced",
    operands={"container": _AGGREGATE, "value": PRIMITIVE},
    results={"res": _AGGREGATE},
    properties={"position": I64_ARRAY_ATTR},
    traits=PURE,
    rules=[all_types_match("container", "res")],
    syntax="$value `,` $container `` $position attr-dict `:` type($container) "
    "custom<PartType>(type($value), ref(type($container)), ref($position))",
)


@EXTRACTVALUE.result_inference
def _infer_part(operands: list[Type], attributes: dict[str, Attribute]) -> list[Type]:
    part = _find_part(operands[0], attributes["position"])
    if isinstance(part, str):
        raise TypeError(part)
    return [part]


@EXTRACTVALUE.local_verifier
def _verify_extraction(op: Operation) -> None:
    part, result = _checked_part(op), op.result.type
    if part is not result:
        raise op.error(
            f"Type mismatch: extracting from '{op.operands[0].type}' should produce '{part}' "
            f"but this op returns '{result}'"
        )


@INSERTVALUE.local_verifier
def _verify_insertion(op: Operation) -> None:
    if _checked_part(op) is not op.operands[1].type:
        raise op.error(f"Type mismatch: cannot insert '{op.operands[1].type}' into '{op.operands[0].type}'")


EXTRACTELEMENT: Final = DIALECT.op(
    "extractelement",
    summary="An element of a vector",
    operands={"vector": VECTOR, "position": ANY_SIGNLESS_INTEGER},
    results={"res": COMPATIBLE},
    traits=PURE,
    rules=[type_follows("result type matches vector element type", "vector", "res", element_type)],
    syntax="$vector `[` $position `:` type($position) `]` attr-dict `:` type($vector)",
)
INSERTELEMENT: Final = DIALECT.op(
    "insertelement",
    summary="A vector with one element replaced",
    operands={"vector": VECTOR, "value": PRIMITIVE, "position": ANY_SIGNLESS_INTEGER},
    results={"res": VECTOR},
    traits=PURE,
    rules=[
        type_follows("argument type matches vector element type", "vector", "value", element_type),
        all_types_match("res", "vector"),
    ],
    syntax="$value `,` $vector `[` $position `:` type($position) `]` attr-dict `:` type($vector)",
)
SHUFFLEVECTOR: Final = DIALECT.op(
    "shufflevector",
    summary="A vector of elements picked from two others",
    operands={"v1": VECTOR, "v2": VECTOR},
    results={"res": VECTOR},
    properties={"mask": I32_ARRAY_ATTR},
    traits=PURE,
    rules=[all_types_match("v1", "v2")],
    syntax="$v1 `,` $v2 $mask attr-dict `:` type($v1) custom<ShuffledType>(type($res), ref(type($v1)), ref($mask))",
)
SHUFFLEVECTOR.result_inference(lambda operands, attributes: [_shuffled(operands[0], attributes["mask"])])


@SHUFFLEVECTOR.custom_form_test
def _has_implied_type(op: Operation) -> bool:
    return bool(op.integers("mask")) and op.result.type is _shuffled(op.operands[0].type, op.attribute_view["mask"])


@SHUFFLEVECTOR.verifier
def _verify_shuffle(op: Operation) -> None:
    if types.is_scalable(op.operands[0].type) and any(op.integers("mask")):
        raise op.error("expected a splat operation for scalable vectors")
