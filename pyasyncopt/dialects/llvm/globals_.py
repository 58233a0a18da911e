"""Global variables, aliases, indirect functions, and the lists of functions to run at start and exit."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyasyncopt.dialects.llvm import attributes, enums, types
from pyasyncopt.dialects.llvm.constants import string_type
from pyasyncopt.dialects.llvm.constraints import NON_NEGATIVE_I32, OPTIONAL_I64, OPTIONAL_STRING
from pyasyncopt.dialects.llvm.debug_info import VARIABLE_EXPRESSIONS
from pyasyncopt.dialects.llvm.dialect import DIALECT
from pyasyncopt.dialects.llvm.functions import FUNC, RETURN, declared_type
from pyasyncopt.dialects.llvm.linkage import (
    IN_COMDAT,
    LINKED,
    LINKED_NAMES,
    parse_comdat,
    parse_linkage,
    print_comdat,
    spell_linkage,
    verify_comdat,
    verify_in_module,
)
from pyasyncopt.ir import constraints
from pyasyncopt.ir.attributes import UNIT, ArrayAttr, FloatAttr, IntegerAttr, StringAttr, SymbolRefAttr, TypeAttr
from pyasyncopt.ir.constraints import ARRAY_ATTR, FLAT_SYMBOL_REF_ATTR, TYPE_ATTR, UNIT_ATTR, array_attr_of
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.effects import is_effect_free
from pyasyncopt.ir.elements import DenseElementsAttr, SparseElementsAttr
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation, Region
from pyasyncopt.ir.symbols import SYMBOL_NAME, SymbolTables
from pyasyncopt.ir.traits import ISOLATED, SINGLE_BLOCK, SYMBOL
from pyasyncopt.ir.types import I32
from pyasyncopt.syntax.format import define_directive

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer
    from pyasyncopt.syntax.state import OpState

_ADDRESS_SPACE: Final = NON_NEGATIVE_I32.defaulting_to(IntegerAttr.get(I32, 0))
_DEFINING_LINKAGES: Final = "private, internal, linkonce, weak, linkonce_odr, weak_odr"

GLOBAL: Final = DIALECT.op(
    "mlir.global",
    summary="A global variable or constant",
    properties={
        **LINKED,
        **IN_COMDAT,
        **dict.fromkeys(["constant", "thread_local_", "externally_initialized"], UNIT_ATTR),
        "global_type": TYPE_ATTR,
        "value": constraints.ANY_ATTR.optional(),
        "alignment": OPTIONAL_I64,
        "addr_space": _ADDRESS_SPACE,
        "section": OPTIONAL_STRING,
        "dbg_exprs": VARIABLE_EXPRESSIONS,
        "target_specific_attrs": ARRAY_ATTR.optional(),
    },
    regions={"initializer": constraints.ANY_REGION},
    traits=ISOLATED | SINGLE_BLOCK | SYMBOL,
    implicit_terminator=RETURN.name,
)
ALIAS: Final = DIALECT.op(
    "mlir.alias",
    summary="Another name for an address",
    properties={**LINKED, "alias_type": TYPE_ATTR, "thread_local_": UNIT_ATTR},
    regions={"initializer": constraints.ONE_BLOCK},
    traits=ISOLATED | SINGLE_BLOCK | SYMBOL,
    implicit_terminator=RETURN.name,
)
IFUNC: Final = DIALECT.op(
    "mlir.ifunc",
    summary="A function that a resolver picks when the program is loaded",
    properties={
        **LINKED,
        "sym_name": constraints.SYMBOL_NAME_ATTR,
        "i_func_type": TYPE_ATTR,
        "resolver": FLAT_SYMBOL_REF_ATTR,
        "resolver_type": TYPE_ATTR,
        "address_space": _ADDRESS_SPACE,
        "unnamed_addr": enums.UNNAMED_ADDRESS.constraint.defaulting_to(enums.UNNAMED_ADDRESS.get("")),
    },
    traits=ISOLATED | SYMBOL,
    syntax="custom<Linkage>($linkage) ($visibility_^)? ($unnamed_addr^)? $sym_name `:` $i_func_type `,` "
    "$resolver_type $resolver attr-dict",
)
define_directive(
    "llvm.Linkage",
    lambda parser, state: (enums.optional_keyword(parser, enums.LINKAGE, "external"),),
    lambda printer, op, linkage: printer.write(enums.LINKAGE.keyword(linkage)),
)


# global ::= linkage `constant`? symbol `(` attribute? `)` comdat? attribute-dict? (`:` type region?)?
@GLOBAL.parser
def _parse_global(parser: Parser, state: OpState) -> None:
    parse_linkage(parser, state)
    if parser.accept("constant"):
        state.attributes["constant"] = UNIT
    state.attributes[SYMBOL_NAME] = StringAttr.get(parser.symbol_name())
    parser.expect("(")
    value = None if parser.token == ")" else parser.attribute()
    if value is not None:
        state.attributes["value"] = value
    parser.expect(")")
    parse_comdat(parser, state)
    parser.optional_attribute_dict(state)
    given = parser.types() if parser.accept(":") else []
    if len(given) > 1:
        raise parser.custom_error("expected zero or one type", state.offset)
    state.add_region(parser.optional_region() if given else Region())
    if not given and not isinstance(value, StringAttr):
        raise parser.custom_error("type can only be omitted for string globals", state.offset)
    if not given and isinstance(value, StringAttr):
        given = [string_type(value.value)]
    state.attributes["global_type"] = TypeAttr.get(given[0])


@GLOBAL.printer
def _print_global(printer: Printer, op: Operation) -> None:
    printer.write(f"{spell_linkage(op)}{' constant' if 'constant' in op.attribute_view else ''} ")
    printer.symbol_name(op.string(SYMBOL_NAME))
    printer.write("(")
    value = op.attribute_view.get("value")
    if value is not None:
        printer.attribute(value)
    printer.write(")")
    print_comdat(printer, op)
    printer.optional_attribute_dict(op, [*LINKED_NAMES, "global_type", "constant", "value", "thread_local_", "comdat"])
    if not isinstance(value, StringAttr):
        _print_definition(printer, op, "global_type")


def _print_definition(printer: Printer, op: Operation, type: str) -> None:
    printer.write(" : ")
    printer.attribute(op.attribute_view[type])
    if not op.regions[0].is_empty:
        printer.write(" ")
        printer.region(op.regions[0], entry_arguments=False)


# alias ::= linkage symbol attribute-dict? `:` type region
@ALIAS.parser
def _parse_alias(parser: Parser, state: OpState) -> None:
    parse_linkage(parser, state)
    state.attributes[SYMBOL_NAME] = StringAttr.get(parser.symbol_name())
    parser.optional_attribute_dict(state)
    given = parser.colon_types()
    if len(given) > 1:
        raise parser.custom_error("expected zero or one type", state.offset)
    state.add_region(parser.region())
    state.attributes["alias_type"] = TypeAttr.get(given[0])


@ALIAS.printer
def _print_alias(printer: Printer, op: Operation) -> None:
    printer.write(spell_linkage(op) + " ")
    printer.symbol_name(op.string(SYMBOL_NAME))
    printer.optional_attribute_dict(op, [*LINKED_NAMES, "alias_type", "thread_local_"])
    _print_definition(printer, op, "alias_type")


def _may_be_global(type: Type) -> bool:
    return types.is_outwardly_compatible(type) and type not in (types.VOID, types.TOKEN, types.METADATA, types.LABEL)


def _is_zero(value: Attribute) -> bool:
    if isinstance(value, ArrayAttr):
        return all(_is_zero(part) for part in value.values)
    if isinstance(value, SparseElementsAttr):
        return _is_zero(value.values)
    if isinstance(value, DenseElementsAttr):
        return all(_is_zero(value.element(index)) for index in range(1 if value.is_splat else value.type.element_count))
    return isinstance(value, (IntegerAttr, FloatAttr)) and value.value == 0


@GLOBAL.verifier
def _verify_global(op: Operation) -> None:
    type, value = op.attribute("global_type", TypeAttr).value, op.attribute_view.get("value")
    if not _may_be_global(type):
        raise op.error("expects type to be a valid element type for an LLVM global")
    verify_in_module(op)
    if isinstance(value, StringAttr) and type is not string_type(value.value):
        raise op.error("requires an i8 array type of the length equal to that of the string attribute")
    if types.TARGET.matches(type):
        if not types.is_constant_target(type):
            raise op.error("this target extension type cannot be used in a global")
        if value is not None:
            raise op.error("global with target extension type can only be initialized with zero-initializer")
    linkage = enums.LINKAGE.keyword(op.attribute_view["linkage"])
    if linkage == "common" and value is not None and not _is_zero(value):
        raise op.error("expected zero value for 'common' linkage")
    if linkage == "appending" and not types.ARRAY.matches(type):
        raise op.error("expected array type for 'appending' linkage")
    if "alignment" in op.attribute_view and op.attribute("alignment", IntegerAttr).unsigned.bit_count() != 1:
        raise op.plain_error("alignment attribute is not a power of 2")


def _verify_no_effects(op: Operation, complaint: str) -> None:
    for inner in op.body.ops:
        if not is_effect_free(inner):
            raise inner.plain_error(complaint)


GLOBAL.symbol_verifier(verify_comdat)


@GLOBAL.region_verifier
def _verify_initializer(op: Operation) -> None:
    if op.regions[0].is_empty:
        return
    returned, type = op.body.terminator.operand_types, op.attribute("global_type", TypeAttr).value
    if not returned:
        raise op.error("initializer region cannot return void")
    if returned[0] is not type:
        raise op.error(f"initializer region type '{returned[0]}' does not match global type '{type}'")
    _verify_no_effects(op, "ops with side effects not allowed in global initializers")
    if "value" in op.attribute_view:
        raise op.error("cannot have both initializer value and region")


@ALIAS.verifier
def _verify_alias(op: Operation) -> None:
    if not _may_be_global(op.attribute("alias_type", TypeAttr).value):
        raise op.error("expects type to be a valid element type for an LLVM global alias")
    linkage = enums.LINKAGE.keyword(op.attribute_view["linkage"])
    if linkage in ("appending", "common", "extern_weak"):
        raise op.error(
            f"'{linkage}' linkage not supported in aliases, available options: {_DEFINING_LINKAGES}, "
            "external or available_externally"
        )


@ALIAS.region_verifier
def _verify_aliasee(op: Operation) -> None:
    returned = op.body.terminator.operand_types
    if not returned or not types.is_pointer(returned[0]):
        raise op.error("initializer region must always return a pointer")
    _verify_no_effects(op, "ops with side effects are not allowed in alias initializers")


@IFUNC.verifier
def _verify_ifunc(op: Operation) -> None:
    linkage = enums.LINKAGE.keyword(op.attribute_view["linkage"])
    if linkage in ("appending", "common", "extern_weak", "available_externally"):
        raise op.error(
            f"'{linkage}' linkage not supported in ifuncs, available options: {_DEFINING_LINKAGES}, or external linkage"
        )


def _aliased_symbol(alias: Operation) -> SymbolRefAttr | None:
    """What the alias is simply the address of."""
    address = alias.body.terminator.operands[0].op
    found = None if address is None else address.attribute_view.get("global_name")
    return found if isinstance(found, SymbolRefAttr) else None


@IFUNC.symbol_verifier
def _verify_resolver(op: Operation, tables: SymbolTables) -> None:
    resolver = tables.lookup(op, op.attribute("resolver", SymbolRefAttr))
    seen: set[Operation] = set()
    while resolver is not None and resolver.definition is ALIAS and resolver not in seen:
        seen.add(resolver)
        reference = _aliased_symbol(resolver)
        if reference is None:
            return
        resolver = tables.lookup(op, reference)
    if resolver is None or resolver.definition is not FUNC:
        raise op.error("must have a function resolver")
    if (
        resolver.regions[0].is_empty
        or enums.LINKAGE.keyword(resolver.attribute_view["linkage"]) == "available_externally"
    ):
        raise op.error("resolver must be a definition")
    if not types.is_pointer(types.return_type(declared_type(resolver))):
        raise op.error("resolver must return a pointer")
    if op.attribute("resolver_type", TypeAttr).value is not types.pointer(op.integer("address_space")):
        raise op.error("resolver has incorrect type")


def _function_list(functions: str, summary: str) -> OpDef:
    definition = DIALECT.op(
        f"mlir.global_{functions}",
        summary=summary,
        properties={
            functions: array_attr_of(FLAT_SYMBOL_REF_ATTR, "flat symbol ref array attribute"),
            "priorities": array_attr_of(constraints.I32_ATTR, "32-bit integer array attribute"),
            "data": ARRAY_ATTR,
        },
        syntax=f"`{functions}` `=` ${functions} `,` `priorities` `=` $priorities `,` `data` `=` $data attr-dict",
    )

    @definition.verifier
    def verify(op: Operation) -> None:
        for datum in op.attribute("data", ArrayAttr).values:
            if datum is not attributes.ZERO_VALUE and not FLAT_SYMBOL_REF_ATTR.accepts(datum):
                raise op.plain_error("data element must be symbol or #llvm.zero")
        if len({len(op.attribute(name, ArrayAttr).values) for name in definition.properties}) > 1:
            raise op.plain_error(f"{functions}, priorities, and data must have the same number of elements")

    @definition.symbol_verifier
    def verify_functions(op: Operation, tables: SymbolTables) -> None:
        for reference in op.attribute(functions, ArrayAttr).values:
            assert isinstance(reference, SymbolRefAttr)
            function = tables.lookup(op, reference)
            if function is None or function.definition is not FUNC:
                raise op.error(f"'{reference.root}' does not reference a valid LLVM function")
            if function.regions[0].is_empty:
                raise op.error(f"'{reference.root}' does not have a definition")

    return definition


GLOBAL_CTORS: Final = _function_list("ctors", "The functions to run before the program")
GLOBAL_DTORS: Final = _function_list("dtors", "The functions to run after the program")
