"""Lets a loop fill a tensor without copying it each time round, where nothing can see the old elements."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, ClassVar, final

from pyasyncopt.interfaces.control import CountedLoop
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.traits import LOOP, NO_EFFECTS
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.code import Function
from pyasyncopt.runtime.values import Array, is_number


@final
@dataclass(frozen=True)
class Updates:
    """Its result is an array of its own: its second operand, with the first put somewhere in it."""

    aspect: ClassVar[str] = "execution"


@final
@dataclass(frozen=True)
class Copies:
    """Its results share no memory with its operands."""

    aspect: ClassVar[str] = "execution"


def _is_update(op: Operation | None) -> bool:
    return op is not None and op.definition.interface(Updates) is not None


def _keeps_nothing(user: Operation) -> bool:
    gives_numbers = user.has(NO_EFFECTS) and not user.regions and all(map(is_number, user.result_types))
    return gives_numbers or user.definition.interface(Copies) is not None


def _is_handed_on(value: Value) -> bool:
    """Whether one op of its block takes the value, once, after all others have done with it."""
    users = value.users()
    takers = [user for user in users if not _keeps_nothing(user)]
    if len(takers) != 1 or any(user.parent is not value.defining_block for user in users):
        return False
    return takers[0].operands.count(value) == 1 and all(
        user is takers[0] or user.is_before(takers[0]) for user in users
    )


def _is_fresh(value: Value) -> bool:
    """Whether it cannot be an array that an update further on has made before."""
    if value.constant is not None or (value.op is not None and value.op.definition.interface(Copies) is not None):
        return True
    block = value.defining_block
    while block is not None and block.parent_op is not None:
        if block.parent_op.has(LOOP) or not block.region.has_one_block:
            return False
        block = block.parent_op.parent
    return True


def _origins(value: Value) -> list[Value] | None:
    """What it may be the same array as, if it comes from an update or a sequential loop."""
    maker = value.op or (value.block and value.block.parent_op)
    loop = None if maker is None else maker.definition.interface(CountedLoop)
    if maker is not None and loop is not None and not loop.is_parallel:
        position = value.index - (value.op is None)
        return [maker.group(loop.inits)[position], maker.body.terminator.operands[position]]
    return [maker.operands[1]] if maker is not None and _is_update(maker) else None


def _is_only_holder(dest: Value) -> bool:
    """Whether an update's own earlier result, if it comes round to `dest`, is held by nothing else."""
    pending, seen = [dest], {dest}
    while pending:
        origins = _origins(value := pending.pop())
        if not (_is_fresh(value) if origins is None else _is_handed_on(value)):
            return False
        pending += [origin for origin in origins or () if origin not in seen]
        seen.update(origins or ())
    return True


def prepare_update(assembler: Assembler, op: Operation, update: Function) -> None:
    """For an op that `Updates`, given the function of its operands that does it in place."""
    dest = op.operands[1]

    def update_own(own: Array | None, part: Any, array: Array, *place: Any) -> tuple[Array, Array]:
        result = update(part, array if array is own else array.copy(), *place)
        return result, result

    if _is_update(dest.op) and _is_handed_on(dest):
        assembler.evaluate(update)
    elif dest.op is None and dest.defining_block is op.parent and op.enclosing(LOOP) and _is_only_holder(dest):
        last = assembler.temporary(type=dest.type)
        assembler.add(update_own, [last, *assembler.registers(op.operands)], [assembler.register(op.result), last])
    else:
        assembler.evaluate(lambda part, array, *place: update(part, array.copy(), *place), pure=True)
