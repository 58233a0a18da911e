"""`map`, `reduce`, `transpose` and `broadcast`: the structured ops whose results follow from their outputs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Final

from pyasyncopt.dialects.common.extents import is_permutation
from pyasyncopt.dialects.linalg.bodies import build_body, first_input, has_body
from pyasyncopt.dialects.linalg.structured import (
    YIELD,
    Loops,
    inputs_of,
    outputs_of,
    projection,
    scalar_type,
    shape_of,
    structured_op,
)
from pyasyncopt.dialects.linalg.syntax import parse_operands, print_operands
from pyasyncopt.ir.affine import AffineMap
from pyasyncopt.ir.attributes import DenseArrayAttr, sorted_names, spell_entries
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.constraints import ANY_TENSOR, I64_ARRAY_ATTR, ONE_BLOCK, AttrConstraint, TypeConstraint
from pyasyncopt.ir.declarations import Arity, Variadic
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.dialect import find_op, foreign_op
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Region, Value
from pyasyncopt.ir.shaped import MemRefType, TensorType
from pyasyncopt.ir.traits import SAME_VARIADIC_SIZE
from pyasyncopt.ir.types import I64

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer
    from pyasyncopt.syntax.state import OpState

_ARRAY: Final = TypeConstraint(
    "memref of any type values or ranked tensor of any type values",
    lambda type: isinstance(type, (MemRefType, TensorType)),
)
_INCREASING: Final = I64_ARRAY_ATTR.where(
    "i64 dense array attribute should be in increasing order",
    lambda array: isinstance(array, DenseArrayAttr) and list(array.values) == sorted(set(array.values)),
)


def _primitive(
    mnemonic: str,
    summary: str,
    result_name: str,
    loops: Callable[[Operation], Loops],
    operands: dict[str, TypeConstraint | Arity],
    properties: dict[str, AttrConstraint],
    region: str = "region",
) -> OpDef:
    definition = structured_op(
        mnemonic,
        summary,
        loops,
        properties,
        operands=operands,
        results={"result": Variadic(ANY_TENSOR)},
        regions={region: ONE_BLOCK},
        traits=SAME_VARIADIC_SIZE,
    )
    definition.result_names(lambda op: [result_name])
    definition.argument_names(lambda op: ["in"] * len(inputs_of(op)) + ["init"] * len(outputs_of(op)))
    definition.parser(_parse)
    definition.printer(_print)
    if region == "region":  # the other two show their bodies
        definition.custom_form_test(lambda op: has_body(op, first_input))
    return definition


def _payload_operands(definition: OpDef, arguments: list[Value]) -> list[Value]:
    """What the short form's one op is applied to."""
    return arguments[:-1] if definition is MAP else arguments[-1:] + arguments[:-1]


# primitive ::= payload? operands (keyword `=` `[` integer,* `]`)? attribute-dict? (`(` argument,* `)` region)?
# payload   ::= `{` op-name attribute-dict? `}`
def _parse(parser: Parser, state: OpState) -> None:
    shows_body = state.definition in (MAP, REDUCE)
    payload = _parse_payload(parser) if shows_body and parser.accept("{") else None
    outputs = parse_operands(parser, state)
    state.result_types = [output.type for output in outputs if isinstance(output.type, TensorType)]
    for name in state.definition.properties:
        parser.expect_keyword(name)
        parser.expect("=")
        state.attributes[name] = parser.dense_array_body(I64)
    parser.optional_attribute_dict(state)
    if shows_body and payload is None:
        state.add_region(parser.region(parser.arguments("(", with_type=True) if parser.token == "(" else []))
    elif not state.operands:
        state.add_region(Region())
    elif payload is None:
        body = state.add_region(build_body(first_input, state)).entry
        for argument in body.arguments:
            argument.argument_location = state.operands[argument.index].location
    else:
        body = state.add_region(Region()).add_block([scalar_type(operand.type) for operand in state.operands])
        operands = _payload_operands(state.definition, body.arguments)
        body.append(Operation(payload[0], state.location, operands, body.argument_types[-1:], payload[1]))
        Builder.at_end(body, state.location).create(YIELD, body.terminator.results)


