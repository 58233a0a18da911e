"""`vector.print` of a scalar, a string or punctuation as calls of LLVM's `mlir_c_runner_utils`."""

from __future__ import annotations

from typing import Final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.dialects import arith, llvm, vector
from pyasyncopt.dialects.llvm.lowering import building
from pyasyncopt.dialects.llvm.lowering.symbols import call_function, string_constant
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.types import BF16, F16, F32, F64, I16, I32, I64, INDEX, IntegerType, bit_width, is_unsigned

PRINTING: Final = Patterns()

_PUNCTUATION: Final = {"newline": "printNewline", "comma": "printComma", "open": "printOpen", "close": "printClose"}
# As LLVM's `APFloat` numbers them.
_NARROW_FLOATS: Final = {
    "f8E5M2": 7,
    "f8E5M2FNUZ": 8,
    "f8E4M3": 9,
    "f8E4M3FN": 10,
    "f8E4M3FNUZ": 11,
    "f8E4M3B11FNUZ": 12,
    "f8E3M4": 13,
    "f8E8M0FNU": 15,
    "f6E3M2FN": 16,
    "f6E2M3FN": 17,
    "f4E2M1FN": 18,
}


@PRINTING.converts(vector.PRINT)
def _print(op: Operation, operands: list[Value], converter: Converter) -> bool:
    if operands and not _print_scalar(op.operands[0].type, operands[0], converter):
        return False
    punctuation = vector.PUNCTUATION.keyword(op.attributes["punctuation"])
    if "stringLiteral" in op.attributes:
        text = string_constant(converter, "vector_print_str", op.string("stringLiteral"))
        call_function(converter, "printString", [text], [])
    elif punctuation in _PUNCTUATION:
        call_function(converter, _PUNCTUATION[punctuation], [], [])
    return converter.erase(op)


def _print_scalar(type: Type, value: Value, converter: Converter) -> bool:
    """`value` has the LLVM type for `type`."""
    if type in (F32, F64):
        call_function(converter, f"printF{bit_width(type)}", [value], [])
    elif type in (F16, BF16):
        call_function(converter, f"print{str(type).upper()}", [converter.emit(llvm.BITCAST, [value], I16)], [])
    elif str(type) in _NARROW_FLOATS:
        format = building.integer(converter, I32, _NARROW_FLOATS[str(type)])
        call_function(converter, "printApFloat", [format, converter.emit(llvm.ZEXT, [value], I64)], [])
    elif (type is INDEX or isinstance(type, IntegerType)) and bit_width(value.type) <= I64.width:
        has_sign = type is not INDEX and not is_unsigned(type)
        if value.type is not I64:
            value = converter.emit(arith.EXTSI if has_sign and bit_width(type) > 1 else arith.EXTUI, [value], I64)
        call_function(converter, "printI64" if has_sign else "printU64", [value], [])
    else:
        return False
    return True
