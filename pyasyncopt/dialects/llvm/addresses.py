"""The ops that give the address of a symbol or a block."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.llvm import attributes, enums, types
from pyasyncopt.dialects.llvm.constraints import ANY_POINTER
from pyasyncopt.dialects.llvm.dialect import DIALECT
from pyasyncopt.dialects.llvm.functions import BLOCKTAG, FUNC
from pyasyncopt.dialects.llvm.globals_ import ALIAS, GLOBAL, IFUNC
from pyasyncopt.ir.attributes import SymbolRefAttr, TypeAttr
from pyasyncopt.ir.constraints import FLAT_SYMBOL_REF_ATTR, AttrConstraint
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.families import DialectAttr
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.symbols import SymbolTables
from pyasyncopt.ir.traits import CONSTANT, PURE


def _address(mnemonic: str, summary: str, name: str, constraint: AttrConstraint) -> OpDef:
    definition = DIALECT.op(
        mnemonic,
        summary=summary,
        results={"res": ANY_POINTER},
        properties={name: constraint},
        traits=PURE | CONSTANT,
        syntax=f"${name} attr-dict `:` qualified(type($res))",
    )
    definition.constant_value = lambda op: op.attribute_view[name]
    return definition


ADDRESSOF: Final = _address(
    "mlir.addressof", "The address of a global or a function", "global_name", FLAT_SYMBOL_REF_ATTR
)
DSO_LOCAL_EQUIVALENT: Final = _address(
    "dso_local_equivalent",
    "An address in this library that acts as a function's",
    "function_name",
    FLAT_SYMBOL_REF_ATTR,
)
DSO_LOCAL_EQUIVALENT.constant_value = lambda op: attributes.LOCAL_EQUIVALENT.get(op.attribute_view["function_name"])
BLOCKADDRESS: Final = _address("blockaddress", "The address of a tagged block", "block_addr", attributes.BLOCK_ADDRESS)


@ADDRESSOF.symbol_verifier
def _verify_global(op: Operation, tables: SymbolTables) -> None:
    symbol = tables.lookup(op, op.attribute("global_name", SymbolRefAttr))
    if symbol is None or symbol.definition not in (GLOBAL, FUNC, ALIAS, IFUNC):
        raise op.error(
            "must reference a global defined by 'llvm.mlir.global', 'llvm.mlir.alias' or 'llvm.func' or "
            "'llvm.mlir.ifunc'"
        )
    wanted = op.result.type
    if symbol.definition is GLOBAL:
        wanted = types.pointer(symbol.integer("addr_space"))
    elif symbol.definition is ALIAS:
        wanted = symbol.body.terminator.operands[0].type
    if op.result.type is not wanted:
        raise op.error("pointer address space must match address space of the referenced global or alias")


@DSO_LOCAL_EQUIVALENT.symbol_verifier
def _verify_function(op: Operation, tables: SymbolTables) -> None:
    symbol = tables.lookup(op, op.attribute("function_name", SymbolRefAttr))
    if symbol is None or symbol.definition not in (FUNC, ALIAS):
        raise op.error("must reference a global defined by 'llvm.func' or 'llvm.mlir.alias'")
    if symbol.definition is ALIAS and not types.FUNCTION.matches(symbol.attribute("alias_type", TypeAttr).value):
        raise op.error("must reference an alias to a function")
    if enums.LINKAGE.keyword(symbol.attribute_view["linkage"]) == "extern_weak":
        raise op.error("target function with 'extern_weak' linkage not allowed")


@BLOCKADDRESS.symbol_verifier
def _verify_block(op: Operation, tables: SymbolTables) -> None:
    reference, tag = op.attribute("block_addr", DialectAttr).parameters
    function = tables.lookup(op, reference)
    ops = function.walk() if function is not None and function.definition is FUNC else []
    if not any(each.definition is BLOCKTAG and each.attribute_view["tag"] is tag for each in ops):
        raise op.error("expects an existing block label target in the referenced function")
