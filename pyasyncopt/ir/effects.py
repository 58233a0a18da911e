"""What an op does to memory."""

from __future__ import annotations

from typing import Final

from pyasyncopt.ir.declarations import ALLOCATE, FREE, READ, WRITE, Effect
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import is_memref
from pyasyncopt.ir.traits import FOREIGN, NO_EFFECTS, RECURSIVE_EFFECTS, SYMBOL, TERMINATOR

UNKNOWN_EFFECTS: Final = READ | WRITE | ALLOCATE | FREE | 16


def own_effects(op: Operation) -> list[tuple[int, Value | None]] | None:
    """Each effect with the value that it is on, leaving out the ops inside. None if they are not known."""
    declared = op.definition.effects
    if declared is None:
        return [] if op.has(NO_EFFECTS | RECURSIVE_EFFECTS) else None
    effects: list[tuple[int, Value | None]] = []
    for effect in declared:
        if not _applies(effect, op):
            continue
        if not effect.target:
            effects.append((effect.kind, None))
            continue
        for value in op.group(effect.target):
            if not effect.memrefs_only or is_memref(value.type):
                effects.append((effect.kind, value))
    return effects


def _applies(effect: Effect, op: Operation) -> bool:
    if effect.when is not None and not effect.when(op):
        return False
    return not effect.memrefs_only or any(is_memref(value.type) for value in op.group(effect.target))


def effect_kinds(op: Operation) -> int:
    """The union of the kinds of effect that `op` has, counting the ops inside it where it has theirs."""
    definition = op.definition
    kinds = 0
    if definition.effects is not None:
        for effect in definition.effects:
            if _applies(effect, op):
                kinds |= effect.kind
    elif not definition.traits & (NO_EFFECTS | RECURSIVE_EFFECTS):
        return UNKNOWN_EFFECTS
    if definition.traits & RECURSIVE_EFFECTS:
        for region in op.regions:
            for block in region.blocks:
                inner = block.first
                while inner is not None and kinds != UNKNOWN_EFFECTS:
                    kinds |= effect_kinds(inner)
                    inner = inner.next
    return kinds


def is_effect_free(op: Operation) -> bool:
    return effect_kinds(op) == 0


def is_dead(op: Operation) -> bool:
    return not op.is_used and would_be_dead(op)


def would_be_dead(op: Operation) -> bool:
    """Whether `op` could be erased if its results had no uses."""
    return not op.has(TERMINATOR | FOREIGN | SYMBOL) and _leaves_no_trace(op)


def _is_on_own_allocation(definition: OpDef, effect: Effect) -> bool:
    for other in definition.effects or ():
        if other.kind == ALLOCATE and other.target and other.target == effect.target:
            return definition.groups[other.target].is_result
    return False


def _leaves_no_trace(op: Operation) -> bool:
    """It does nothing but read, and work on what it allocates itself."""
    definition = op.definition
    if definition.effects is not None:
        for effect in definition.effects:
            if effect.kind != READ and _applies(effect, op) and not _is_on_own_allocation(definition, effect):
                return False
    elif not definition.traits & (NO_EFFECTS | RECURSIVE_EFFECTS):
        return False
    if definition.traits & RECURSIVE_EFFECTS:
        for region in op.regions:
            for block in region.blocks:
                inner = block.first
                while inner is not None:
                    if not _leaves_no_trace(inner):
                        return False
                    inner = inner.next
    return True