def _parse_payload(parser: Parser) -> tuple[OpDef, dict[str, Attribute]]:
    start, name = parser.start, parser.optional_keyword()
    if name is None:
        raise parser.error("expected bare identifier or keyword")
    definition = find_op(name)
    if definition is None and not parser.allow_unregistered:
        raise parser.custom_error(f"the op '{name}' of its short form is unknown", start)
    attributes: dict[str, Attribute] = {}
    if parser.token == "{":
        parser.attribute_dict(attributes)
    parser.expect("}")
    return definition or foreign_op(name), attributes


def _payload(op: Operation) -> Operation | None:
    """The one op of a body that the short form can stand for."""
    payload, terminator = op.body.first, op.body.terminator
    if (
        payload is None
        or payload.next is not terminator
        or payload.regions
        or not payload.operands
        or terminator.attributes
    ):
        return None
    takes_arguments = payload.operands == _payload_operands(op.definition, op.body.arguments)
    return payload if takes_arguments and len(payload.results) == 1 and terminator.operands == payload.results else None


def _print(printer: Printer, op: Operation) -> None:
    shows_body = op.definition in (MAP, REDUCE)
    payload = _payload(op) if shows_body else None
    if payload is not None:
        printer.write(f" {{ {payload.name}")
        has_no_flags = str(payload.attributes.get("fastmath")) == "#arith.fastmath<none>"
        names = [name for name in payload.attributes if not (name == "fastmath" and has_no_flags)]
        if names:
            printer.write(" " + spell_entries(printer.spelling, payload.attributes, sorted_names(names)))
        printer.write(" }")
    print_operands(printer, op)
    for name in op.definition.properties:
        printer.write(f" {name} = [{_listed(op.integers(name))}] ")
    printer.optional_attribute_dict(op, list(op.definition.properties))
    if shows_body and payload is None:
        outer = printer.line_start
        printer.indent()
        printer.newline()
        printer.write("(")
        for argument in op.body.arguments:
            printer.write(", " if argument.index else "")
            printer.argument(argument)
        printer.write(") ")
        printer.region(op.regions[0], entry_arguments=False)
        printer.line_start = outer


def _listed(numbers: Sequence[int]) -> str:
    return ", ".join(map(str, numbers))


def _map_loops(op: Operation) -> Loops:
    rank = len(shape_of(op.value("init")))
    return Loops([AffineMap.identity(rank)] * len(op.operands), [False] * rank)


MAP: Final[OpDef] = _primitive(
    "map", "Runs its body elementwise", "mapped", _map_loops, {"inputs": Variadic(_ARRAY), "init": _ARRAY}, {}, "mapper"
)


@MAP.verifier
def _verify_map(op: Operation) -> None:
    arguments, wanted = op.body.arguments, shape_of(op.value("init"))
    if len(op.operands) != len(arguments):
        raise op.error(
            f"expects number of operands to match the arity of mapper, but got: {len(op.operands)} and {len(arguments)}"
        )
    for input, argument in zip(inputs_of(op), arguments, strict=False):
        if scalar_type(input.type) is not argument.type:
            raise op.error(
                f"expected element type of input '{scalar_type(input.type)}' to match bbArg type '{argument.type}'"
            )
    for input in inputs_of(op):
        if shape_of(input) != wanted:
            raise op.error(
                f"expected shape of input ({_listed(shape_of(input))}) to match shape of output ({_listed(wanted)})"
            )


def _other_dims(op: Operation, rank: int) -> list[int]:
    listed = op.integers("dimensions")
    return [dim for dim in range(rank) if dim not in listed]


def _reduce_loops(op: Operation) -> Loops:
    rank = len(shape_of(op.operands[0]))
    kept = _other_dims(op, rank)
    maps = [AffineMap.identity(rank)] * len(inputs_of(op)) + [projection(rank, kept)] * len(outputs_of(op))
    return Loops(maps, [dim not in kept for dim in range(rank)])


REDUCE: Final[OpDef] = _primitive(
    "reduce",
    "Combines the elements along some dimensions with its body",
    "reduced",
    _reduce_loops,
    {"inputs": Variadic(_ARRAY), "inits": Variadic(_ARRAY)},
    {"dimensions": _INCREASING},
    "combiner",
)


