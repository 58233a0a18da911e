"""Ops that had other names, operands or properties."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects import llvm
from pyasyncopt.dialects.legacy import old_custom_form, old_generic_form, once_read, renamed
from pyasyncopt.dialects.legacy.generic import dense_integers, old_segments
from pyasyncopt.dialects.llvm import DIALECT, enums, types
from pyasyncopt.dialects.llvm.attributes import ZERO_VALUE
from pyasyncopt.dialects.llvm.globals_ import GLOBAL_CTORS, GLOBAL_DTORS
from pyasyncopt.ir.attributes import (
    TRUE,
    UNIT,
    ArrayAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
    i32_array,
)
from pyasyncopt.ir.definition import SEGMENT_SIZES
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.symbols import symbol_name
from pyasyncopt.ir.traits import SYMBOL_TABLE
from pyasyncopt.ir.types import I1, I32
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.state import OpState

renamed(DIALECT, "mlir.null", llvm.ZERO)
renamed(DIALECT, "intr.experimental.stepvector", llvm.STEPVECTOR)
renamed(DIALECT, "intr.experimental.vector.interleave2", llvm.INTERLEAVE2)
renamed(DIALECT, "intr.experimental.vector.deinterleave2", llvm.DEINTERLEAVE2)

# The properties that were the last operands of each op, and how many operands it has today.
_ONCE_OPERANDS: Final = {
    **dict.fromkeys([llvm.MEMCPY, llvm.MEMMOVE, llvm.MEMSET], (["isVolatile"], 3)),
    **dict.fromkeys([llvm.CTLZ, llvm.CTTZ], (["is_zero_poison"], 1)),
    llvm.ABS: (["is_int_min_poison"], 1),
    llvm.PREFETCH: (["rw", "hint", "cache"], 1),
}


@old_generic_form(*_ONCE_OPERANDS)
def _take_constants(parser: Parser, state: OpState) -> None:
    names, count = _ONCE_OPERANDS[state.definition]
    constants = [operand.constant for operand in state.operands[count:]]
    if len(constants) == len(names) and all(isinstance(constant, IntegerAttr) for constant in constants):
        state.attributes.update({name: value for name, value in zip(names, constants, strict=True) if value})
        del state.operands[count:]


@old_generic_form(llvm.ADD, llvm.SUB, llvm.MUL, llvm.SHL, llvm.TRUNC)
def _overflow_as_number(parser: Parser, state: OpState) -> None:
    flags = state.attributes.get("overflowFlags")
    if flags is not None and enums.OVERFLOW.family.matches(flags):
        state.attributes["overflowFlags"] = IntegerAttr.get(I32, enums.OVERFLOW.bits(flags))


@old_generic_form(llvm.GETELEMENTPTR)
def _inbounds_as_flags(parser: Parser, state: OpState) -> None:
    if "noWrapFlags" not in state.attributes and state.attributes.get("inbounds") is UNIT:
        del state.attributes["inbounds"]
        state.attributes["noWrapFlags"] = enums.NO_WRAP.get("inbounds")


@old_generic_form(llvm.CALL, llvm.CALL_INTRINSIC, llvm.INVOKE, llvm.ASSUME)
def _add_no_bundles(parser: Parser, state: OpState) -> None:
    sizes = old_segments(state, 3) if state.definition is llvm.INVOKE else [len(state.operands)]
    is_old = bool(sizes) and (state.definition is llvm.INVOKE or SEGMENT_SIZES not in state.attributes)
    if is_old and "op_bundle_sizes" not in state.attributes:
        state.attributes.pop("callee_type", None)
        state.attributes.pop("operand_segment_sizes", None)
        state.attributes["op_bundle_sizes"] = i32_array([])
        if state.definition is not llvm.ASSUME:
            state.set_segments([*sizes, 0])


def _rename_memory_effects(attributes: dict[str, Attribute]) -> None:
    if "memory" in attributes and llvm.FUNC.properties["memory_effects"].accepts(attributes["memory"]):
        attributes["memory_effects"] = attributes.pop("memory")


once_read(llvm.FUNC)(lambda function: _rename_memory_effects(function.attributes))


@old_generic_form(llvm.FUNC)
def _rename_property(parser: Parser, state: OpState) -> None:
    if parser.met_old_syntax:
        _rename_memory_effects(state.attributes)


@once_read(llvm.FUNC)
def _state_variadic_type(function: Operation) -> None:
    type, name = function.attribute_view.get("function_type"), symbol_name(function)
    if name and isinstance(type, TypeAttr) and types.FUNCTION.matches(type.value) and types.is_variadic(type.value):
        for op in [op for sibling in function.block.ops if not sibling.has(SYMBOL_TABLE) for op in sibling.walk()]:
            if op.definition is llvm.CALL and op.attribute_view.get("callee") is SymbolRefAttr.get(name):
                op.attributes.setdefault("var_callee_type", type)


@old_generic_form(llvm.LIFETIME_START, llvm.LIFETIME_END)
def _drop_size(parser: Parser, state: OpState) -> None:
    state.attributes.pop("size", None)


@old_custom_form(llvm.LIFETIME_START, llvm.LIFETIME_END)
def _read_sized_lifetime(parser: Parser, state: OpState) -> bool:
    parser.integer()
    parser.expect(",")
    parser.op_syntax(state)
    return True


@old_custom_form(GLOBAL_CTORS, GLOBAL_DTORS)
def _read_function_list(parser: Parser, state: OpState) -> bool:
    parser.optional_attribute_dict(state)
    _add_no_data(parser, state)
    return "data" in state.attributes


@old_generic_form(GLOBAL_CTORS, GLOBAL_DTORS)
def _add_no_data(parser: Parser, state: OpState) -> None:
    priorities = state.attributes.get("priorities")
    if isinstance(priorities, ArrayAttr):
        state.attributes.setdefault("data", ArrayAttr.get([ZERO_VALUE for _ in priorities.values]))


@old_custom_form(llvm.COND_BR)
def _read_dense_weights(parser: Parser, state: OpState) -> bool:
    """The weights were `dense<[1, 2]> : vector<2xi32>`."""
    state.operands = [parser.resolve(parser.operand(), I1)]
    if not (parser.accept("weights") and parser.accept("(") and parser.token == "dense"):
        return False
    state.attributes["branch_weights"] = parser.attribute()
    parser.expect(")")
    sizes = [1]
    for _ in range(2):
        parser.expect(",")
        state.add_successors([parser.successor()])
        before = len(state.operands)
        if parser.accept("("):
            start, operands = parser.start, parser.operands()
            state.operands += parser.resolve_each(operands, parser.colon_types(), start)
            parser.expect(")")
        sizes.append(len(state.operands) - before)
    state.set_segments(sizes)
    _elements_as_arrays(parser, state)
    parser.optional_attribute_dict(state)
    return True


@old_generic_form(llvm.COND_BR, llvm.SWITCH, llvm.INVOKE)
def _elements_as_arrays(parser: Parser, state: OpState) -> None:
    for name in ("branch_weights", "case_operand_segments"):
        numbers = dense_integers(state.attributes.get(name))
        if numbers is not None:
            state.attributes[name] = i32_array(numbers)


@old_generic_form(llvm.VECTOR_INSERT)
def _put_destination_first(parser: Parser, state: OpState) -> None:
    """Up to MLIR 16 it came second. Where both vectors have one type, nothing tells which order is meant."""
    is_result_type = [[operand.type] == state.result_types for operand in state.operands]
    if state.properties is None and is_result_type == [False, True]:
        parser.met_old_syntax = True
        state.operands.reverse()


@once_read(llvm.VECTOR_REDUCE["fadd"], llvm.VECTOR_REDUCE["fmul"])
def _reassociation_as_flag(op: Operation) -> None:
    if op.attributes.pop("reassoc", None) is TRUE:
        op.attributes["fastmathFlags"] = enums.FASTMATH.get("reassoc")


@once_read(llvm.FENCE)
def _drop_empty_scope(op: Operation) -> None:
    if op.attributes.get("syncscope") is StringAttr.get(""):
        del op.attributes["syncscope"]


@once_read(llvm.GLOBAL)
def _list_debug_expression(op: Operation) -> None:
    if "dbg_expr" in op.attributes:
        op.attributes["dbg_exprs"] = ArrayAttr.get([op.attributes.pop("dbg_expr")])


@old_generic_form(llvm.GETELEMENTPTR)
def _rename_constant_indices(parser: Parser, state: OpState) -> None:
    indices = dense_integers(state.attributes.get("structIndices"))
    if indices is not None and "rawConstantIndices" not in state.attributes:
        del state.attributes["structIndices"]
        state.attributes["rawConstantIndices"] = i32_array(indices)
