"""`math` ops as calls of the C library, which has them for scalars of `f32` and `f64`."""

from __future__ import annotations

from itertools import product
from typing import Final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.dialects import arith, func, math
from pyasyncopt.dialects.arith.building import cast
from pyasyncopt.dialects.common.functions import function_type
from pyasyncopt.dialects.llvm.lowering.symbols import call_function, enclosing_module
from pyasyncopt.ir.attributes import UNIT, StringAttr, SymbolRefAttr, TypeAttr, i64_array
from pyasyncopt.ir.builder import make_op
from pyasyncopt.ir.dialect import find_op
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.locations import UNKNOWN
from pyasyncopt.ir.operation import Operation, Value, types_of
from pyasyncopt.ir.shaped import VectorType, element_type
from pyasyncopt.ir.types import BF16, F16, F32, F64, FunctionType

TO_LIBRARY: Final = Patterns()

_NAMESAKES: Final = [
    *(math.ACOS, math.ACOSH, math.ASIN, math.ASINH, math.ATAN, math.ATAN2, math.ATANH, math.ERF, math.ERFC),
    *(math.COS, math.COSH, math.SIN, math.SINH, math.TAN, math.TANH, math.CBRT, math.SQRT, math.RSQRT, math.FMA),
    *(math.EXP, math.EXP2, math.EXPM1, math.LOG, math.LOG2, math.LOG10, math.LOG1P),
    *(math.CEIL, math.FLOOR, math.ROUND, math.ROUNDEVEN, math.TRUNC),
]
_NAMES: Final = {**{kind: kind.short_name for kind in _NAMESAKES}, math.ABSF: "fabs", math.POWF: "pow"}
_MOST_ELEMENTS: Final = 1 << 16


def library_function(op: Operation) -> str:
    """The function that `op` may come to call, here or in LLVM's back end. Empty for an op that calls none."""
    if op.definition is math.FPOWI:
        return "pow"
    if op.definition not in _NAMES:
        return ""
    return _NAMES[op.definition] + ("" if element_type(op.result.type) is F64 else "f")


def element_by_element(op: Operation, operands: list[Value], converter: Converter) -> bool:
    """A pattern that repeats an op on vectors for each of their elements."""
    type = op.result.type
    if not isinstance(type, VectorType) or any(type.scalable) or type.element_count > _MOST_ELEMENTS:
        return False
    extract, insert = find_op("vector.extract"), find_op("vector.insert")
    assert extract is not None and insert is not None
    whole = arith.constant_int(converter, type, 0)
    for position in product(*[range(size) for size in type.shape]):
        at: dict[str, Attribute] = {"static_position": i64_array(list(position))}
        elements = [
            converter.create(extract, [operand], [element_type(operand.type)], at).result for operand in operands
        ]
        whole = converter.create(
            insert, [converter.emit(op.definition, elements, type.element), whole], [type], at
        ).result
    return converter.replace_by(op, whole)


TO_LIBRARY.converts(*_NAMES)(element_by_element)


@TO_LIBRARY.converts(*_NAMES)
def _call_library(op: Operation, operands: list[Value], converter: Converter) -> bool:
    type = op.result.type
    if type in (F16, BF16):
        wide = converter.emit(op.definition, [cast(converter, arith.EXTF, operand, F32) for operand in operands], F32)
        return converter.replace_by(op, cast(converter, arith.TRUNCF, wide, type))
    if type not in (F32, F64):
        return False
    name = library_function(op)
    module, signature = enclosing_module(converter), FunctionType.get(types_of(operands), [type])
    function = converter.symbols.symbols(module).get(name)
    if function is None:
        attributes: dict[str, Attribute] = {
            "sym_name": StringAttr.get(name),
            "sym_visibility": StringAttr.get("private"),
            "function_type": TypeAttr.get(signature),
            "llvm.readnone": UNIT,
        }
        converter.symbols.insert(module, make_op(func.FUNC, UNKNOWN, [], [], attributes), module.body.first)
    elif function.definition is not func.FUNC or function_type(function) is not signature:
        return converter.replace(op, call_function(converter, name, operands, [type]))
    return converter.replace_by(op, converter.emit(func.CALL, operands, type, {"callee": SymbolRefAttr.get(name)}))
