"""Runs a conversion: visits each op once, definitions ahead of uses, and folds or converts those that are not legal."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.patterns import ConversionPattern, Patterns
from pyasyncopt.conversion.target import ILLEGAL, LEGAL, LegalityTest, Target
from pyasyncopt.conversion.types import TypeConverter
from pyasyncopt.interfaces.pinning import Pins
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Block, Operation, Region, Value
from pyasyncopt.ir.symbols import holds_only_closed_ops
from pyasyncopt.ir.traits import SYMBOL_TABLE
from pyasyncopt.rewrite.folding import can_fold, fold, materialize

_MOST_STEPS: Final = 64  # from an op to the legal ops that stand for it; patterns may undo each other for ever


def convert(
    root: Operation,
    target: Target,
    patterns: Patterns,
    types: TypeConverter | None = None,
    options: dict[str, str] | None = None,
    done_with: Callable[[Operation], None] | None = None,
) -> bool:
    """Converts all inside `root`, and says whether anything changed. Raises at the first illegal op that is left.

    Without `types`, patterns are given the operands of their op as they are. For patterns that leave other
    functions alone, `done_with` can be the pass context's.
    """
    conversion = Conversion(target, patterns, types, options)
    conversion.convert_inside(root, done_with)
    return conversion.changed


def _unchanged(type: Type) -> Type | None:
    return type


@final
class _Plan:
    """What to do with the ops of one kind."""

    def __init__(self, definition: OpDef, target: Target, patterns: Patterns) -> None:
        legality, test = target.rule_for(definition)
        self.legality = legality
        self.test: LegalityTest | None = test
        self.patterns: list[ConversionPattern] = [] if legality == LEGAL else patterns.for_op(definition)
        self.folds = legality != LEGAL and can_fold(definition)
        self.is_idle = legality != ILLEGAL and not self.patterns and not self.folds
        self.pins: Pins | None = None if self.patterns else definition.interface(Pins)


@final
class Conversion:
    """For a pass that picks the ops to convert, or their order, itself."""

    def __init__(
        self,
        target: Target,
        patterns: Patterns,
        types: TypeConverter | None = None,
        options: dict[str, str] | None = None,
    ) -> None:
        self.changed = False
        self._target = target
        self._patterns = patterns
        self._has_types = types is not None
        self._converter = Converter(types or TypeConverter(_unchanged), options or {})
        self._pinned: set[Operation] = set()
        self._plans: dict[OpDef, _Plan] = {}

    def convert_inside(self, root: Operation, done_with: Callable[[Operation], None] | None = None) -> None:
        ops: list[Operation] = []
        if holds_only_closed_ops(root):
            # Function by function, so that each is finished while it is in the processor's cache.
            for child in root.body.ops:
                if child.has(SYMBOL_TABLE):
                    self.convert_each([child])
                    self.convert_inside(child, done_with)
                    continue
                following = child.next
                self.convert_whole(child)
                if done_with is not None and self.changed and following is not None and following.previous is not None:
                    done_with(following.previous)  # `child`, or what has replaced it
            return
        for region in root.regions:
            self._collect_region(region, ops)
        self.convert_each(ops)

    def convert_whole(self, op: Operation) -> None:
        """`op` and all inside it."""
        ops: list[Operation] = []
        self._collect(op, ops)
        self.convert_each(ops)

    def convert_each(self, ops: list[Operation]) -> None:
        converter = self._converter
        try:
            for op in ops:
                self._require(op, 0)
        finally:
            if not converter.is_settled:
                converter.commit()

    def _plan(self, definition: OpDef) -> _Plan:
        plan = self._plans.get(definition)
        if plan is None:
            plan = self._plans[definition] = _Plan(definition, self._target, self._patterns)
        return plan

    def _collect(self, op: Operation, ops: list[Operation]) -> None:
        plan = self._plan(op.definition)
        if not plan.is_idle:
            ops.append(op)
        if plan.pins is not None:
            self._spare(op, plan.pins)
        for region in op.regions:
            self._collect_region(region, ops)

    def _spare(self, holder: Operation, pins: Pins) -> None:
        """They may still fold, to values that stay."""
        pending = pins.ops(holder).copy()
        behind = pins.behind
        while pending:
            op = pending.pop()
            if op in self._pinned:
                continue
            self._pinned.add(op)
            if self._plan(op.definition).patterns:
                self._converter.retired.add(op)
            if behind is not None:
                pending.extend(behind(op))

    def _collect_region(self, region: Region, ops: list[Operation]) -> None:
        for block in region.blocks if region.first is region.last else _depth_first(region):
            op = block.first
            while op is not None:
                self._collect(op, ops)
                op = op.next

    def _require(self, op: Operation, steps: int) -> None:
        plan = self._plan(op.definition)
        retired = self._converter.retired
        if plan.is_idle or op.parent is None or (retired and op in retired):
            return
        if not self._legalize(op, plan, steps) and plan.legality == ILLEGAL:
            raise op.plain_error(f"failed to legalize operation '{op.name}' that was explicitly marked illegal")

    def _legalize(self, op: Operation, plan: _Plan, steps: int) -> bool:
        test = plan.test
        if plan.legality == LEGAL or (test is not None and test(op)):
            return True
        if steps > _MOST_STEPS:
            raise op.error("is converted over and over: the patterns lead to no legal op")
        return (plan.folds and self._fold(op, steps)) or self._apply(op, plan.patterns, steps)

    def _fold(self, op: Operation, steps: int) -> bool:
        operands, attributes = op.operands.copy(), op.shared_attributes
        folded = fold(op)
        while folded is not None and not folded:
            self.changed = True
            folded = fold(op)
        if folded is None:
            return False
        if self._replace_folded(op, folded, steps):
            return True
        if attributes is not None and operands != op.operands:
            # mlir-opt takes back the steps towards a fold that does not count.
            op.set_operands(operands)
            op.attributes = attributes.entries.copy()
        return False

    def _replace_folded(self, op: Operation, folded: list[Value | Attribute], steps: int) -> bool:
        """A fold counts only if its constants are legal, or can be made so."""
        converter = self._converter
        values = materialize(op, folded)
        if values is None:
            return False
        constants: list[Operation] = []
        for value in values:
            if converter.latest(value).op is op:  # as it can be in a graph region
                return False
            if value.op is not None and value.op.parent is None:
                if op in self._pinned and self._plan(value.op.definition).patterns:
                    return False
                constants.append(value.op)
        for constant in constants:
            op.block.insert(constant, op)
            if not self._legalize(constant, self._plan(constant.definition), steps + 1):
                constant.discard()
                return False
        converter.current = op
        converter.forwarded.update(values)
        self.changed = True
        return converter.replace(op, values)

    def _apply(self, op: Operation, patterns: list[ConversionPattern], steps: int) -> bool:
        converter = self._converter
        for pattern in patterns:
            operands = self._operands(op)
            if operands is None:
                return False
            converter.current = op
            converter.location = op.location
            converter.move_before(op)
            if pattern(op, operands, converter):
                self.changed = True
                created, converter.created = converter.created, []
                for new in created:
                    self._require(new, steps + 1)
                return True
        return False

    def _operands(self, op: Operation) -> list[Value] | None:
        """A new list each time, which the pattern may hand to an op."""
        operands = op.operands.copy()
        if self._has_types:
            for index in range(len(operands)):
                converted = self._converter.converted(operands[index])
                if converted is None:
                    return None
                operands[index] = converted
        return operands


def _depth_first(region: Region) -> list[Block]:
    """Each block after those that dominate it, and the unreachable ones last."""
    order: list[Block] = []
    seen: set[Block] = set()
    pending = region.blocks
    pending.reverse()
    while pending:
        block = pending.pop()
        if block not in seen:
            seen.add(block)
            order.append(block)
            successors = block.successors
            for index in range(len(successors) - 1, -1, -1):
                pending.append(successors[index])
    return order
