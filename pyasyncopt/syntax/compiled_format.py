"""A declared syntax, ready for use: it runs its elements, then works out the types that the text leaves out."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from pyasyncopt.ir.attributes import i32_array
from pyasyncopt.ir.declarations import SINGLE, Group, TypeLink
from pyasyncopt.ir.definition import RESULT_SEGMENT_SIZES, OpDef
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Region, types_of
from pyasyncopt.ir.traits import RESULT_SEGMENTED, SEGMENTED
from pyasyncopt.syntax.format_elements import (
    Element,
    Sequence,
    parse_from,
)
from pyasyncopt.syntax.format_frame import Frame, Slot, slot_of
from pyasyncopt.syntax.state import OpState

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer


@final
class TypeSource:
    """Where the types of `group` come from: the text, a link to a type in the text, or the constraint."""

    def __init__(self, definition: OpDef, group: Group, is_written: bool, link: TypeLink | None) -> None:
        self.group = group
        self.slot = slot_of(definition, group)
        self.is_written = is_written
        self.link = link
        self.origin = None if link is None else definition.groups.get(link.source)
        self.origin_slot = -1 if self.origin is None else slot_of(definition, self.origin)

    def implied(self, parser: Parser, frame: Frame) -> Type:
        link, origin = self.link, self.origin
        if link is None:
            type = self.group.constraint.only
        elif origin is None:
            attribute = frame.state.attributes.get(link.source)
            type = None if attribute is None else attribute.value_type()
        else:
            slot = frame.slots[self.origin_slot]
            type = slot.type or (slot.types[0] if slot.types else origin.constraint.only)
            if type is not None and link.derive is not None and not origin.constraint.accepts(type):
                complaint = f"'{origin.name}' must be {origin.constraint.summary}, but got '{type}'"
                raise parser.custom_error(complaint, frame.state.offset)
        if type is None:
            raise parser.custom_error(f"cannot tell the type of '{self.group.name}'", frame.state.offset)
        return type if link is None or link.derive is None else link.derive(type)


def _result_count(slot: Slot, source: TypeSource) -> int:
    if slot.types is not None:
        return len(slot.types)
    return int(slot.type is not None or source.group.arity == SINGLE)


def _share_out(parser: Parser, frame: Frame, total: Slot, groups: list[Group]) -> None:
    """Hands what was read for `operands` or `results` to the `groups`. The verifier judges a wrong count."""
    if total.types is None and not total.operands:
        return
    slots = [frame.slots[slot_of(frame.state.definition, group)] for group in groups]
    count = len(total.operands) if total.types is None else len(total.types)
    given = len(total.operands) + sum([slot.operand_count() for slot in slots])
    if count != given and not (groups and groups[0].is_result) and (groups or given):
        complaint = f"number of operands and types do not match: got {given} operands and {count} types"
        raise parser.custom_error(complaint, total.offset)
    if count and not groups:
        raise parser.custom_error("has neither operands nor results of these types", total.offset)
    variadics = len([group for group in groups if group.arity != SINGLE])
    share = max(count - len(groups) + variadics, 0) // max(variadics, 1)
    start = 0
    for index, slot in enumerate(slots):
        size = 1 if groups[index].arity == SINGLE else share
        if given and not total.operands:
            size = slot.operand_count()
        end = count if index == len(slots) - 1 else start + size
        if total.operands:
            slot.operands, slot.offset = total.operands[start:end], total.offset
        if total.types is not None:
            slot.types = total.types[start:end]
        start = end


@final
class Format:
    def __init__(
        self, elements: list[Element], operands: list[TypeSource], results: list[TypeSource] | None, has_totals: bool
    ) -> None:
        self.has_totals = has_totals  # then two more slots hold all the operands and all the results
        self.sequence = Sequence(elements)
        self.operands = operands
        self.results = results  # None where the definition infers them

    def print(self, printer: Printer, op: Operation) -> None:
        self.sequence.print(printer, op)

    def parse(self, parser: Parser, state: OpState) -> None:
        definition = state.definition
        frame = parser.spare_frame or Frame(state)
        parser.spare_frame = None  # the ops in this one's regions need their own
        group_count = len(definition.operands) + len(definition.results)
        frame.begin(state, group_count + 2 if self.has_totals else group_count)
        if definition.region_groups:
            state.regions = [Region() for region in definition.region_groups if not region.is_variadic]
        parse_from(self.sequence.first_parsed, parser, frame)
        if self.has_totals:
            _share_out(parser, frame, frame.slots[group_count], definition.operands)
            _share_out(parser, frame, frame.slots[group_count + 1], definition.results)
        if self.results is not None:
            for source in self.results:
                self._add_results(parser, frame, source)
            if definition.traits & RESULT_SEGMENTED:
                sizes = [_result_count(frame.slots[source.slot], source) for source in self.results]
                state.attributes[RESULT_SEGMENT_SIZES] = i32_array(sizes)
        for source in self.operands:
            self._add_operands(parser, frame, source)
        if definition.traits & SEGMENTED:
            state.set_segments([frame.slots[source.slot].operand_count() for source in self.operands])
        if self.results is None and definition.infer_results is not None:
            state.result_types = definition.infer_results(types_of(state.operands), state.attributes)
        parser.spare_frame = frame

    def _add_results(self, parser: Parser, frame: Frame, source: TypeSource) -> None:
        slot, types = frame.slots[source.slot], frame.state.result_types
        if slot.type is not None:
            types.append(slot.type)
        elif slot.types is not None:
            types.extend(slot.types)
        elif not source.is_written and source.group.arity == SINGLE:
            types.append(source.implied(parser, frame))

    def _add_operands(self, parser: Parser, frame: Frame, source: TypeSource) -> None:
        slot, values = frame.slots[source.slot], frame.state.operands
        if slot.has_operand and (slot.type is not None or not source.is_written):
            values.append(parser.resolve(slot.operand, slot.type or source.implied(parser, frame)))
        elif not source.is_written:
            for operand in slot.operands:
                values.append(parser.resolve(operand, source.implied(parser, frame)))
        elif slot.operand_count() or slot.type is not None or slot.types:
            operands = [slot.operand] if slot.has_operand else slot.operands
            types = slot.types or ([] if slot.type is None else [slot.type])
            values.extend(parser.resolve_each(operands, types, slot.offset))
