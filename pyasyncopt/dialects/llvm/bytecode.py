"""What bytecode stores in forms of its own: flags, debug information and loop annotations."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

from pyasyncopt.bytecode.fields import (
    BOOLEAN,
    NUMBER,
    STRING,
    Encoding,
    Encodings,
    Field,
    NativeProperties,
    attribute,
    list_of,
    of_kind,
    optional_attribute,
)
from pyasyncopt.bytecode.wire import BytecodeError
from pyasyncopt.dialects.llvm import dwarf
from pyasyncopt.dialects.llvm.debug_info import EXPRESSION_ELEMENT
from pyasyncopt.dialects.llvm.dialect import DIALECT
from pyasyncopt.dialects.llvm.enums import NO_WRAP, OVERFLOW_FLAGS
from pyasyncopt.ir.attributes import IntegerAttr, StringAttr
from pyasyncopt.ir.families import DialectAttr
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.parameters import parameter
from pyasyncopt.ir.types import I32

_FLAGS: Final = NUMBER.mapped(lambda bits: IntegerAttr.get(I32, bits), lambda flags: flags.value)

for _op in DIALECT.ops.values():
    for _name, _constraint in _op.properties.items():
        if _constraint is OVERFLOW_FLAGS.constraint or _constraint is NO_WRAP.constraint:
            _op.implements(NativeProperties(**{_name: _FLAGS}))


def _name_in(table: dict[str, int], number: int) -> str:
    for name, known in table.items():
        if known == number:
            return name
    raise BytecodeError(f"{number} is none of DWARF's constants like {next(iter(table))}")


def _number_in(table: dict[str, int], name: str) -> int:
    if name not in table:
        raise BytecodeError(f"{name} is none of DWARF's constants")
    return table[name]


def _constant(table: dict[str, int]) -> Field:
    return NUMBER.mapped(
        lambda n: _name_in(table, n) if n else None, lambda name: _number_in(table, name) if name else 0
    )


def _below(limit: int) -> Field:
    def checked(number: int) -> int:
        if number >= limit:
            raise BytecodeError(f"expected a number below {limit}, but got {number}")
        return number

    return NUMBER.mapped(checked, int)


def _maybe_list(element: Field) -> Field:
    listed = list_of(element)

    def write(out: Any, numbering: Any, values: Sequence[object]) -> None:
        out.byte(int(bool(values)))
        if values:
            listed.write(out, numbering, values)

    return Field(lambda cursor, tables: tuple(listed.read(cursor, tables)) if cursor.byte() else (), write)


def _operation(code: int, arguments: tuple[int, ...]) -> Attribute:
    name = _name_in(dwarf.OPERATIONS, code)
    if name == "DW_OP_LLVM_convert" and len(arguments) == 2:
        return EXPRESSION_ELEMENT.get(name, (arguments[0], _name_in(dwarf.ENCODINGS, arguments[1])))
    return EXPRESSION_ELEMENT.get(name, arguments)


def _operation_parts(element: DialectAttr) -> tuple[int, list[int]]:
    name, arguments = element.parameters
    numbers = [_number_in(dwarf.ENCODINGS, each) if isinstance(each, str) else each for each in arguments]
    return _number_in(dwarf.OPERATIONS, name), numbers


def _operation_of(element: DialectAttr) -> tuple[object, ...]:
    if element.definition is not EXPRESSION_ELEMENT:
        raise BytecodeError("expected an operation of a DWARF expression")
    return element.parameters


# In a list each attribute is marked as present.
_LISTED: Final = optional_attribute().mapped(lambda found: of_kind(found, DialectAttr), lambda given: given)
_OPERATIONS: Final = _LISTED.mapped(_operation_of, lambda parts: EXPRESSION_ELEMENT.get(*parts))

# A parameter that is not named here is an attribute.
_FIELDS: Final = {
    "tag": _constant(dwarf.TAGS),
    "encoding": _constant(dwarf.ENCODINGS),
    "sourceLanguage": NUMBER.mapped(
        lambda n: _name_in(dwarf.LANGUAGES, n), lambda name: _number_in(dwarf.LANGUAGES, name)
    ),
    "callingConvention": _constant(dwarf.CONVENTIONS),
    "operations": _maybe_list(_OPERATIONS),
    "dwarfAddressSpace": NUMBER.mapped(lambda n: n >> 1 if n & 1 else None, lambda n: 0 if n is None else n << 1 | 1),
    **dict.fromkeys(["emissionKind", "nameTableKind"], _below(4)),
    **dict.fromkeys(["sizeInBits", "alignInBits", "offsetInBits"], NUMBER),
    **dict.fromkeys(
        ["line", "scopeLine", "column", "discriminator", "arg", "flags", "subprogramFlags"], _below(1 << 32)
    ),
    **dict.fromkeys(["isRecSelf", "isOptimized", "isLocalToUnit", "isDefined", "exportSymbols"], BOOLEAN),
    **dict.fromkeys(["elements", "types", "retainedNodes", "annotations", "parallelAccesses"], _maybe_list(_LISTED)),
}
_PLAIN_STRING: Final = STRING.mapped(StringAttr.get, lambda text: text.value)


def _record(mnemonic: str, left_out: str = "", **special: Field) -> Encoding:
    """Its parameters in order. One that has the parameter `left_out`, which the binary form lacks, goes as text."""
    family = DIALECT.attributes[mnemonic]
    kinds = {name: parameter(declared) for name, declared in family.declared.items() if name != left_out}
    fields = [
        special.get(name) or _FIELDS.get(name) or (optional_attribute() if kind.is_optional else attribute())
        for name, kind in kinds.items()
    ]

    def build(*values: object) -> Attribute:
        for (name, kind), value in zip(kinds.items(), values, strict=True):
            if kind.constraint is not None and isinstance(value, Attribute) and not kind.constraint.accepts(value):  # type: ignore[arg-type]
                raise BytecodeError(f"invalid '{name}' of #llvm.{mnemonic}")
        return family.make(**dict(zip(kinds, values, strict=True)))

    def parts(record: DialectAttr) -> list[object] | None:
        return None if left_out and record.parameter(left_out) else [record.parameter(name) for name in kinds]

    return Encoding(family, fields, build, parts)


DIALECT.implements(
    Encodings(
        [
            _record("di_basic_type", name=_PLAIN_STRING),
            _record("di_compile_unit", left_out="splitDebugFilename"),
            _record("di_composite_type"),
            _record("di_derived_type"),
            Encoding(EXPRESSION_ELEMENT, [NUMBER, _maybe_list(NUMBER)], _operation, _operation_parts),
            _record("di_expression"),
            _record("di_file", name=_PLAIN_STRING, directory=_PLAIN_STRING),
            _record("di_global_variable"),
            _record("di_global_variable_expression"),
            _record("di_imported_entity"),
            _record("di_label"),
            _record("di_lexical_block"),
            _record("di_lexical_block_file"),
            _record("di_local_variable"),
            _record("di_namespace"),
            _record("di_subprogram"),
            _record("di_subrange"),
            _record("di_subroutine_type"),
            _record("loop_annotation"),
        ]
    )
)
