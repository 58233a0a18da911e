"""`llvm.func`, and the ops that leave one."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, cast

from pyasyncopt.dialects.common.function_syntax import Signature, add_dictionaries, parse_signature, print_signature
from pyasyncopt.dialects.common.functions import ARGUMENT_PROPERTIES, FUNCTION_TRAITS, MATCHES_SIGNATURE, function_type
from pyasyncopt.dialects.llvm import attributes, enums, types
from pyasyncopt.dialects.llvm.constraints import COMPATIBLE, FUNCTION_TYPE_ATTR, OPTIONAL_I64, OPTIONAL_STRING, VALUES
from pyasyncopt.dialects.llvm.dialect import DIALECT
from pyasyncopt.dialects.llvm.linkage import (
    IN_COMDAT,
    LINKED,
    LINKED_NAMES,
    parse_comdat,
    parse_linkage,
    print_comdat,
    spell_linkage,
    verify_comdat,
)
from pyasyncopt.dialects.llvm.type_syntax import function_complaint
from pyasyncopt.ir.attributes import UNIT, IntegerAttr, StringAttr, TypeAttr
from pyasyncopt.ir.constraints import (
    ANY_REGION,
    ARRAY_ATTR,
    BOOL_ATTR,
    FLAT_SYMBOL_REF_ATTR,
    I32_ARRAY_ATTR,
    I32_ATTR,
    UNIT_ATTR,
)
from pyasyncopt.ir.declarations import Optional
from pyasyncopt.ir.families import DialectAttr
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.symbols import SYMBOL_NAME
from pyasyncopt.ir.traits import AFFINE_SCOPE, ALLOCATION_SCOPE, PUBLIC_DECLARATION, PURE, RETURN_LIKE, TERMINATOR
from pyasyncopt.ir.types import I32

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer
    from pyasyncopt.syntax.state import OpState

_FLAGS: Final = """convergent no_inline always_inline inline_hint no_unwind will_return optimize_none arm_streaming
    arm_locally_streaming arm_streaming_compatible arm_new_za arm_in_za arm_out_za arm_inout_za arm_preserves_za"""
_STRINGS: Final = """sym_visibility garbageCollector section target_cpu tune_cpu reciprocal_estimates
    prefer_vector_width denormal_fp_math denormal_fp_math_f32 fp_contract instrument_function_entry
    instrument_function_exit"""
_SHOWN: Final = [*LINKED_NAMES, "function_type", "arg_attrs", "res_attrs", "CConv", "comdat", "vscale_range"]

FUNC: Final = DIALECT.op(
    "func",
    summary="A function, or the declaration of one",
    properties={
        **LINKED,
        **IN_COMDAT,
        **ARGUMENT_PROPERTIES,
        **enums.CALLING,
        **attributes.OF_FUNCTIONS,
        **dict.fromkeys(_FLAGS.split(), UNIT_ATTR),
        **dict.fromkeys(_STRINGS.split(), OPTIONAL_STRING),
        **dict.fromkeys(["no_infs_fp_math", "no_nans_fp_math", "no_signed_zeros_fp_math"], BOOL_ATTR.optional()),
        **dict.fromkeys(["work_group_size_hint", "reqd_work_group_size"], I32_ARRAY_ATTR.optional()),
        "function_type": FUNCTION_TYPE_ATTR,
        "linkage": enums.LINKAGE.constraint.defaulting_to(enums.EXTERNAL),
        "personality": FLAT_SYMBOL_REF_ATTR.optional(),
        "passthrough": ARRAY_ATTR.optional(),
        "function_entry_count": OPTIONAL_I64,
        "alignment": OPTIONAL_I64,
        "intel_reqd_sub_group_size": I32_ATTR.optional(),
    },
    regions={"body": ANY_REGION},
    traits=FUNCTION_TRAITS | AFFINE_SCOPE | ALLOCATION_SCOPE | PUBLIC_DECLARATION,
    rules=[MATCHES_SIGNATURE],
)
RETURN: Final = DIALECT.op(
    "return",
    summary="Leaves a function, or gives a global its value",
    operands={"arg": Optional(COMPATIBLE)},
    traits=PURE | RETURN_LIKE | TERMINATOR,
    syntax="attr-dict ($arg^ `:` type($arg))?",
)
RESUME: Final = DIALECT.op(
    "resume",
    summary="Goes on unwinding for an exception",
    operands={"value": COMPATIBLE},
    traits=TERMINATOR,
    syntax="$value attr-dict `:` type($value)",
)
LANDINGPAD: Final = DIALECT.op(
    "landingpad",
    summary="Receives the exceptions that its clauses name",
    operands={"clauses": VALUES},
    results={"res": COMPATIBLE},
    properties={"cleanup": UNIT_ATTR},
)
BLOCKTAG: Final = DIALECT.op(
    "blocktag",
    summary="Marks its block, so that its address can be taken",
    properties={"tag": attributes.BLOCK_TAG},
    syntax="$tag attr-dict",
)
_CHECKED_TOGETHER: Final = frozenset([LANDINGPAD, RESUME, BLOCKTAG])  # within a function


def declared_type(function: Operation) -> Type:
    """The `!llvm.func` of a function."""
    return cast(TypeAttr, function.attribute_view["function_type"]).value


def enclosing_function(op: Operation) -> Operation | None:
    parent = op.parent_op
    while parent is not None and parent.definition is not FUNC:
        parent = parent.parent_op
    return parent


# func ::= linkage cconv? symbol signature (`vscale_range` `(` integer `,` integer `)`)? comdat?
#          (`attributes` attribute-dict)? region?
@FUNC.parser
def _parse_function(parser: Parser, state: OpState) -> None:
    parse_linkage(parser, state)
    state.attributes["CConv"] = enums.optional_keyword(parser, enums.CONVENTION, "ccc")
    start = parser.start
    state.attributes[SYMBOL_NAME] = StringAttr.get(parser.symbol_name())
    signature = parse_signature(parser, may_be_variadic=True)
    state.attributes["function_type"] = TypeAttr.get(_checked_type(parser, signature, start))
    if parser.accept("vscale_range"):
        parser.expect("(")
        least = IntegerAttr.get(I32, parser.integer())
        parser.expect(",")
        state.attributes["vscale_range"] = attributes.VSCALE_RANGE.get(least, IntegerAttr.get(I32, parser.integer()))
        parser.expect(")")
    parse_comdat(parser, state)
    parser.optional_attribute_dict_with_keyword(state)
    add_dictionaries(state, "arg_attrs", [argument.attributes for argument in signature.arguments])
    add_dictionaries(state, "res_attrs", signature.result_attributes)
    state.add_region(parser.optional_region(signature.arguments))


def _checked_type(parser: Parser, signature: Signature, start: int) -> Type:
    failure = "failed to construct function type: expected"
    if len(signature.results) > 1:
        raise parser.custom_error(f"{failure} zero or one function result", start)
    inputs = [argument.type for argument in signature.arguments]
    if not all(types.is_compatible(input) for input in inputs):
        raise parser.custom_error(f"{failure} LLVM type for function arguments", start)
    result = signature.results[0] if signature.results else types.VOID
    if not types.is_compatible(result):
        raise parser.custom_error(f"{failure} LLVM type for function results'{result}'", start)
    complaint = function_complaint(result, inputs)
    if complaint:
        raise parser.custom_error(complaint, start)
    return types.function(result, inputs, signature.is_variadic)


@FUNC.printer
def _print_function(printer: Printer, op: Operation) -> None:
    printer.write(f"{spell_linkage(op, 'external')}{enums.spell_keyword(op, 'CConv', enums.CONVENTION, 'ccc')} ")
    printer.symbol_name(op.string(SYMBOL_NAME))
    print_signature(printer, op, is_variadic=types.is_variadic(declared_type(op)))
    if "vscale_range" in op.attribute_view:
        least, most = op.attribute("vscale_range", DialectAttr).parameters
        printer.write(f" vscale_range({least.value}, {most.value})")
    print_comdat(printer, op)
    printer.optional_attribute_dict(op, _SHOWN, keyword=True)
    if not op.regions[0].is_empty:
        printer.write(" ")
        printer.region(op.regions[0], entry_arguments=False)


@FUNC.verifier
def _verify_function(op: Operation) -> None:
    linkage = enums.LINKAGE.keyword(op.attribute_view["linkage"])
    if linkage == "common":
        raise op.error("functions cannot have 'common' linkage")
    if op.regions[0].is_empty:
        if linkage not in ("external", "extern_weak"):
            raise op.error("external functions must have 'external' or 'extern_weak' linkage")
        return
    if "no_inline" in op.attribute_view and "always_inline" in op.attribute_view:
        raise op.plain_error("no_inline and always_inline attributes are incompatible")
    if "optimize_none" in op.attribute_view and "no_inline" not in op.attribute_view:
        raise op.error("with optimize_none must also be no_inline")
    marked = [each for each in op.regions[0].walk() if each.definition in _CHECKED_TOGETHER]
    if marked:
        _verify_exception_types(op, marked)
        _verify_block_tags([each for each in marked if each.definition is BLOCKTAG])


FUNC.symbol_verifier(verify_comdat)


def _verify_exception_types(function: Operation, ops: list[Operation]) -> None:
    common: Type | None = None
    for op in ops:
        values = op.results if op.definition is LANDINGPAD else op.operands
        if values and common not in (None, values[0].type):
            side = "result" if op.definition is LANDINGPAD else "input"
            raise function.plain_error(f"'{op.name}' should have a consistent {side} type inside a function")
        common = values[0].type if values else common


def _verify_block_tags(ops: list[Operation]) -> None:
    seen: set[DialectAttr] = set()
    for op in ops:
        tag = op.attribute_view.get("tag")
        if isinstance(tag, DialectAttr):
            if tag in seen:
                raise op.plain_error(f"duplicate block tag '{tag.parameters[0]}' in the same function: ")
            seen.add(tag)


@FUNC.region_verifier
def _verify_arguments(op: Operation) -> None:
    arguments = [] if op.regions[0].is_empty else op.body.argument_types
    for type in dict.fromkeys(arguments):  # a few types, many times over
        if not types.is_compatible(type):
            raise op.error(f"entry block argument #{arguments.index(type)} is not of LLVM type")


@RETURN.verifier
def _verify_return(op: Operation) -> None:
    function = enclosing_function(op)
    if function is None:
        return
    results = function_type(function).results
    if op.operand_types == results:
        return
    complaint = "mismatching result types" if op.operands else "expected 1 operand"
    raise op.error(complaint if results else "expected no operands").note(
        function.location, "when returning from function"
    )


# landingpad ::= `cleanup`? (`(` (`catch` | `filter`) ssa-use `:` type `)`)* attribute-dict? `:` type
@LANDINGPAD.parser
def _parse_landingpad(parser: Parser, state: OpState) -> None:
    if parser.accept("cleanup"):
        state.attributes["cleanup"] = UNIT
    while parser.accept("(") and (parser.accept("filter") or parser.accept("catch")):
        clause = parser.operand()
        state.operands.append(parser.resolve(clause, parser.colon_type()))
        parser.expect(")")
    parser.optional_attribute_dict(state)
    state.result_types = [parser.colon_type()]


@LANDINGPAD.printer
def _print_landingpad(printer: Printer, op: Operation) -> None:
    printer.write(" cleanup " if "cleanup" in op.attribute_view else " ")
    for clause in op.operands:
        printer.write(f"({'filter' if types.ARRAY.matches(clause.type) else 'catch'} {clause.label} : ")
        printer.type(clause.type)
        printer.write(") ")
    printer.optional_attribute_dict(op, ["cleanup"])
    printer.write(": ")
    printer.type(op.result.type)
