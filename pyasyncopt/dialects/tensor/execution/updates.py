"""Lets a loop fill a tensor without copying it each time round, where nothing can see the old elements."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from pyasyncopt.dialects import scf, tensor
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.traits import LOOP
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.code import Function
from pyasyncopt.runtime.registry import prepares
from pyasyncopt.runtime.values import Array, is_number

Update = Callable[[Operation], Function]

_INSERTIONS: Final = (tensor.INSERT, tensor.INSERT_SLICE)


def _keeps_nothing(user: Operation) -> bool:
    is_element = user.definition is tensor.EXTRACT and is_number(user.result.type)
    return is_element or user.definition in (tensor.DIM, tensor.EXTRACT_SLICE)


def _is_handed_on(value: Value) -> bool:
    """Whether one op of its block takes the value, after all others have done with it."""
    users = value.users()
    takers = [user for user in users if not _keeps_nothing(user)]
    if len(takers) != 1 or any(user.parent is not value.defining_block for user in users):
        return False
    return all(user is takers[0] or user.is_before(takers[0]) for user in users)


def _is_fresh(value: Value) -> bool:
    """Whether it cannot be an array that an insertion further on has made before."""
    if value.constant is not None or value.defined_by(tensor.EMPTY) or value.defined_by(tensor.SPLAT):
        return True
    block = value.defining_block
    while block is not None and block.parent_op is not None:
        if block.parent_op.has(LOOP) or not block.region.has_one_block:
            return False
        block = block.parent_op.parent
    return True


def _is_only_holder(dest: Value) -> bool:
    """Whether an insertion's own earlier result, if it comes round to `dest`, is held by nothing else."""
    pending, seen = [dest], {dest}
    while pending:
        value = pending.pop()
        maker = value.op or (value.block and value.block.parent_op)
        if maker is None or maker.definition not in (*_INSERTIONS, scf.FOR):
            origins, is_safe = [], _is_fresh(value)
        elif maker.definition is scf.FOR:
            position = value.index - (value.op is None)
            origins = [maker.group("initArgs")[position], maker.body.terminator.operands[position]]
            is_safe = _is_handed_on(value)
        else:
            origins, is_safe = [maker.value("dest")], _is_handed_on(value)
        if not is_safe:
            return False
        pending += [origin for origin in origins if origin not in seen]
        seen.update(origins)
    return True


def updates(definition: OpDef) -> Callable[[Update], Update]:
    """For a function that gives, once for each insertion, the function that does it in place."""

    def register(make: Update) -> Update:
        @prepares(definition)
        def prepare(assembler: Assembler, op: Operation) -> None:
            update, dest = make(op), op.value("dest")
            if dest.op is not None and dest.op.definition in _INSERTIONS and _is_handed_on(dest):
                assembler.evaluate(update)
            elif dest.op is None and dest.defining_block is op.parent and op.enclosing(LOOP) and _is_only_holder(dest):
                last = assembler.temporary(type=dest.type)

                def update_own(own: Array | None, part: Any, array: Array, *place: int) -> tuple[Array, Array]:
                    result = update(part, array if array is own else array.copy(), *place)
                    return result, result

                assembler.add(
                    update_own, [last, *assembler.registers(op.operands)], [assembler.register(op.result), last]
                )
            else:
                assembler.evaluate(lambda part, array, *place: update(part, array.copy(), *place), pure=True)

        return make

    return register
