"""The public means to define dialects, patterns and passes: those that the built-in ones use."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Final

import pyasyncopt.dialects
import pyasyncopt.dialects.common.plugin_directives  # noqa: F401 - defines them
from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.driver import convert
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.conversion.retyping import has_legal_types, retype
from pyasyncopt.conversion.splitting import cut_before
from pyasyncopt.conversion.target import Target
from pyasyncopt.conversion.types import TypeConverter
from pyasyncopt.dialects.common.directives import index_list
from pyasyncopt.dialects.common.plugin_syntax import names_of_groups, read_only_generic_form, use_function_syntax
from pyasyncopt.dialects.common.protocols import OpParser, OpPrinter, ParsedOp, TextParser, TextSpelling
from pyasyncopt.dialects.common.vocabulary import (
    ANY_FIXED_VECTOR,
    ANY_SCALABLE_VECTOR,
    ELEMENTS_ATTR,
    FLOAT_ATTR,
    INTEGER_ATTR,
    all_match,
    attribute_named,
    bounded,
    dense_array_of,
    described,
    number_of,
    one_of,
    part_of,
    shaped,
    type_named,
)
from pyasyncopt.dialects.legacy import old_custom_form, old_generic_form, renamed
from pyasyncopt.interfaces import terms
from pyasyncopt.interfaces.control import Call, Choice, CountedLoop, Function, Range, RunsOnce
from pyasyncopt.interfaces.execution import Computes
from pyasyncopt.interfaces.inlining import HostsInlining, Immovable, Movable
from pyasyncopt.interfaces.memory import (
    Access,
    Accesses,
    Allocates,
    Frees,
    Layout,
    Release,
    Storage,
    View,
    Views,
    allocation,
    along,
)
from pyasyncopt.interfaces.order import DEVICE, TASK, Asynchronous, Awaitable, Executor, Waits
from pyasyncopt.interfaces.pinning import Pins
from pyasyncopt.interfaces.region_flow import PARENT, Route, declare_flow
from pyasyncopt.interfaces.signals import TokenMaker
from pyasyncopt.ir.constraints import (
    AFFINE_MAP_ATTR,
    ANY_ATTR,
    ANY_FLOAT,
    ANY_INTEGER,
    ANY_MEMREF,
    ANY_RANKED_OR_UNRANKED_MEMREF,
    ANY_RANKED_TENSOR,
    ANY_REGION,
    ANY_SHAPED,
    ANY_SIGNLESS_INTEGER,
    ANY_TENSOR,
    ANY_TYPE,
    ANY_UNRANKED_MEMREF,
    ANY_VECTOR,
    ARRAY_ATTR,
    BOOL_ATTR,
    DICTIONARY_ATTR,
    FLAT_SYMBOL_REF_ATTR,
    FUNCTION_TYPE,
    I32_ATTR,
    I64_ATTR,
    INDEX_ATTR,
    INDEX_TYPE,
    INTEGER_SET_ATTR,
    ONE_BLOCK,
    SIGNLESS_INTEGER_OR_INDEX,
    STRING_ATTR,
    SYMBOL_NAME_ATTR,
    SYMBOL_REF_ATTR,
    TYPE_ATTR,
    TYPED_ATTR,
    UNIT_ATTR,
    AttrConstraint,
    RegionConstraint,
    TypeConstraint,
    any_of,
    array_attr_of,
    attr_of_family,
    exactly,
    of_family,
)
from pyasyncopt.ir.declarations import ALLOCATE, FREE, READ, WRITE, Effect, NestedVariadic, Optional, Variadic
from pyasyncopt.ir.definition import MANY_BLOCKS
from pyasyncopt.ir.dialect import Dialect
from pyasyncopt.ir.enums import DialectEnum, Enumeration, Keywords
from pyasyncopt.ir.families import AS_TEXT, MEMREF_ELEMENT, VECTOR_ELEMENT
from pyasyncopt.ir.parameters import (
    AFFINE_MAP,
    BOOLEAN,
    DIMENSIONS,
    INT32,
    INT64,
    TEXT,
    UINT32,
    UINT64,
    Parameter,
    list_of,
    parameter,
)
from pyasyncopt.ir.rules import (
    ELEMENTWISE,
    SAME_OPERAND_TYPES,
    SAME_OPERANDS_AND_RESULT_ELEMENT_TYPE,
    SAME_OPERANDS_AND_RESULT_SHAPE,
    SAME_OPERANDS_AND_RESULT_TYPE,
    all_types_match,
    type_follows,
)
from pyasyncopt.ir.traits import (
    AFFINE_SCOPE,
    ALLOCATION_SCOPE,
    COMMUTATIVE,
    GRAPH_REGIONS,
    ISOLATED,
    NO_EFFECTS,
    NO_REGION_ARGUMENTS,
    NO_TERMINATOR,
    PURE,
    RECURSIVE_EFFECTS,
    RESULT_SEGMENTED,
    RETURN_LIKE,
    SAME_VARIADIC_SIZE,
    SEGMENTED,
    SINGLE_BLOCK,
    SPECULATABLE,
    SYMBOL,
    SYMBOL_TABLE,
    TERMINATOR,
)
from pyasyncopt.passes.context import PassContext
from pyasyncopt.passes.options import Option
from pyasyncopt.passes.table import ANY, PASSES, PassDef, PassFunction
from pyasyncopt.syntax.format import define_directive
from pyasyncopt.syntax.parsing import parse_type

if TYPE_CHECKING:
    from pyasyncopt.dialects.llvm.lowering import TO_LLVM
    from pyasyncopt.dialects.llvm.lowering.descriptors import element_address
    from pyasyncopt.dialects.llvm.lowering.symbols import call_function, string_constant
    from pyasyncopt.dialects.llvm.lowering.type_converter import HasLLVMType

# These bring the `llvm` dialect with them, so they are imported on first use.
_FOR_LOWERING: Final = {
    "TO_LLVM": "pyasyncopt.dialects.llvm.lowering",
    "element_address": "pyasyncopt.dialects.llvm.lowering.descriptors",
    "call_function": "pyasyncopt.dialects.llvm.lowering.symbols",
    "string_constant": "pyasyncopt.dialects.llvm.lowering.symbols",
    "HasLLVMType": "pyasyncopt.dialects.llvm.lowering.type_converter",
}

__all__ = [
    "AFFINE_MAP",
    "AFFINE_MAP_ATTR",
    "AFFINE_SCOPE",
    "ALLOCATE",
    "ALLOCATION_SCOPE",
    "ANY_ATTR",
    "ANY_FIXED_VECTOR",
    "ANY_FLOAT",
    "ANY_INTEGER",
    "ANY_MEMREF",
    "ANY_RANKED_OR_UNRANKED_MEMREF",
    "ANY_RANKED_TENSOR",
    "ANY_REGION",
    "ANY_SCALABLE_VECTOR",
    "ANY_SHAPED",
    "ANY_SIGNLESS_INTEGER",
    "ANY_TENSOR",
    "ANY_TYPE",
    "ANY_UNRANKED_MEMREF",
    "ANY_VECTOR",
    "ARRAY_ATTR",
    "AS_TEXT",
    "BOOLEAN",
    "BOOL_ATTR",
    "COMMUTATIVE",
    "DEVICE",
    "DICTIONARY_ATTR",
    "DIMENSIONS",
    "ELEMENTS_ATTR",
    "ELEMENTWISE",
    "FLAT_SYMBOL_REF_ATTR",
    "FLOAT_ATTR",
    "FREE",
    "FUNCTION_TYPE",
    "GRAPH_REGIONS",
    "I32_ATTR",
    "I64_ATTR",
    "INDEX_ATTR",
    "INDEX_TYPE",
    "INT32",
    "INT64",
    "INTEGER_ATTR",
    "INTEGER_SET_ATTR",
    "ISOLATED",
    "MANY_BLOCKS",
    "MEMREF_ELEMENT",
    "NO_EFFECTS",
    "NO_REGION_ARGUMENTS",
    "NO_TERMINATOR",
    "ONE_BLOCK",
    "PARENT",
    "PURE",
    "READ",
    "RECURSIVE_EFFECTS",
    "RESULT_SEGMENTED",
    "RETURN_LIKE",
    "SAME_OPERANDS_AND_RESULT_ELEMENT_TYPE",
    "SAME_OPERANDS_AND_RESULT_SHAPE",
    "SAME_OPERANDS_AND_RESULT_TYPE",
    "SAME_OPERAND_TYPES",
    "SAME_VARIADIC_SIZE",
    "SEGMENTED",
    "SIGNLESS_INTEGER_OR_INDEX",
    "SINGLE_BLOCK",
    "SPECULATABLE",
    "STRING_ATTR",
    "SYMBOL",
    "SYMBOL_NAME_ATTR",
    "SYMBOL_REF_ATTR",
    "SYMBOL_TABLE",
    "TASK",
    "TERMINATOR",
    "TEXT",
    "TO_LLVM",
    "TYPED_ATTR",
    "TYPE_ATTR",
    "UINT32",
    "UINT64",
    "UNIT_ATTR",
    "VECTOR_ELEMENT",
    "WRITE",
    "Access",
    "Accesses",
    "Allocates",
    "Asynchronous",
    "AttrConstraint",
    "Awaitable",
    "Call",
    "Choice",
    "Computes",
    "Converter",
    "CountedLoop",
    "Dialect",
    "DialectEnum",
    "Effect",
    "Enumeration",
    "Frees",
    "Function",
    "HasLLVMType",
    "HostsInlining",
    "Immovable",
    "Keywords",
    "Layout",
    "Movable",
    "NestedVariadic",
    "OpParser",
    "OpPrinter",
    "Option",
    "Optional",
    "Parameter",
    "ParsedOp",
    "PassContext",
    "Patterns",
    "Pins",
    "Range",
    "RegionConstraint",
    "Release",
    "Route",
    "RunsOnce",
    "Storage",
    "Target",
    "TextParser",
    "TextSpelling",
    "TokenMaker",
    "TypeConstraint",
    "TypeConverter",
    "Variadic",
    "View",
    "Views",
    "Waits",
    "all_match",
    "all_types_match",
    "allocation",
    "along",
    "any_of",
    "array_attr_of",
    "attr_of_family",
    "attribute_named",
    "bounded",
    "call_function",
    "convert",
    "cut_before",
    "declare_flow",
    "define_directive",
    "define_pass",
    "dense_array_of",
    "described",
    "element_address",
    "exactly",
    "has_legal_types",
    "index_list",
    "list_of",
    "names_of_groups",
    "number_of",
    "of_family",
    "old_custom_form",
    "old_generic_form",
    "one_of",
    "parameter",
    "part_of",
    "read_only_generic_form",
    "renamed",
    "retype",
    "shaped",
    "string_constant",
    "terms",
    "token_of",
    "type_follows",
    "type_named",
    "use_function_syntax",
]


def token_of(executor: Executor) -> TypeConstraint:
    """Admits `!async.token` for `TASK` and `!gpu.async.token` for `DEVICE`. Its `only` is that type."""
    return exactly(parse_type("!async.token" if executor is TASK else "!gpu.async.token"), "async token type")


def __getattr__(name: str) -> object:
    if name not in _FOR_LOWERING:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return getattr(import_module(_FOR_LOWERING[name]), name)


def define_pass(
    name: str, summary: str, options: Sequence[Option] = (), *, anchor: str = ANY
) -> Callable[[PassFunction], PassFunction]:
    """A decorator that makes a function the pass `-name`. `anchor` is the op that it runs on, if not any."""

    def register(function: PassFunction) -> PassFunction:
        if name in PASSES:
            raise ValueError(f"there is a pass named '{name}' already")
        title = name.title().replace("-", "")
        PASSES[name] = PassDef(name, title, summary, options, anchor=anchor, function=function)
        return function

    return register
