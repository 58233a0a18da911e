"""Functions, branches and calls, and how one is inlined."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects import llvm
from pyasyncopt.dialects.common.branching import CHOOSES, JUMPS, SWITCHES
from pyasyncopt.dialects.llvm import enums, types
from pyasyncopt.dialects.llvm.functions import declared_type
from pyasyncopt.interfaces.control import Function
from pyasyncopt.interfaces.inlining import HostsInlining, Immovable, InlinableCall, Movable, UsesStack
from pyasyncopt.ir.attributes import ArrayAttr, DictionaryAttr, StringAttr
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.operation import Block, Operation, Value

_NEED_THEIR_FRAME: Final = [
    StringAttr.get(name) for name in ("noduplicate", "presplitcoroutine", "returns_twice", "strictfp")
]
_COPIED_BY_THE_CALL: Final = ["llvm.byval", "llvm.inalloca", "llvm.preallocated"]
_REPLACEABLE_BY_THE_LINKER: Final = ["weak", "linkonce"]


def _listed(op: Operation, name: str) -> tuple[object, ...]:
    found = op.attribute_view.get(name)
    return found.values if isinstance(found, ArrayAttr) else ()


def _is_allowed(call: Operation, callee: Operation) -> bool:
    properties = callee.attribute_view
    if "no_inline" in call.attribute_view or "no_inline" in properties or "personality" in properties:
        return False
    if types.is_variadic(declared_type(callee)) or call.group("op_bundle_operands"):
        return False
    if enums.LINKAGE.keyword(properties["linkage"]) in _REPLACEABLE_BY_THE_LINKER:
        return False
    for argument in _listed(callee, "arg_attrs"):
        if isinstance(argument, DictionaryAttr) and any(name in argument.entries for name in _COPIED_BY_THE_CALL):
            return False
    return not any(attribute in _NEED_THEIR_FRAME for attribute in _listed(callee, "passthrough"))


def _branch(builder: Builder, values: list[Value], target: Block) -> None:
    builder.create(llvm.BR, [values], successors=[target])


def _restore_stack_after(block: Block) -> None:
    last = block.terminator
    top = Builder.at_start(block, last.location).create(llvm.STACKSAVE, [], [types.PTR])
    Builder.ahead_of(last).create(llvm.STACKRESTORE, [top.result])


def _has_no_alias_scopes(op: Operation, call: Operation) -> bool:
    """What a scope promises holds within one call, and not between two copies of the body."""
    return "alias_scopes" not in op.attribute_view and "noalias_scopes" not in op.attribute_view


llvm.DIALECT.implements(Movable(), HostsInlining())
llvm.FUNC.implements(Function(signature=lambda op: types.signature(declared_type(op))))
llvm.BR.implements(JUMPS)
llvm.COND_BR.implements(CHOOSES)
llvm.SWITCH.implements(SWITCHES)
llvm.CALL.implements(InlinableCall(llvm.FUNC, llvm.RETURN, _branch, _is_allowed))
llvm.ALLOCA.implements(UsesStack(_restore_stack_after))
llvm.VASTART.implements(Immovable())
llvm.BLOCKTAG.implements(Immovable())
for _definition in llvm.DIALECT.ops.values():
    if "alias_scopes" in _definition.properties:
        _definition.implements(Movable(_has_no_alias_scopes))
