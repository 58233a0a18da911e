"""The edits that the reducer tries. None has to keep the program's meaning, nor even leave it valid."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Final

from pyasyncopt.dialects import arith, cf
from pyasyncopt.dialects.arith.constants import integer_like
from pyasyncopt.ir.attributes import FloatAttr, TypeAttr
from pyasyncopt.ir.branches import is_branch, successor_operands
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.declarations import OPTIONAL, VARIADIC, Group
from pyasyncopt.ir.elements import DenseElementsAttr
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType, ShapedType, element_type
from pyasyncopt.ir.symbols import symbol_name, symbol_references
from pyasyncopt.ir.traits import CALL, CONSTANT, FOREIGN, FUNCTION, ISOLATED, TERMINATOR
from pyasyncopt.ir.types import INDEX, FloatType, FunctionType, is_signless
from pyasyncopt.rewrite.dead_code import erase_unreachable_blocks
from pyasyncopt.rewrite.rewriter import Rewriter

_MOST_OPS_SEARCHED: Final = 200  # for a value to stand in
_STAND_INS_TRIED: Final = 4


@dataclass(frozen=True)
class Edit:
    """`variants(op)` counts the ways to edit an op, and `make(op, variant)` makes one. A later one is made first."""

    variants: Callable[[Operation], int]
    make: Callable[[Operation, int], None]


def _is_removable(op: Operation) -> int:
    return int(op.parent is not None and not op.has(TERMINATOR) and not op.successors)


def _zero(type: Type) -> Attribute | None:
    element = element_type(type)
    if not (element is INDEX or is_signless(element) or isinstance(element, FloatType)):
        return None
    if isinstance(type, ShapedType):
        return DenseElementsAttr.get(type, [0]) if type.has_static_shape and not isinstance(type, MemRefType) else None
    return FloatAttr.from_bits(type, 0) if isinstance(type, FloatType) else integer_like(type, 0)


def _stand_in(type: Type, op: Operation, skipped: int = 0) -> Value | None:
    """A value of `type` that is there before `op`: one of its operands, the nearest other, or a new zero."""
    nearby, at, steps = op.operands.copy(), op, 0
    while at.parent is not None and steps < _MOST_OPS_SEARCHED:
        steps += 1
        if at.previous is not None:
            at = at.previous
            nearby += at.results
            continue
        nearby += at.block.arguments
        outer = at.parent_op
        if outer is None or outer.has(ISOLATED):
            break
        at = outer
    fitting = [value for value in dict.fromkeys(nearby) if value.type is type and value.op is not op]
    if len(fitting) > skipped:
        return fitting[skipped]
    zero = _zero(type)
    return None if zero is None else arith.constant(Builder.ahead_of(op), zero)


def _erase_with_users(op: Operation, variant: int = 0) -> None:
    """A terminator stays. It gets a stand-in, or else loses the operand."""
    doomed, pending = {op: None}, [op]
    while pending:
        for result in pending.pop().results:
            for user in result.users():
                if user not in doomed and _is_removable(user):
                    doomed[user] = None
                    pending.append(user)
    for each in doomed:
        each.detach()
    for each in doomed:
        each.drop_references()
    for result in [result for each in doomed for result in each.results]:
        for user in dict.fromkeys(result.users()):
            _do_without(user, result)


def _do_without(user: Operation, value: Value) -> None:
    operands = user.operands.copy()
    user.set_operands([])  # so that `value` does not stand in for itself
    stand_in = _stand_in(value.type, user)
    replaced = [stand_in if operand is value else operand for operand in operands]
    user.set_operands([operand for operand in replaced if operand is not None])


def _bypass(op: Operation, variant: int) -> None:
    """Its users get stand-ins, where there are any. Later variants take them from further away."""
    for result in op.results:
        stand_in = _stand_in(result.type, op, variant) if result.is_used else None
        if stand_in is not None:
            result.replace_uses(stand_in)
    _erase_with_users(op)


def _make_constant(op: Operation, variant: int) -> None:
    """Zero, or one: a bound or a step of zero often hides a failure."""
    for result in op.results:
        zero = _zero(result.type)
        if zero is not None and result.is_used:
            is_one = variant and not isinstance(element_type(result.type), FloatType)
            result.replace_uses(arith.constant(Builder.ahead_of(op), integer_like(result.type, 1) if is_one else zero))
    if not op.is_used:
        op.erase()


def _unwrap(op: Operation, variant: int) -> None:
    """Puts the ops of one region in place of the op."""
    if not op.regions[variant].has_one_block:
        return
    block = op.regions[variant].entry
    for argument in block.arguments:
        stand_in = _stand_in(argument.type, op) if argument.is_used else argument
        if stand_in is None:
            return
        argument.replace_uses(stand_in)
    last = block.last
    if last is not None and last.has(TERMINATOR):
        for result, value in zip(reversed(op.results), reversed(last.operands), strict=False):
            if result.type is value.type:
                result.replace_uses(value)
        last.erase()
    op.block.take_ops(block, op)
    _bypass(op, 0)


def _droppable_operands(op: Operation) -> list[tuple[Group, int]]:
    groups = [group for group in op.definition.operands if group.arity in (OPTIONAL, VARIADIC)]
    return [(group, index) for group in groups for index in range(len(op.values_of(group)))]


def _drop_operand(op: Operation, variant: int) -> None:
    if op.has(FOREIGN):
        op.replace_operands(variant, variant + 1, [])
        return
    group, index = _droppable_operands(op)[variant]
    op.set_group(group.name, _without(op.values_of(group), index))


def _without(values: list[Value], index: int) -> list[Value]:
    return values[:index] + values[index + 1 :]


def _drop_result(op: Operation, variant: int) -> None:
    """With what the regions yield for it and, in a loop, what it starts from. All of them are counted from the end."""
    if op.results[variant].is_used:
        return
    back, type = len(op.results) - variant, op.results[variant].type
    for block in [block for region in op.regions for block in region.blocks]:
        last = block.last
        if last is not None and not last.successors and len(last.operands) >= back:
            last.set_operands(_without(last.operands, len(last.operands) - back))
        carried = block.arguments[-back] if block.is_entry and len(block.arguments) >= back else None
        if carried is not None and len(op.operands) >= back and carried.type is type is op.operands[-back].type:
            carried.replace_uses(op.operands[-back])
            block.erase_arguments({carried.index})
            if len(_droppable_operands(op)) >= back:
                _drop_operand(op, len(_droppable_operands(op)) - back)
    Rewriter().erase_results(op, {variant}).foreign_properties = op.foreign_properties


def _signature(op: Operation) -> FunctionType | None:
    stored = op.attributes.get("function_type") if op.has(FUNCTION) else None
    return stored.value if isinstance(stored, TypeAttr) and isinstance(stored.value, FunctionType) else None


def _signature_size(op: Operation) -> int:
    signature = _signature(op)
    return 0 if signature is None else len(signature.inputs) + len(signature.results)


def _shorten_signature(function: Operation, variant: int) -> None:
    """Drops an unused argument or result, in the calls too."""
    signature, table, name = _signature(function), function.parent_op, symbol_name(function)
    assert signature is not None
    inputs, results, body = signature.inputs.copy(), signature.results.copy(), function.regions[0]
    calls = [op for op in (table or function).walk() if op.has(CALL)]
    calls = [op for op in calls if any(reference.path == (name,) for reference in symbol_references(op))]
    if variant < len(inputs):
        if body.arguments and body.arguments[variant].is_used:
            return
        if body.arguments:
            body.entry.erase_arguments({variant})
        for call in calls:
            if len(_droppable_operands(call)) == len(inputs):
                _drop_operand(call, variant)
        del inputs[variant]
    else:
        variant -= len(inputs)
        if any(len(call.results) != len(results) or call.results[variant].is_used for call in calls):
            return
        for exit in [block.terminator for block in body.blocks if not block.successors]:
            exit.set_operands(_without(exit.operands, variant))
        for call in calls:
            _drop_result(call, variant)
        del results[variant]
    function.attributes["function_type"] = TypeAttr.get(FunctionType.get(inputs, results))
    for op in [function, *calls]:
        op.attributes.pop("arg_attrs", None)
        op.attributes.pop("res_attrs", None)


def _take_branch(op: Operation, variant: int) -> None:
    region = op.block.region
    cf.branch(Builder.ahead_of(op), op.successors[variant], successor_operands(op, variant))
    op.erase()
    erase_unreachable_blocks(region, Rewriter())


def _merge_successor(op: Operation, variant: int) -> None:
    if op.successors[0] is not op.block:
        block, successor, operands = op.block, op.successors[0], successor_operands(op, 0)
        op.erase()
        Rewriter().merge_blocks(successor, block, operands)


def _is_only_way_in(op: Operation) -> int:
    return int(len(op.successors) == 1 and is_branch(op) and len(op.successors[0].incoming) == 1)


def _optional_attributes(op: Operation) -> list[str]:
    properties = op.definition.properties
    return [
        name
        for name in op.attributes
        if not op.definition.is_property(name) or (name in properties and properties[name].is_optional)
    ]


def _drop_attribute(op: Operation, variant: int) -> None:
    del op.attributes[_optional_attributes(op)[variant]]


EDITS: Final = [
    Edit(lambda op: _is_removable(op) * len(op.regions[:1]), _erase_with_users),
    Edit(_is_removable, _erase_with_users),
    Edit(lambda op: _is_removable(op) * op.is_used, _bypass),
    Edit(lambda op: 0 if op.has(FUNCTION) else _is_removable(op) * len(op.regions), _unwrap),
    Edit(lambda op: len(op.successors) if len(op.successors) > 1 and is_branch(op) else 0, _take_branch),
    Edit(_is_only_way_in, _merge_successor),
    Edit(lambda op: 2 * _is_removable(op) * (op.is_used and not op.has(CONSTANT)), _make_constant),
    Edit(lambda op: _STAND_INS_TRIED * _is_removable(op) * op.is_used, _bypass),
    Edit(lambda op: len(op.operands if op.has(FOREIGN) else _droppable_operands(op)), _drop_operand),
    Edit(lambda op: len(op.results) if op.regions or op.has(FOREIGN) else 0, _drop_result),
    Edit(_signature_size, _shorten_signature),
    Edit(lambda op: len(_optional_attributes(op)), _drop_attribute),
]
