"""The ops of `cf`, their invariants, and functions that make them."""

from __future__ import annotations

from typing import Final

from pyasyncopt.ir.attributes import i32_array, wrap_integer
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.constraints import ANY_INTEGER, ANY_TYPE, I1_TYPE, I32_ARRAY_ATTR, STRING_ATTR, AttrConstraint
from pyasyncopt.ir.declarations import WRITE, Effect, NestedVariadic, Variadic
from pyasyncopt.ir.dialect import Dialect
from pyasyncopt.ir.elements import DenseElementsAttr
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Block, Operation, Value
from pyasyncopt.ir.shaped import VectorType
from pyasyncopt.ir.traits import PURE, TERMINATOR
from pyasyncopt.ir.types import IndexType, IntegerType

DIALECT: Final = Dialect("cf")

_VALUES: Final = Variadic(ANY_TYPE)
_INTEGER_ELEMENTS: Final = AttrConstraint(
    "integer elements attribute",
    lambda found: isinstance(found, DenseElementsAttr) and isinstance(found.type.element, (IntegerType, IndexType)),
)

ASSERT: Final = DIALECT.op(
    "assert",
    summary="Stops the program with a message unless a condition holds",
    operands={"arg": I1_TYPE},
    properties={"msg": STRING_ATTR},
    effects=[Effect(WRITE)],
    syntax="$arg `,` $msg attr-dict",
)
BR: Final = DIALECT.op(
    "br",
    summary="Goes to a block",
    operands={"destOperands": _VALUES},
    successors={"dest": "destOperands"},
    traits=PURE | TERMINATOR,
    syntax="$dest (`(` $destOperands^ `:` type($destOperands) `)`)? attr-dict",
)
COND_BR: Final = DIALECT.op(
    "cond_br",
    summary="Goes to one of two blocks",
    operands={"condition": I1_TYPE, "trueDestOperands": _VALUES, "falseDestOperands": _VALUES},
    properties={"branch_weights": I32_ARRAY_ATTR.optional()},
    successors={"trueDest": "trueDestOperands", "falseDest": "falseDestOperands"},
    traits=PURE | TERMINATOR,
    syntax="$condition (`weights` `(` $branch_weights^ `)`)? `,` "
    "$trueDest (`(` $trueDestOperands^ `:` type($trueDestOperands) `)`)? `,` "
    "$falseDest (`(` $falseDestOperands^ `:` type($falseDestOperands) `)`)? attr-dict",
)
SWITCH: Final = DIALECT.op(
    "switch",
    summary="Goes to the block for an integer's value",
    operands={
        "flag": ANY_INTEGER,
        "defaultOperands": _VALUES,
        "caseOperands": NestedVariadic(ANY_TYPE, "case_operand_segments"),
    },
    properties={"case_values": _INTEGER_ELEMENTS.optional(), "case_operand_segments": I32_ARRAY_ATTR},
    successors={"defaultDestination": "defaultOperands", "caseDestinations": "caseOperands"},
    traits=PURE | TERMINATOR,
)


@COND_BR.local_verifier
def _verify_weights(op: Operation) -> None:
    weights = op.integers("branch_weights") if "branch_weights" in op.attribute_view else []
    if weights and len(weights) != 2:
        raise op.plain_error(f"expects number of branch weights to match number of successors: {len(weights)} vs 2")
    if weights and not any(weights):
        raise op.plain_error("branch weights cannot all be zero")


@SWITCH.verifier
def _verify_switch(op: Operation) -> None:
    values, flag, count = op.attribute_view.get("case_values"), op.operands[0].type, 0
    if isinstance(values, DenseElementsAttr):
        if values.type.element is not flag:
            raise op.error(f"'flag' type ('{flag}') should match case value type ('{values.type.element}')")
        count = values.type.element_count
    cases = len(op.successors) - 1
    if count != cases:
        raise op.error(f"number of case values ({count}) should match number of case destinations ({cases})")
    lists = len(op.integers("case_operand_segments"))
    if lists < cases:
        raise op.error(f"number of case operand lists ({lists}) should match number of case destinations ({cases})")


def case_values(op: Operation) -> list[int]:
    """Of a `cf.switch`, one for each successor after the default."""
    values = op.attribute_view.get("case_values")
    if not isinstance(values, DenseElementsAttr):
        return []
    return list(values.values) * (len(op.successors) - 1 if values.is_splat else 1)


def case_properties(flag: Type, values: list[int], operand_counts: list[int]) -> dict[str, Attribute]:
    properties: dict[str, Attribute] = {"case_operand_segments": i32_array(operand_counts)}
    if values:
        elements = [wrap_integer(flag, value) for value in values]
        properties["case_values"] = DenseElementsAttr.get(VectorType.get([len(values)], flag), elements)
    return properties


def branch(builder: Builder, target: Block, operands: list[Value] | None = None) -> Operation:
    return builder.create(BR, [operands], [], successors=[target])


def cond_branch(
    builder: Builder,
    condition: Value,
    if_true: Block,
    if_false: Block,
    true_operands: list[Value] | None = None,
    false_operands: list[Value] | None = None,
) -> Operation:
    return builder.create(COND_BR, [condition, true_operands, false_operands], [], successors=[if_true, if_false])


def switch(
    builder: Builder, flag: Value, values: list[int], targets: list[Block], operands: list[list[Value]]
) -> Operation:
    """`targets` and `operands` start with the default, then have an entry for each of the `values`."""
    properties = case_properties(flag.type, values, [len(handed) for handed in operands[1:]])
    case_operands = [operand for handed in operands[1:] for operand in handed]
    return builder.create(SWITCH, [flag, operands[0], case_operands], [], properties, targets)
