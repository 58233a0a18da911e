"""A parallel loop that is being split: its bounds, and the arguments of the functions that stand in for it."""

from __future__ import annotations

from typing import Final, final

from pyasyncopt.dialects import arith, func, memref, scf
from pyasyncopt.ir.attributes import StringAttr, SymbolRefAttr, TypeAttr
from pyasyncopt.ir.builder import Builder, make_op
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation, Value, types_of
from pyasyncopt.ir.symbols import SYMBOL_NAME, VISIBILITY, SymbolTables
from pyasyncopt.ir.types import INDEX, FunctionType
from pyasyncopt.rewrite.rewriter import Rewriter

_MOST_UNROLLED_ITERATIONS: Final = 512


@final
class Namer:
    """Numbers the functions of each name by themselves, as mlir-opt does here."""

    def __init__(self) -> None:
        self._tables = SymbolTables()
        self._used: dict[tuple[Operation, str], int] = {}

    def free_name(self, module: Operation, stem: str) -> str:
        while True:
            used = self._used.get((module, stem), 0)
            self._used[module, stem] = used + 1
            name = f"{stem}_{used - 1}" if used else stem
            if name not in self._tables.symbols(module):
                return name


@final
class Loop:
    """Computes the trip counts where `rewriter` stands."""

    def __init__(self, op: Operation, module: Operation, namer: Namer, rewriter: Rewriter) -> None:
        self.op = op
        self.rewriter = rewriter
        self._module = module
        self._namer = namer
        self.lower_bounds, self.upper_bounds = op.group("lowerBound"), op.group("upperBound")
        self.steps = op.group("step")
        self.trip_counts: list[Value] = []
        for lower, upper, step in zip(self.lower_bounds, self.upper_bounds, self.steps, strict=True):
            extent = rewriter.create_or_fold(arith.SUBI, [upper, lower], [INDEX])
            self.trip_counts += rewriter.create_or_fold(arith.CEILDIVSI, [*extent, step], [INDEX])
        captured = op.regions[0].captured_values()
        self.constants = [value.op for value in captured if value.op is not None and value.constant is not None]
        self.captures = [value for value in captured if value.constant is None]
        # What every new function takes after its own arguments.
        self.context = self.trip_counts + self.lower_bounds + self.upper_bounds + self.steps + self.captures

    def possibly_negative_trip_counts(self) -> list[Value]:
        counts: list[Value] = []
        for count, lower, upper in zip(self.trip_counts, self.lower_bounds, self.upper_bounds, strict=True):
            known = count.constant_int
            is_over_a_size = lower.constant_int == 0 and upper.op is not None and upper.op.definition is memref.DIM
            if not is_over_a_size and (known is None or known < 0):
                counts.append(count)
        return counts

    def small_inner_loops(self) -> tuple[int, int]:
        """How many inner loops are constant and short together, and their iterations. The outermost never counts."""
        loops, iterations = 0, 1
        for count in self.trip_counts[:0:-1]:
            more = iterations * (count.constant_int or 0)
            if not 0 < more <= _MOST_UNROLLED_ITERATIONS:
                break
            loops, iterations = loops + 1, more
        return loops, iterations

    def add_function(self, name: str, own_arguments: list[Type]) -> Operation:
        """A private function with an empty block, at the end of the module."""
        inputs = own_arguments + types_of(self.context)
        attributes: dict[str, Attribute] = {
            SYMBOL_NAME: StringAttr.get(self._namer.free_name(self._module, name)),
            VISIBILITY: StringAttr.get("private"),
            "function_type": TypeAttr.get(FunctionType.get(inputs, [])),
        }
        function = make_op(func.FUNC, self.op.location, [], [], attributes)
        self._module.body.append(function)
        function.regions[0].add_block(inputs, self.op.location)
        self.rewriter.modified(function)
        self.rewriter.move_to_end(function.body)
        return function


def binary(builder: Builder, definition: OpDef, lhs: Value, rhs: Value) -> Value:
    return builder.create(definition, [lhs, rhs], [lhs.type]).result


def call(builder: Builder, function: Operation, operands: list[Value]) -> None:
    builder.create(func.CALL, operands, [], {"callee": SymbolRefAttr.get(function.string(SYMBOL_NAME))})


def branches_of(builder: Builder, condition: Value) -> tuple[Builder, Builder]:
    """A builder in each branch of a new `scf.if`."""
    then, otherwise = scf.if_then(builder, condition, with_else=True).regions
    return Builder.ahead_of(then.entry.terminator), Builder.ahead_of(otherwise.entry.terminator)
