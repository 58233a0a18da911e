"""What a declared syntax has read of one op. It is reused from op to op, which spares a dozen lists each."""

from __future__ import annotations

from typing import Final, final

from pyasyncopt.ir.declarations import Group
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.interned import Type
from pyasyncopt.syntax.state import Operand, OpState

NO_OPERANDS: Final[list[Operand]] = []
EVERY_GROUP: Final = -1  # the position of the group that `operands` or `results` stands for


@final
class Slot:
    """For one group. A single or optional one uses `operand` and `type`, and a variadic one the lists."""

    def __init__(self) -> None:
        self.operand = Operand("", 0, 0)
        self.has_operand = False
        self.operands = NO_OPERANDS
        self.offset = 0  # of the operands
        self.type: Type | None = None
        self.types: list[Type] | None = None

    def operand_count(self) -> int:
        return 1 if self.has_operand else len(self.operands)


@final
class Frame:
    def __init__(self, state: OpState) -> None:
        self.state = state
        self.slots: list[Slot] = []

    def begin(self, state: OpState, slot_count: int) -> None:
        self.state = state
        while len(self.slots) < slot_count:
            self.slots.append(Slot())
        for slot in self.slots:
            if slot_count == 0:
                break
            slot_count -= 1
            slot.has_operand = False
            slot.operands = NO_OPERANDS
            slot.offset = state.offset
            slot.type = None
            slot.types = None


def slot_of(definition: OpDef, group: Group) -> int:
    if group.position == EVERY_GROUP:
        return len(definition.operands) + len(definition.results) + int(group.is_result)
    return group.position + (len(definition.operands) if group.is_result else 0)
