"""Most of the dialect's attributes are records: `<name = value, ...>`. This is what they are declared with."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.llvm.dialect import DIALECT
from pyasyncopt.dialects.llvm.enums import numbered
from pyasyncopt.ir import parameters
from pyasyncopt.ir.attributes import DistinctAttr, IntegerAttr
from pyasyncopt.ir.constraints import STRING_ATTR, AttrConstraint, attr_of_family
from pyasyncopt.ir.enums import Keywords
from pyasyncopt.ir.families import AttrDef, DialectAttr
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.parameters import Declared, Parameter, parameter

DISTINCT: Final = AttrConstraint("distinct attribute", lambda found: isinstance(found, DistinctAttr))
INTEGER: Final = AttrConstraint("arbitrary integer attribute", lambda found: isinstance(found, IntegerAttr))
MAYBE_STRING: Final = STRING_ATTR.optional()
MAYBE_TRUE: Final = parameters.BOOLEAN.optional(False)
MAYBE_UINT32: Final = parameters.UINT32.optional(0)
MAYBE_UINT64: Final = parameters.UINT64.optional(0)


def record(mnemonic: str, title: str, has_alias: bool = False, /, **fields: Declared) -> AttrDef:
    """`title` is what errors call it."""
    return DIALECT.attribute(
        mnemonic, parameters=fields, syntax="`<` struct(params) `>`", name=title, alias=mnemonic if has_alias else ""
    )


def one(family: AttrDef) -> AttrConstraint:
    return attr_of_family(family, "")


def maybe(family: AttrDef) -> AttrConstraint:
    return one(family).optional()


def many(element: Declared) -> Parameter:
    return parameters.list_of(element).optional(())


def any_of_families(mnemonics: str) -> AttrConstraint:
    """The families go by mnemonic, so that records can hold each other."""
    names = frozenset(mnemonics.split())

    def accepts(found: Attribute) -> bool:
        family = found.definition if isinstance(found, DialectAttr) else None
        return family is not None and family.dialect == DIALECT.name and family.mnemonic in names

    return AttrConstraint("", accepts)


def keyword(name: str, summary: str, cases: str) -> Parameter:
    keywords = Keywords(name, numbered(cases))
    keywords.summary = summary
    return parameter(keywords)
