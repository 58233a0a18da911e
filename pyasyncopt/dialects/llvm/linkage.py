"""What functions, globals and aliases tell the linker, and the ops that speak only to it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyasyncopt.dialects.llvm import attributes, enums
from pyasyncopt.dialects.llvm.dialect import DIALECT
from pyasyncopt.ir.attributes import UNIT, ArrayAttr, SymbolRefAttr
from pyasyncopt.ir.constraints import (
    ARRAY_ATTR,
    ONE_BLOCK,
    STRING_ATTR,
    SYMBOL_NAME_ATTR,
    SYMBOL_REF_ATTR,
    UNIT_ATTR,
    array_attr_of,
)
from pyasyncopt.ir.enums import Enumeration
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.symbols import SymbolTables
from pyasyncopt.ir.traits import ISOLATED, NO_REGION_ARGUMENTS, NO_TERMINATOR, SYMBOL, SYMBOL_TABLE

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer
    from pyasyncopt.syntax.state import OpState

LINKED: Final = {
    "sym_name": STRING_ATTR,
    "linkage": enums.LINKAGE.constraint,
    "dso_local": UNIT_ATTR,
    "unnamed_addr": enums.UNNAMED_ADDRESS.constraint.optional(),
    "visibility_": enums.VISIBILITY.constraint.defaulting_to(enums.VISIBILITY.get("")),
}
LINKED_NAMES: Final = ["sym_name", "linkage", "unnamed_addr", "visibility_"]  # those that keywords show
IN_COMDAT: Final = {"comdat": SYMBOL_REF_ATTR.optional()}


def _keyword_or_blank(parser: Parser, enumeration: Enumeration) -> Attribute:
    return enumeration.get(parser.take() if parser.token in enumeration.attributes else "")


# linkage ::= linkage-kind? visibility? `thread_local`? unnamed-addr?
def parse_linkage(parser: Parser, state: OpState) -> None:
    state.attributes["linkage"] = enums.optional_keyword(parser, enums.LINKAGE, "external")
    state.attributes["visibility_"] = _keyword_or_blank(parser, enums.VISIBILITY)
    if "thread_local_" in state.definition.properties and parser.accept("thread_local"):
        state.attributes["thread_local_"] = UNIT
    state.attributes["unnamed_addr"] = _keyword_or_blank(parser, enums.UNNAMED_ADDRESS)


def spell_linkage(op: Operation, unwritten: str = "") -> str:
    unnamed = op.attribute_view.get("unnamed_addr")
    words = [
        enums.VISIBILITY.keyword(op.attribute_view["visibility_"]),
        "thread_local" if "thread_local_" in op.attribute_view and op.definition.is_property("thread_local_") else "",
        "" if unnamed is None else enums.UNNAMED_ADDRESS.keyword(unnamed),
    ]
    linkage = enums.spell_keyword(op, "linkage", enums.LINKAGE, unwritten)
    return linkage + "".join([" " + word for word in words if word])


# comdat ::= `comdat` `(` symbol-ref `)`
def parse_comdat(parser: Parser, state: OpState) -> None:
    if parser.accept("comdat"):
        parser.expect("(")
        state.attributes["comdat"] = parser.constrained_attribute("comdat", SYMBOL_REF_ATTR)
        parser.expect(")")


def print_comdat(printer: Printer, op: Operation) -> None:
    if "comdat" in op.attribute_view:
        printer.write(f" comdat({op.attribute_view['comdat']})")


def verify_comdat(op: Operation, tables: SymbolTables) -> None:
    if "comdat" in op.attribute_view:
        selector = tables.lookup(op, op.attribute("comdat", SymbolRefAttr))
        if selector is None or selector.definition is not COMDAT_SELECTOR:
            raise op.plain_error("expected comdat symbol")


def verify_in_module(op: Operation) -> None:
    parent = op.parent_op
    if parent is not None and not (parent.has(SYMBOL_TABLE) and parent.has(ISOLATED)):
        raise op.error("must appear at the module level")


COMDAT: Final = DIALECT.op(
    "comdat",
    summary="Holds comdat selectors",
    properties={"sym_name": SYMBOL_NAME_ATTR},
    regions={"body": ONE_BLOCK},
    traits=NO_TERMINATOR | NO_REGION_ARGUMENTS | SYMBOL_TABLE | SYMBOL,
    syntax="$sym_name $body attr-dict",
)
COMDAT.custom_form_test(lambda op: op.body.first is not None)  # `{}` would be read as a region without a block
COMDAT_SELECTOR: Final = DIALECT.op(
    "comdat_selector",
    summary="Says which of several definitions the linker keeps",
    properties={"sym_name": SYMBOL_NAME_ATTR, "comdat": enums.COMDAT_KIND.constraint},
    traits=SYMBOL,
    syntax="$sym_name $comdat attr-dict",
)
LINKER_OPTIONS: Final = DIALECT.op(
    "linker_options",
    summary="Flags for the linker",
    properties={"options": array_attr_of(STRING_ATTR, "string array attribute")},
    syntax="$options attr-dict",
)
MODULE_FLAGS: Final = DIALECT.op(
    "module_flags",
    summary="Facts about the whole module, and how the linker merges them",
    properties={"flags": ARRAY_ATTR},
    syntax="$flags attr-dict",
)
LINKER_OPTIONS.verifier(verify_in_module)
MODULE_FLAGS.verifier(verify_in_module)


@COMDAT.region_verifier
def _verify_selectors(op: Operation) -> None:
    for inner in op.body.ops:
        if inner.definition is not COMDAT_SELECTOR:
            raise inner.plain_error("only comdat selector symbols can appear in a comdat region")


@MODULE_FLAGS.verifier
def _verify_flags(op: Operation) -> None:
    if not all(attributes.MODULE_FLAG.matches(flag) for flag in op.attribute("flags", ArrayAttr).values):
        raise op.error("expected a module flag attribute")