@REDUCE.verifier
def _verify_reduce(op: Operation) -> None:
    groups = {"input": inputs_of(op), "output": outputs_of(op)}
    if not groups["input"]:
        raise op.error("expected at least one input and one output")
    for noun, values in groups.items():
        for index, value in enumerate(values):
            if shape_of(value) != shape_of(values[0]):
                raise op.error(
                    f"expects all {noun}s to have the same shapes. Shape at {noun}-index {index} is not equal to the "
                    f"shape at {noun}-index 0."
                )
    shape, given = shape_of(groups["input"][0]), shape_of(groups["output"][0])
    if not all(0 <= dim < len(shape) for dim in op.integers("dimensions")):
        raise op.error(f"dimensions for reduction should be in the range [0, {len(shape) - 1}].")
    wanted = tuple([shape[dim] for dim in _other_dims(op, len(shape))])
    if len(wanted) != len(given):
        raise op.error(f"number of dimensions after reduction {len(wanted)} doesn't match the init rank {len(given)}")
    if wanted != given:
        raise op.error(
            f"init dimensions [{_listed(given)}] doesn't match input dimensions after reduction [{_listed(wanted)}]"
        )
    if len(op.body.arguments) != len(op.operands):
        raise op.error("mismatching number of operands and block arguments")
    for argument in op.body.arguments:
        element = scalar_type(op.operands[argument.index].type)
        if element is not argument.type:
            noun = "input" if argument.index < len(groups["input"]) else "output"
            raise op.error(
                f"{noun} element type '{element}' does not match corresponding block argument type '{argument.type}'"
            )


def _transpose_loops(op: Operation) -> Loops:
    order = op.integers("permutation")
    inverse = sorted(range(len(order)), key=order.__getitem__)
    return Loops([projection(len(order), inverse), AffineMap.identity(len(order))], [False] * len(order))


TRANSPOSE: Final = _primitive(
    "transpose",
    "Copies elements with the dimensions permuted",
    "transposed",
    _transpose_loops,
    {"input": _ARRAY, "init": _ARRAY},
    {"permutation": I64_ARRAY_ATTR},
)


@TRANSPOSE.verifier
def _verify_transpose(op: Operation) -> None:
    order, input, init = op.integers("permutation"), shape_of(op.value("input")), shape_of(op.value("init"))
    if not is_permutation(order):
        raise op.error("permutation is not valid")
    if len(input) != len(init):
        raise op.error(f"input rank {len(input)} does not match init rank {len(init)}")
    if len(order) != len(input):
        raise op.error(f"size of permutation {len(order)} does not match the argument rank {len(input)}")
    for dim, size in enumerate(init):
        if size != input[order[dim]]:
            raise op.error(
                f"dim(result, {dim}) = {size} doesn't match dim(input, permutation[{dim}]) = {input[order[dim]]}"
            )


def _broadcast_loops(op: Operation) -> Loops:
    rank = len(shape_of(op.value("init")))
    return Loops([projection(rank, _other_dims(op, rank)), AffineMap.identity(rank)], [False] * rank)


BROADCAST: Final = _primitive(
    "broadcast",
    "Repeats elements along added dimensions",
    "broadcasted",
    _broadcast_loops,
    {"input": _ARRAY, "init": _ARRAY},
    {"dimensions": I64_ARRAY_ATTR},
)


@BROADCAST.verifier
def _verify_broadcast(op: Operation) -> None:
    added, input, init = op.integers("dimensions"), shape_of(op.value("input")), shape_of(op.value("init"))
    if len(input) + len(added) != len(init):
        raise op.error(
            f"input rank plus added dimensions does not match init rank. input rank: {len(input)}, "
            f"dimensions size: {len(added)}, init rank: {len(init)}"
        )
    for position, dim in enumerate(added):
        if not 0 <= dim < len(init):
            raise op.error(f"dimension {position} is out of range. expected range: [0, {len(init) - 1}], got: {dim}")
    for position, dim in enumerate(_other_dims(op, len(init))[: len(input)]):
        if input[position] != init[dim]:
            raise op.error(
                f"input dim {position} should match init dim {dim}. input: {input[position]}, init: {init[dim]}"
            )
