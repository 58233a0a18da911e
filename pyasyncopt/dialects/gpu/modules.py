"""Where device code lives: `gpu.module`, its functions, and `gpu.binary`."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.common.function_syntax import add_dictionaries, parse_signature, print_signature
from pyasyncopt.dialects.common.functions import (
    FUNCTION_TRAITS,
    SIGNATURE_PROPERTIES,
    function_type,
    verify_argument_attributes,
)
from pyasyncopt.dialects.gpu.attributions import (
    WORKGROUP_COUNT,
    print_attributions,
    private_attributions,
    private_start,
    verify_attributions,
    workgroup_attributions,
)
from pyasyncopt.dialects.gpu.dialect import DIALECT
from pyasyncopt.dialects.gpu.objects import OBJECT, SELECT_OBJECT, may_be_target
from pyasyncopt.ir import traits
from pyasyncopt.ir.attributes import UNIT, ArrayAttr, DenseArrayAttr, IntegerAttr, StringAttr
from pyasyncopt.ir.constraints import (
    ANY_ATTR,
    ANY_REGION,
    ANY_TYPE,
    ARRAY_ATTR,
    DICTIONARY_ARRAY_ATTR,
    I32_ARRAY_ATTR,
    ONE_BLOCK,
    SYMBOL_NAME_ATTR,
    AttrConstraint,
)
from pyasyncopt.ir.declarations import WITH_CONSTRAINTS, Rule, Variadic
from pyasyncopt.ir.dialect import is_unexplained
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.symbols import SYMBOL_NAME
from pyasyncopt.ir.types import I64
from pyasyncopt.syntax.format import define_directive
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.printer import Printer
from pyasyncopt.syntax.state import Argument, OpState

KERNEL: Final = "gpu.kernel"
SIZE_HINTS: Final = ("known_block_size", "known_cluster_size", "known_grid_size")


def _filled_array_of(element: AttrConstraint, summary: str) -> AttrConstraint:
    return ARRAY_ATTR.where(
        f"{summary} with at least 1 elements",
        lambda array: isinstance(array, ArrayAttr) and bool(array.values) and all(map(element.accepts, array.values)),
    )


_HANDLER: Final = ANY_ATTR.where(
    "any attribute with the `OffloadingTranslationAttrTrait` trait.",
    lambda attribute: SELECT_OBJECT.matches(attribute) or is_unexplained(attribute),
).optional()

MODULE: Final = DIALECT.op(
    "module",
    summary="Holds the functions that are compiled for a device",
    properties={
        "sym_name": SYMBOL_NAME_ATTR,
        "targets": _filled_array_of(AttrConstraint("", may_be_target), "array of GPU target attributes").optional(),
        "offloadingHandler": _HANDLER,
    },
    regions={"bodyRegion": ONE_BLOCK},
    traits=traits.ISOLATED
    | traits.SYMBOL
    | traits.SYMBOL_TABLE
    | traits.NO_REGION_ARGUMENTS
    | traits.NO_TERMINATOR
    | traits.SINGLE_BLOCK
    | traits.GRAPH_REGIONS,
    syntax="$sym_name (`<` $offloadingHandler^ `>`)? ($targets^)? attr-dict-with-keyword $bodyRegion",
)


def _parse_handler(parser: Parser, state: OpState) -> tuple[Attribute]:
    if not parser.accept("<"):
        return (SELECT_OBJECT.get(None),)
    handler = parser.attribute()
    parser.expect(">")
    return (handler,)


def _print_handler(printer: Printer, op: Operation, handler: Attribute | None) -> None:
    if handler is not None and handler is not SELECT_OBJECT.get(None):
        printer.write("<")
        printer.attribute(handler)
        printer.write(">")


define_directive("OffloadingHandler", _parse_handler, _print_handler)

BINARY: Final = DIALECT.op(
    "binary",
    summary="Holds compiled device code",
    properties={
        "sym_name": SYMBOL_NAME_ATTR,
        "offloadingHandler": _HANDLER,
        "objects": _filled_array_of(AttrConstraint("", OBJECT.matches), "an array of GPU object attributes"),
    },
    traits=traits.SYMBOL,
    syntax="$sym_name custom<OffloadingHandler>($offloadingHandler) attr-dict $objects",
)


def is_kernel(function: Operation) -> bool:
    return function.attributes.get(KERNEL) is UNIT


def _verify_definition(op: Operation) -> None:
    if is_kernel(op) and function_type(op).results:
        raise op.error("expected void return type for kernel function")
    if op.regions[0].is_empty:
        raise op.error("expected body with at least one block")


_SIZE_HINT: Final = I32_ARRAY_ATTR.where(
    "i32 dense array attribute with 3 elements (if present)",
    lambda sizes: isinstance(sizes, DenseArrayAttr) and len(sizes.values) == 3,
).optional()

FUNC: Final = DIALECT.op(
    "func",
    summary="A kernel, or a function that kernels call",
    properties={
        **SIGNATURE_PROPERTIES,
        **dict.fromkeys(SIZE_HINTS, _SIZE_HINT),
        "private_attrib_attrs": DICTIONARY_ARRAY_ATTR.optional(),
        "workgroup_attrib_attrs": DICTIONARY_ARRAY_ATTR.optional(),
    },
    regions={"body": ANY_REGION},
    traits=FUNCTION_TRAITS | traits.AFFINE_SCOPE | traits.ALLOCATION_SCOPE,
    rules=[Rule(_verify_definition, WITH_CONSTRAINTS)],  # ahead of the symbol's check, which knows declarations
    parents=["gpu.module"],
)
_SHOWN_IN_FUNC: Final = [
    *SIGNATURE_PROPERTIES,
    *(SYMBOL_NAME, KERNEL, WORKGROUP_COUNT, "private_attrib_attrs", "workgroup_attrib_attrs"),
]


@FUNC.verifier
def verify_func(op: Operation) -> None:
    verify_argument_attributes(op)
    arguments = op.body.arguments
    if len(arguments) < private_start(op):
        raise op.error(f"expected at least {private_start(op)} arguments to body region")
    for index, type in enumerate(function_type(op).inputs):
        if arguments[index].type is not type:
            raise op.error(
                f"expected body region argument #{index} to be of type '{type}', got '{arguments[index].type}'"
            )
    verify_attributions(op)


# func ::= symbol-name signature (`workgroup` buffers)? (`private` buffers)? `kernel`? attributes? region
@FUNC.parser
def parse_func(parser: Parser, state: OpState) -> None:
    state.attributes[SYMBOL_NAME] = StringAttr.get(parser.symbol_name())
    start = parser.start
    signature = parse_signature(parser)
    if signature.arguments and not signature.arguments[0].name:
        raise parser.custom_error("gpu.func requires named arguments", start)
    signature.add_to(state)
    workgroup = _parse_buffers(parser, state, "workgroup")
    state.attributes[WORKGROUP_COUNT] = IntegerAttr.get(I64, len(workgroup))
    private = _parse_buffers(parser, state, "private")
    if parser.accept("kernel"):
        state.attributes[KERNEL] = UNIT
    parser.optional_attribute_dict_with_keyword(state)
    state.add_region(parser.region(signature.arguments + workgroup + private))


def _parse_buffers(parser: Parser, state: OpState, keyword: str) -> list[Argument]:
    if not parser.accept(keyword):
        return []
    buffers = parser.delimited("(", lambda: parser.argument(with_type=True, with_attributes=True), " in argument list")
    add_dictionaries(state, f"{keyword}_attrib_attrs", [buffer.attributes for buffer in buffers])
    return buffers


@FUNC.printer
def print_func(printer: Printer, op: Operation) -> None:
    printer.write(" ")
    printer.symbol_name(op.string(SYMBOL_NAME))
    print_signature(printer, op)
    print_attributions(printer, "workgroup", workgroup_attributions(op), op.attributes.get("workgroup_attrib_attrs"))
    print_attributions(printer, "private", private_attributions(op), op.attributes.get("private_attrib_attrs"))
    if is_kernel(op):
        printer.write(" kernel")
    printer.optional_attribute_dict(op, _SHOWN_IN_FUNC, keyword=True)
    printer.write(" ")
    printer.region(op.regions[0], entry_arguments=False)


RETURN: Final = DIALECT.op(
    "return",
    summary="Ends a `gpu.func`",
    operands={"operands": Variadic(ANY_TYPE)},
    traits=traits.PURE | traits.TERMINATOR,
    parents=["gpu.func"],
    syntax="attr-dict ($operands^ `:` type($operands))?",
)


@RETURN.verifier
def verify_return(op: Operation) -> None:
    function = op.parent_op
    assert function is not None
    results = function_type(function).results
    if len(op.operands) != len(results):
        raise op.error(f"expected {len(results)} result operands").note(function.location, "return type declared here")
    for index, operand in enumerate(op.operands):
        if operand.type is not results[index]:
            raise op.error(f"unexpected type `'{operand.type}'' for operand #{index}")
