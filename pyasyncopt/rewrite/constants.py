"""Keeps one op for each constant, at the top of the nearest region that it cannot leave."""

from __future__ import annotations

from typing import final

from pyasyncopt.ir.dialect import Dialect
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.locations import UNKNOWN
from pyasyncopt.ir.operation import Block, Operation
from pyasyncopt.ir.traits import FOREIGN, ISOLATED
from pyasyncopt.rewrite.rewriter import Rewriter


@final
class ConstantPool:
    """Stale once anything else is rewritten."""

    def __init__(self, rewriter: Rewriter) -> None:
        self._rewriter = rewriter
        self._by_value: dict[tuple[Block, Dialect | None, Attribute | None, Type], Operation] = {}
        self._members: set[Operation] = set()

    def adopt(self, op: Operation) -> bool:
        """Hoists the constant `op`, or replaces it with an equal one. Says whether it is still there.

        A constant that leaves its block or stands for several loses its location, which would mislead.
        """
        home = _home_block(op.block)
        key = (home, op.definition.dialect, op.attribute_view.get("value") or op.result.constant, op.result.type)
        existing = self._by_value.setdefault(key, op)
        if existing is not op:
            self._rewriter.replace(op, existing.results)
            existing.location = UNKNOWN
            return False
        if op.parent is not home:
            op.location = UNKNOWN
        if op.parent is not home or (op.previous is not None and op.previous not in self._members):
            op.detach()
            home.insert(op, home.first)
        self._members.add(op)
        return True


def _home_block(block: Block) -> Block:
    owner = block.parent_op
    while owner is not None and owner.parent is not None and not owner.has(ISOLATED | FOREIGN):
        block = owner.parent
        owner = block.parent_op
    return block.region.entry
