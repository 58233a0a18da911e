"""`Converter`: what a pattern builds and replaces with.

A replaced op stays in place, and its users keep its results, until `commit`. So folds and patterns see the operands
of their op as they were written, as they do in mlir-opt, and a cast is made only for a use that outlasts the
conversion.
"""

from __future__ import annotations

from typing import final

from pyasyncopt.conversion.casts import CAST, reconcile
from pyasyncopt.conversion.types import TypeConverter
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.cloning import clone_op
from pyasyncopt.ir.diagnostics import error_at
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.locations import UNKNOWN, Location
from pyasyncopt.ir.operation import Block, Operation, Value
from pyasyncopt.ir.symbols import SymbolTables


@final
class Converter(Builder):
    """`options` are those of the pass, as text. The ops that a pattern makes are converted in their turn."""

    def __init__(self, types: TypeConverter, options: dict[str, str]) -> None:
        super().__init__(UNKNOWN)
        self.types = types
        self.options = options
        self.symbols = SymbolTables()
        self.created: list[Operation] = []
        self.current: Operation | None = None  # the op whose pattern runs
        self.retired: set[Operation] = set()  # pinned; or replaced, erased or inside such an op, before their turn
        self.forwarded: set[Value] = set()  # what ops were folded to
        self._doomed: list[Operation] = []
        self._superseded: list[Value] = []
        self._replacements: dict[Value, Value] = {}
        self._pieces: dict[Value, list[Value]] = {}  # of the block arguments that were taken apart
        self._in_new_type: dict[Value, Value] = {}
        self._in_old_type: dict[Value, Value] = {}
        self._casts: list[Operation] = []

    def flag(self, name: str) -> bool:
        """A boolean option, which is off in a pass that lacks it."""
        return self.options.get(name) == "true"

    # Making ops

    def insert(self, op: Operation) -> Operation:
        before = self.before
        block = self.block if before is None else before.parent  # it may have moved
        assert block is not None, "the converter has no insertion point"
        block.insert(op, before)
        op.pack_location()
        self.created.append(op)
        return op

    def clone(self, op: Operation, mapping: dict[Value, Value]) -> Operation:
        copy = self.insert(clone_op(op, mapping))
        self.created += copy.walk()[1:]
        return copy

    # Replacing

    def replace(self, op: Operation, values: list[Value]) -> bool:
        """The `values` take over from the results of `op`, whatever their types. True, for a pattern to return."""
        assert len(values) == len(op.results), f"'{op.name}' needs one replacement for each result"
        for result in op.results:
            self._replacements[result] = self.latest(values[result.index])
        return self.erase(op)

    def replace_by(self, op: Operation, value: Value) -> bool:
        """`replace`, for an op with one result."""
        self._replacements[op.result] = self.latest(value)
        return self.erase(op)

    def erase(self, op: Operation) -> bool:
        """Its results may be used only by ops that are replaced too."""
        self._doomed.append(op)
        for index in range(op.result_count):
            self._superseded.append(op.result_at(index))
        if op.regions:
            self.retired.update(op.walk())
        elif op is not self.current:
            self.retired.add(op)
        return True

    def replace_uses(self, value: Value, replacement: Value) -> None:
        """For the argument of a block that goes away."""
        self._replacements[value] = self.latest(replacement)
        self._superseded.append(value)

    def convert_block(self, block: Block, types: list[list[Type]] | None = None) -> bool:
        """Gives each argument its new type, or replaces it by as many arguments as it has `types`.

        False, with nothing changed, if some argument has no new type.
        """
        old = block.arguments
        if types is None:
            if self.types.are_legal(old):
                return True
            converted = self.types.convert_all(block.argument_types)
            if converted is None:
                return False
            types = [[type] for type in converted]
        block.arguments = []
        for position, argument in enumerate(old):
            wanted = types[position]
            if len(wanted) == 1 and wanted[0] is argument.type:
                argument.index = len(block.arguments)
                block.arguments.append(argument)
                continue
            pieces = [block.add_argument(type, argument.argument_location) for type in wanted]
            if len(pieces) == 1 and wanted[0] is self.types.convert(argument.type):
                self._replacements[argument] = pieces[0]
            else:
                self._pieces[argument] = pieces
            self._superseded.append(argument)
        return True

    # Looking up

    def latest(self, value: Value) -> Value:
        """What has replaced `value`, or else itself."""
        replacement = self._replacements.get(value)
        while replacement is not None:
            value = replacement
            replacement = self._replacements.get(value)
        return value

    def converted(self, value: Value) -> Value | None:
        """`value` in its new type, if it has one."""
        type = self.types.convert(value.type)
        return None if type is None else self.as_type(value, type)

    def as_type(self, value: Value, type: Type) -> Value:
        """What stands for `value` now, cast to `type` if need be."""
        latest = self.latest(value)
        if latest.type is type:
            return latest
        found = self._in_new_type.get(latest)
        if found is None or found.type is not type:
            found = self._in_new_type[latest] = self._bridge(latest, type, value.location)
        return found

    def _bridge(self, value: Value, type: Type, location: Location) -> Value:
        cast = value.defined_by(CAST)
        if cast is not None and len(cast.operands) == 1 and cast.result_count == 1 and cast.operands[0].type is type:
            return cast.operands[0]
        pieces = self._pieces.get(value)
        assemble = self.types.assemble
        if pieces is not None and assemble is not None:
            builder = Builder(location)
            builder.move_to_start(self._home(value))
            whole = assemble(builder, pieces, value.type)
            if whole is not None:
                return whole
        return self._cast([value] if pieces is None else pieces.copy(), type, value, location)

    def _cast(self, inputs: list[Value], type: Type, anchor: Value, location: Location) -> Value:
        cast = Operation(CAST, location, inputs, [type], {})
        op, block = anchor.op, self._home(anchor)
        block.insert(cast, block.first if op is None else op.next)
        self._casts.append(cast)
        return cast.result

    def _home(self, value: Value) -> Block:
        """An argument that was taken apart does not learn of it when its block is cut."""
        pieces = self._pieces.get(value)
        block = (pieces[0] if pieces else value).defining_block
        assert block is not None
        return block

    # Finishing

    @property
    def is_settled(self) -> bool:
        return not self._doomed and not self._superseded and not self._casts

    def commit(self) -> None:
        """Erases what was replaced. The uses that remain get the new values, cast back to the old types."""
        for op in self._doomed:
            op.drop_references()
        for value in self._superseded:
            if value.first_use is not None or (self.forwarded and value in self.forwarded):
                value.replace_uses(self._stand_in(value))
        for value, replacement in self._replacements.items():
            if value.name and not replacement.name:
                replacement.name = value.name
        for op in self._doomed:
            op.discard()
        if self._casts:
            reconcile(self._casts)
        self._doomed.clear()
        self._superseded.clear()
        self._replacements.clear()
        self._pieces.clear()
        self._in_new_type.clear()
        self._in_old_type.clear()
        self._casts.clear()
        self.retired.clear()
        self.forwarded.clear()

    def _stand_in(self, value: Value) -> Value:
        latest = self.latest(value)
        if latest not in self._pieces:
            if latest is value:
                user = value.users()[0]
                raise error_at(value.location, "a pattern erased a value that is still used").note(
                    user.location, f"by this '{user.name}'"
                )
            if latest.type is value.type:
                return latest
        found = self._in_old_type.get(latest)
        if found is None or found.type is not value.type:
            whole = self.converted(latest) if latest in self._pieces else None
            source = found or whole or latest
            inputs = self._pieces.get(source, [source]).copy()
            found = self._in_old_type[latest] = self._cast(inputs, value.type, source, value.location)
        return found
