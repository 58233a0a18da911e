"""The public means to convert ops from one dialect to another, and to take part in `-lower-to-llvm`."""

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.driver import convert
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.conversion.retyping import has_legal_types, retype
from pyasyncopt.conversion.target import Target
from pyasyncopt.conversion.types import TypeConverter
from pyasyncopt.dialects.llvm.lowering import TO_LLVM
from pyasyncopt.dialects.llvm.lowering.descriptors import element_address
from pyasyncopt.dialects.llvm.lowering.symbols import call_function, string_constant
from pyasyncopt.dialects.llvm.lowering.type_converter import HasLLVMType

__all__ = [
    "TO_LLVM",
    "Converter",
    "HasLLVMType",
    "Patterns",
    "Target",
    "TypeConverter",
    "call_function",
    "convert",
    "element_address",
    "has_legal_types",
    "retype",
    "string_constant",
]
