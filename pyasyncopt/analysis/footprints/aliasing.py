"""Which of a function's buffers may be the same memory. For its arguments, that depends on its callers."""

from __future__ import annotations

from typing import Final, final

from pyasyncopt.analysis.footprints.extents import WRITING, Extent, Gap, Origin, Root, Touch, may_conflict
from pyasyncopt.analysis.footprints.survey import Survey
from pyasyncopt.analysis.footprints.windows import Window
from pyasyncopt.analysis.program import Program
from pyasyncopt.ir.attributes import ArrayAttr, DictionaryAttr
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.symbols import symbol_name, symbol_references, visibility

_MOST_CALL_DEPTH: Final = 16
_AT_ONE_TIME: Final = Gap(shared=1 << 20)


@final
class Footprints:
    """The surveys of a module's functions. With `distinct_arguments`, callers that are not seen pass no aliases."""

    def __init__(self, program: Program, distinct_arguments: bool = False) -> None:
        self._program = program
        self._distinct_arguments = distinct_arguments
        self._globals: dict[object, Root] = {}
        self._surveys: dict[Operation, Survey] = {}
        self._answers: dict[tuple[Root, Root], bool] = {}
        self._sites: dict[Operation, list[list[list[Window]]]] = {}
        others = [op for op in program.ops if op.attribute_view and program.callee(op) is None]
        # The names of the symbols that are used other than by a call.
        self.referred_to = {reference.root for op in others for reference in symbol_references(op)}

    def survey(self, function: Operation) -> Survey:
        if function not in self._surveys:
            self._surveys[function] = Survey(self._program, function, self._globals)
        return self._surveys[function]

    def may_alias(self, one: Root, other: Root, depth: int = 0) -> bool:
        origins = {one.origin, other.origin}
        if one is other or Origin.OUTPUT in origins:
            return one is other
        if Origin.UNKNOWN in origins:
            return one.has_escaped and other.has_escaped
        if Origin.ARGUMENT not in origins or Origin.ALLOCATION in origins:
            return False
        if other.origin is Origin.ARGUMENT and one.origin is not Origin.ARGUMENT:
            one, other = other, one
        if (one, other) not in self._answers:
            self._answers[one, other] = True  # for a function that calls itself
            self._answers[one, other] = depth > _MOST_CALL_DEPTH or self._may_be_given(one, other, depth)
        return self._answers[one, other]

    def _may_be_given(self, argument: Root, other: Root, depth: int) -> bool:
        """Whether a caller may pass memory that is also `other`, an argument or a global."""
        assert argument.value is not None and argument.value.defining_block is not None
        function = argument.value.defining_block.parent_op
        assert function is not None
        if any(root.value is not None and _is_declared_distinct(function, root.value) for root in (argument, other)):
            return False
        if not self._distinct_arguments and not self._are_all_calls_seen(function):
            return True
        for given in self._call_sites(function):
            rivals = [Window(Extent(other))] if other.value is None else given[other.value.index]
            if any(
                self._overlap(one.bound, rival.bound, depth) for one in given[argument.value.index] for rival in rivals
            ):
                return True
        return False

    def _are_all_calls_seen(self, function: Operation) -> bool:
        """A module with a `@main` is a whole program."""
        is_closed = self._program.has_main or visibility(function) == "private"
        return is_closed and function in self._program.callers and symbol_name(function) not in self.referred_to

    def _call_sites(self, function: Operation) -> list[list[list[Window]]]:
        if function not in self._sites:
            calls = [call for caller in self._program.callers.get(function, ()) for call in self.survey(caller).calls]
            self._sites[function] = [given for callee, given in calls if callee is function]
        return self._sites[function]

    def _overlap(self, one: Extent, other: Extent, depth: int) -> bool:
        if one.root is other.root:
            return may_conflict(Touch(one, WRITING, ()), Touch(other, WRITING, ()), _AT_ONE_TIME)
        return any(self.may_alias(a, b, depth + 1) for a in one.root.buffers() for b in other.root.buffers())


def _is_declared_distinct(function: Operation, argument: Value) -> bool:
    listed = function.attributes.get("arg_attrs")
    attributes = listed.values[argument.index] if isinstance(listed, ArrayAttr) else None
    return isinstance(attributes, DictionaryAttr) and "llvm.noalias" in attributes.entries
