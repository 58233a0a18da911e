"""Calls: of functions, of intrinsics by name, and of inline assembly."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.common.functions import ARGUMENT_PROPERTIES
from pyasyncopt.dialects.llvm import attributes, enums, types
from pyasyncopt.dialects.llvm.addresses import ADDRESSOF
from pyasyncopt.dialects.llvm.arithmetic import BITCAST
from pyasyncopt.dialects.llvm.branches import WEIGHTS, verify_weights
from pyasyncopt.dialects.llvm.constants import ZERO
from pyasyncopt.dialects.llvm.constraints import ANY_POINTER, COMPATIBLE, FUNCTION_TYPE_ATTR, VALUES
from pyasyncopt.dialects.llvm.debug_info import SUBPROGRAM
from pyasyncopt.dialects.llvm.dialect import DIALECT
from pyasyncopt.dialects.llvm.functions import FUNC, LANDINGPAD, declared_type, enclosing_function
from pyasyncopt.dialects.llvm.globals_ import IFUNC
from pyasyncopt.dialects.llvm.metadata import ALIASING
from pyasyncopt.ir import traits
from pyasyncopt.ir.attributes import ArrayAttr, StringAttr, SymbolRefAttr, TypeAttr
from pyasyncopt.ir.constraints import ARRAY_ATTR, FLAT_SYMBOL_REF_ATTR, I32_ARRAY_ATTR, STRING_ATTR, UNIT_ATTR
from pyasyncopt.ir.declarations import READ, WRITE, Effect, NestedVariadic, Optional
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.locations import UNKNOWN, FusedLocation
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.symbols import SymbolTables

BUNDLE_OPERANDS: Final = NestedVariadic(COMPATIBLE, "op_bundle_sizes")
BUNDLES: Final = {"op_bundle_sizes": I32_ARRAY_ATTR, "op_bundle_tags": ARRAY_ATTR.optional()}
_CALLEE: Final = {
    **ARGUMENT_PROPERTIES,
    **BUNDLES,
    **enums.CALLING,
    "callee": FLAT_SYMBOL_REF_ATTR.optional(),
    "var_callee_type": FUNCTION_TYPE_ATTR.optional(),
}
_TAIL_CALL: Final = enums.TAIL_CALL.constraint.defaulting_to(enums.TAIL_CALL.get("none"))
_HINTS: Final = ["convergent", "no_unwind", "will_return", "no_inline", "always_inline", "inline_hint"]

CALL: Final = DIALECT.op(
    "call",
    summary="Calls a function, by its name or through a pointer",
    operands={"callee_operands": VALUES, "op_bundle_operands": BUNDLE_OPERANDS},
    results={"result": Optional(COMPATIBLE)},
    properties={
        **_CALLEE,
        **enums.FAST,
        **ALIASING,
        **attributes.MEMORY_EFFECTS,
        **dict.fromkeys(_HINTS, UNIT_ATTR),
        "TailCallKind": _TAIL_CALL,
    },
    traits=traits.CALL,
)
INVOKE: Final = DIALECT.op(
    "invoke",
    summary="Calls a function, and goes to one block if it returns and to another if it throws",
    operands={
        "callee_operands": VALUES,
        "normalDestOperands": VALUES,
        "unwindDestOperands": VALUES,
        "op_bundle_operands": BUNDLE_OPERANDS,
    },
    results={"result": Optional(COMPATIBLE)},
    properties={**_CALLEE, **WEIGHTS},
    successors={"normalDest": "normalDestOperands", "unwindDest": "unwindDestOperands"},
    traits=traits.TERMINATOR,
)
CALL_INTRINSIC: Final = DIALECT.op(
    "call_intrinsic",
    summary="Calls any of LLVM's intrinsics by its name",
    operands={"args": VALUES, "op_bundle_operands": BUNDLE_OPERANDS},
    results={"results": Optional(COMPATIBLE)},
    properties={"intrin": STRING_ATTR, **enums.FAST, **BUNDLES, **ARGUMENT_PROPERTIES},
)
INLINE_ASM: Final = DIALECT.op(
    "inline_asm",
    summary="Runs a piece of assembly",
    operands={"operands": VALUES},
    results={"res": Optional(COMPATIBLE)},
    properties={
        "asm_string": STRING_ATTR,
        "constraints": STRING_ATTR,
        "has_side_effects": UNIT_ATTR,
        "is_align_stack": UNIT_ATTR,
        "tail_call_kind": _TAIL_CALL,
        "asm_dialect": enums.ASSEMBLY_DIALECT.constraint.optional(),
        "operand_attrs": ARRAY_ATTR.optional(),
    },
    effects=[Effect(kind, when=lambda op: "has_side_effects" in op.attribute_view) for kind in (WRITE, READ)],
    syntax="(`has_side_effects` $has_side_effects^)? (`is_align_stack` $is_align_stack^)? "
    "(`tail_call_kind` `=` $tail_call_kind^)? (`asm_dialect` `=` $asm_dialect^)? "
    "(`operand_attrs` `=` $operand_attrs^)? attr-dict $asm_string `,` $constraints "
    "operands `:` functional-type(operands, results)",
)
VA_ARG: Final = DIALECT.op(
    "va_arg",
    summary="Takes the next of a variadic function's arguments",
    operands={"arg": ANY_POINTER},
    results={"res": COMPATIBLE},
    syntax="$arg attr-dict `:` functional-type($arg, $res)",
)


def call_arguments(call: Operation) -> list[Value]:
    """Without the callee and the bundles."""
    operands = call.values_of(call.definition.operands[0])
    return operands if "callee" in call.attribute_view or call.definition is CALL_INTRINSIC else operands[1:]


def verify_bundles(op: Operation) -> None:
    tags = op.attribute_view.get("op_bundle_tags")
    given = tags.values if isinstance(tags, ArrayAttr) else ()
    for tag in given:
        if not isinstance(tag, StringAttr):
            raise op.plain_error("operand bundle tag must be a StringAttr")
    count = len(op.integers("op_bundle_sizes"))
    if count != len(given):
        raise op.plain_error(f"expected {count} operand bundle tags, but actually got {len(given)}")


def _verify_variadic_type(call: Operation) -> None:
    if "var_callee_type" not in call.attribute_view:
        return
    type, arguments = call.attribute("var_callee_type", TypeAttr).value, call_arguments(call)
    if not types.is_variadic(type):
        raise call.error("expected var_callee_type to be a variadic function type")
    inputs, result = types.signature(type).inputs, types.return_type(type)
    if len(inputs) > len(arguments):
        raise call.error(f"expected var_callee_type to have at most {len(arguments)} parameters")
    for index, input in enumerate(inputs):
        if input is not arguments[index].type:
            raise call.error(f"var_callee_type parameter type mismatch: '{input}' != '{arguments[index].type}'")
    if not call.result_count and result is not types.VOID:
        raise call.error("expected var_callee_type to return void")
    if call.result_count and result is not call.result.type:
        raise call.error(f"var_callee_type return type mismatch: '{result}' != '{call.result.type}'")


def _verify_pointer_callee(call: Operation) -> None:
    if not call.group("callee_operands"):
        raise call.error("must have either a `callee` attribute or at least an operand")
    if not types.is_pointer(call.operands[0].type):
        raise call.error(f"indirect call expects a pointer as callee: '{call.operands[0].type}'")


CALL.verifier(verify_bundles)


@CALL.symbol_verifier
def _verify_callee(call: Operation, tables: SymbolTables) -> None:
    _verify_variadic_type(call)
    reference = call.attribute_view.get("callee")
    if not isinstance(reference, SymbolRefAttr):
        _verify_pointer_callee(call)
        return
    callee = tables.lookup(call, reference)
    if callee is None:
        raise call.error(f"'{reference.root}' does not reference a symbol in the current scope")
    if callee.definition is FUNC:
        if call.location is UNKNOWN:
            _verify_needs_no_location(call, callee)
        type = declared_type(callee)
    elif callee.definition is IFUNC:
        type = callee.attribute("i_func_type", TypeAttr).value
    else:
        raise call.error(f"'{reference.root}' does not reference a valid LLVM function or IFunc")
    if not types.FUNCTION.matches(type):
        raise call.error(f"callee does not have a functional type: '{type}'")
    _verify_arguments(call, type)
    result = types.return_type(type)
    if not call.result_count and result is not types.VOID:
        raise call.error("expected function call to produce a value")
    if call.result_count and result is types.VOID:
        raise call.error("calling function with void result must not produce values")
    if call.result_count and result is not call.result.type:
        raise call.error(f"result type mismatch: '{call.result.type}' != '{result}'")


def _verify_arguments(call: Operation, type: Type) -> None:
    inputs, count = types.signature(type).inputs, call.bounds(CALL.operands[0])[1]
    if not types.is_variadic(type):
        if count != len(inputs):
            raise call.error(f"incorrect number of operands ({count}) for callee (expecting: {len(inputs)})")
    elif "var_callee_type" not in call.attribute_view:
        raise call.error("missing var_callee_type attribute for vararg call")
    elif count < len(inputs):
        raise call.error(
            f"incorrect number of operands ({count}) for varargs callee (expecting at least: {len(inputs)})"
        )
    for index, input in enumerate(inputs):
        if call.operands[index].type is not input:
            raise call.error(f"operand type mismatch for operand {index}: '{call.operands[index].type}' != '{input}'")


def _has_subprogram(function: Operation | None) -> bool:
    location = None if function is None else function.location
    if not isinstance(location, FusedLocation) or location.metadata is None:
        return False
    return SUBPROGRAM.matches(location.metadata)


def _verify_needs_no_location(call: Operation, callee: Operation) -> None:
    if not callee.regions[0].is_empty and _has_subprogram(callee) and _has_subprogram(enclosing_function(call)):
        raise call.plain_error(
            "inlinable function call in a function with a DISubprogram location must have a debug location"
        )


INVOKE.verifier(verify_weights)


@INVOKE.verifier
def _verify_invoke(op: Operation) -> None:
    _verify_variadic_type(op)
    first = op.successors[1].first
    if first is None:
        raise op.plain_error("must have at least one operation in unwind destination")
    if first.definition is not LANDINGPAD:
        raise op.plain_error("first operation in unwind destination should be a llvm.landingpad operation")
    verify_bundles(op)
    if "callee" not in op.attribute_view:
        _verify_pointer_callee(op)


@LANDINGPAD.verifier
def _verify_clauses(op: Operation) -> None:
    function = enclosing_function(op)
    if function is not None and "personality" not in function.attribute_view:
        raise op.plain_error("llvm.landingpad needs to be in a function with a personality")
    if not op.operands and "cleanup" not in op.attribute_view:
        raise op.plain_error("landingpad instruction expects at least one clause or cleanup attribute")
    for index, clause in enumerate(op.operands):
        if types.ARRAY.matches(clause.type) or clause.defined_by(ZERO) or clause.defined_by(ADDRESSOF):
            continue
        cast = clause.defined_by(BITCAST)
        if cast is None:
            raise op.plain_error(f"clause #{index} is not a known constant - null, addressof, bitcast")
        if not (cast.operands and cast.operands[0].defined_by(ADDRESSOF)):
            raise op.plain_error("constant clauses expected").note(
                cast.location, "global addresses expected as operand to bitcast used in clauses for landingpad"
            )


@CALL_INTRINSIC.verifier
def _verify_intrinsic(op: Operation) -> None:
    if not op.string("intrin").startswith("llvm."):
        raise op.error("intrinsic name must start with 'llvm.'")
    verify_bundles(op)


@INLINE_ASM.verifier
def _verify_assembly(op: Operation) -> None:
    if op.attribute_view["tail_call_kind"] is enums.TAIL_CALL.get("musttail"):
        raise op.error("tail call kind 'musttail' is not supported by this operation")
