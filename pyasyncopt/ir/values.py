"""SSA values and their uses, which are doubly linked so that replacing one takes constant time."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, cast, final

from pyasyncopt.ir.attributes import IntegerAttr
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.locations import UNKNOWN, Location
from pyasyncopt.ir.traits import CONSTANT

if TYPE_CHECKING:
    from pyasyncopt.ir.blocks import Block
    from pyasyncopt.ir.operation import Operation


@final
class Use:
    """Operand `index` of `owner`. `previous` and `next` are uses of the same value."""

    def __init__(self, owner: Operation, index: int) -> None:
        self.owner = owner
        self.index = index
        self.next_operand: Use | None = None
        self.previous: Use | None = None
        self.next: Use | None = None


class Value:
    """Result `index` of `op`, or argument `index` of `block`."""

    def __init__(self, type: Type, op: Operation | None, index: int) -> None:
        self.type = type
        self.op = op
        self.index = index
        self.block: Block | None = None
        self.first_use: Use | None = None
        self.name = ""  # as in the source, with its `%`
        self.label = ""  # as last printed

    def __repr__(self) -> str:
        return f"Value({self.name or '%?'} : {self.type})"

    @property
    def location(self) -> Location:
        return self.argument_location if self.op is None else self.op.location

    @property
    def argument_location(self) -> Location:
        return self.declared_at if isinstance(self, BlockArgument) else UNKNOWN

    @argument_location.setter
    def argument_location(self, location: Location) -> None:
        cast(BlockArgument, self).declared_at = location

    @property
    def defining_block(self) -> Block | None:
        return self.block if self.op is None else self.op.parent

    @property
    def is_used(self) -> bool:
        return self.first_use is not None

    @property
    def has_one_use(self) -> bool:
        return self.first_use is not None and self.first_use.next is None

    @property
    def constant(self) -> Attribute | None:
        """The attribute that the value is known to equal."""
        op = self.op
        if op is None or not op.definition.traits & CONSTANT:
            return None
        find = op.definition.constant_value
        return op.attribute_view.get("value") if find is None else find(op)

    @property
    def constant_int(self) -> int | None:
        constant = self.constant
        return constant.value if isinstance(constant, IntegerAttr) else None

    def defined_by(self, definition: OpDef) -> Operation | None:
        op = self.op
        return op if op is not None and op.definition is definition else None

    def uses(self) -> list[Use]:
        """Newest first."""
        uses: list[Use] = []
        use = self.first_use
        while use is not None:
            uses.append(use)
            use = use.next
        return uses

    def users(self) -> list[Operation]:
        """One for each use, newest first."""
        return [use.owner for use in self.uses()]

    def replace_uses(self, replacement: Value) -> None:
        require_value(replacement)
        if replacement is not self:
            while self.first_use is not None:
                self.first_use.owner.set_operand(self.first_use.index, replacement)

    def link(self, use: Use) -> None:
        first = self.first_use
        use.previous = None
        use.next = first
        if first is not None:
            first.previous = use
        self.first_use = use

    def unlink(self, use: Use) -> None:
        if use.previous is None:
            self.first_use = use.next
        else:
            use.previous.next = use.next
        if use.next is not None:
            use.next.previous = use.previous


@final
class BlockArgument(Value):
    """A class of its own only so that results, which are most values, need no room for a location."""

    def __init__(self, type: Type, block: Block, index: int, location: Location) -> None:
        super().__init__(type, None, index)
        self.block = block
        self.declared_at = location


def types_of(values: list[Value]) -> list[Type]:
    return [value.type for value in values]


def require_value(value: object) -> None:
    if not isinstance(value, Value):
        raise TypeError(f"an operand must be a Value, not {type(value).__name__}")


NO_VALUES: Final[list[Value]] = []  # shared by all that have none; never changed
