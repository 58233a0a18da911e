"""Writes operations, regions and blocks. This is the printer that dialects see."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Final, final

from librt.strings import StringWriter

from pyasyncopt.ir.attributes import DictionaryAttr, sorted_names, spell_entries
from pyasyncopt.ir.constraints import AttrConstraint, TypeConstraint
from pyasyncopt.ir.definition import SEGMENT_SIZES
from pyasyncopt.ir.dialect import is_known_elsewhere
from pyasyncopt.ir.families import stripped
from pyasyncopt.ir.interned import WITH_TYPE, Attribute, Type
from pyasyncopt.ir.operation import Block, Operation, Region, Value
from pyasyncopt.ir.pulse import PULSE
from pyasyncopt.ir.quoting import quote, symbol_name
from pyasyncopt.ir.traits import SEGMENTED, TERMINATOR
from pyasyncopt.ir.types import FunctionType, spell_results
from pyasyncopt.syntax.aliases import PrinterSpelling
from pyasyncopt.syntax.format import format_of
from pyasyncopt.syntax.naming import Namer
from pyasyncopt.syntax.properties import spell_property

if TYPE_CHECKING:
    from pyasyncopt.syntax.debug_labels import DebugLabels

_NOTHING: Final[list[str]] = []
_CHUNK_SIZE: Final = 1 << 14  # characters; a buffer for the whole text would be held twice


def _number_of(block: Block) -> int:
    return block.number


@final
class Printer:
    """Methods named `optional_*` write their own leading space."""

    def __init__(self, spelling: PrinterSpelling, namer: Namer, debug_info: bool) -> None:
        self.namer = namer
        self.spelling = spelling
        self.generic = namer.generic
        self.debug_info = debug_info
        self.skips_regions = False
        self.user_comments: DebugLabels | None = None
        self.default_dialect = "builtin"
        self.line_start = "\n"
        self._text = StringWriter()
        self._chunks: list[str] = []

    def chunks(self) -> list[str]:
        """All that was written, to be joined."""
        self._end_chunk()
        return self._chunks

    def _end_chunk(self) -> None:
        self._chunks.append(self._text.getvalue())
        self._text = StringWriter()

    def write(self, text: str) -> None:
        self._text.write(text)

    def newline(self) -> None:
        self.write(self.line_start)

    def indent(self) -> None:
        self.line_start += "  "

    def value(self, value: Value) -> None:
        self.write(value.label)

    def values(self, values: list[Value]) -> None:
        for index, value in enumerate(values):
            if index:
                self.write(", ")
            self.write(value.label)

    def type(self, type: Type) -> None:
        self.write(self.spelling.of_type(type))

    def types(self, types: list[Type]) -> None:
        for index, type in enumerate(types):
            if index:
                self.write(", ")
            self.type(type)

    def constrained_type(self, type: Type, constraint: TypeConstraint) -> None:
        """Without its mnemonic, where the constraint implies it."""
        if constraint.family is not None:
            self.write(stripped(type, self.spelling))
        else:
            self.type(type)

    def optional_arrow_types(self, types: list[Type]) -> None:
        if types:
            self.write(" -> ")
            self.write(spell_results(self.spelling, types))

    def functional_type(self, inputs: list[Type], results: list[Type]) -> None:
        self.type(FunctionType.get(inputs, results))

    def attribute(self, attribute: Attribute, elision: int = WITH_TYPE) -> None:
        self.write(self.spelling.of_attribute(attribute, elision))

    def constrained_attribute(self, attribute: Attribute, constraint: AttrConstraint) -> None:
        """In the short form that the constraint allows."""
        self.write(spell_property(self.spelling, attribute, constraint))

    def symbol_name(self, name: str) -> None:
        self.write(symbol_name(name))

    def optional_attribute_dict(self, op: Operation, elided: list[str] = _NOTHING, keyword: bool = False) -> None:
        """The attributes of `op` but for the `elided` ones and the segment sizes."""
        names = _NOTHING
        if not op.attribute_view:
            return
        for name in op.attribute_view:
            if name not in elided and not (name == SEGMENT_SIZES and op.has(SEGMENTED)):
                if names is _NOTHING:
                    names = []
                names.append(name)
        if names:
            self.write(" attributes " if keyword else " ")
            self.write(spell_entries(self.spelling, op.attribute_view, sorted_names(names)))

    def optional_dictionary(self, dictionary: Attribute | None) -> None:
        if isinstance(dictionary, DictionaryAttr) and dictionary.entries:
            self.write(" ")
            self.attribute(dictionary)

    def argument(self, argument: Value, with_type: bool = True, attributes: Attribute | None = None) -> None:
        self.write(argument.label)
        if with_type:
            self.write(": ")
            self.type(argument.type)
        if isinstance(attributes, DictionaryAttr) and attributes.entries:
            self.write(" " + self.spelling.of_unaliased(attributes))
        if self.debug_info:
            self.write(" " + self.spelling.of_argument_location(argument.location.resolved()))

    def successor(self, block: Block) -> None:
        self.write(block.label)

    def operation(self, op: Operation) -> None:
        PULSE.beat()
        location = " " + self.spelling.of_op_location(op.location.resolved()) if self.debug_info else ""
        if op.regions:
            self.namer.label_inside(op)
        if op.result_count == 1:
            self.write(op.result.label)
            self.write(" = ")
        elif op.result_count:
            self._results(op.results)
        self.operation_without_results(op)
        if location:
            self.write(location)

    def operation_without_results(self, op: Operation) -> None:
        """From the op's name up to its location."""
        definition = op.definition
        fits = definition.fits_custom_form
        if self.generic or (definition.print is None and not definition.syntax) or (fits is not None and not fits(op)):
            self._generic_op(op)
        else:
            is_default = definition.dialect is not None and definition.dialect.name == self.default_dialect
            self.write(definition.short_name if is_default else definition.name)
            if definition.print is not None:
                definition.print(self, op)
            else:
                format_of(definition).print(self, op)

    def _results(self, results: list[Value]) -> None:
        if not any("#" in result.label for result in results):
            self.values(results)
        else:
            sizes = Counter([result.label.partition("#")[0] for result in results])
            self.write(", ".join([name if size == 1 else f"{name}:{size}" for name, size in sizes.items()]))
        self.write(" = ")

    def _generic_op(self, op: Operation) -> None:
        self.write(f"{quote(op.name)}(")
        self.values(op.operands)
        self.write(")")
        if op.successors:
            self.write("[" + ", ".join([block.label for block in op.successors]) + "]")
        # Aliases are numbered as if regions came first, then types, then attributes.
        place = self._write_generic_regions(op) if op.regions else -1
        spelling = self.spelling
        signature = f" : ({spelling.of_types(op.operand_types)}) -> {spell_results(spelling, op.result_types)}"
        names = sorted_names(list(op.attribute_view))
        for name in names:
            spelling.of_attribute(op.attribute_view[name])
        properties = [name for name in names if op.definition.is_property(name)]
        if op.regions:
            self._chunks[place] += self._generic_properties(op, properties)
        else:
            self.write(self._generic_properties(op, properties))
        self.optional_attribute_dict(op, properties)
        self.write(signature)

    def _write_generic_regions(self, op: Operation) -> int:
        """Gives the chunk that ends ahead of them."""
        place = len(self._chunks)
        self._end_chunk()
        for index, region in enumerate(op.regions):
            self.write(", " if index else " (")
            self.region(region, empty_block=True)
        self.write(")")
        return place

    def _generic_properties(self, op: Operation, names: list[str]) -> str:
        spelling, given = self.spelling, op.foreign_properties
        if names:
            return f" <{spell_entries(spelling, op.attribute_view, names)}>"
        if given is None:
            return ""
        # mlir-opt makes aliases for the properties of the ops that it knows, and can read some only that way.
        is_known = is_known_elsewhere(op.name.partition(".")[0])
        return f" <{spelling.of_attribute(given) if is_known else spelling.of_unaliased(given)}>"

    def region(
        self, region: Region, entry_arguments: bool = True, terminator: bool = True, empty_block: bool = False
    ) -> None:
        """The flags say whether to show the entry block's arguments, its terminator, and its label if it is empty."""
        if self.skips_regions:
            self.write("{...}")
            return
        self.write("{")
        block = region.first
        if block is not None:
            outer_dialect = self.default_dialect
            self.default_dialect = "" if region.parent is None else region.parent.definition.default_dialect
            if (entry_arguments and block.arguments) or (empty_block and block.first is None):
                self._block_header(block)
            self._block_body(block, terminator)
            block = block.next
            while block is not None:
                self._block_header(block)
                self._block_body(block, True)
                block = block.next
            self.default_dialect = outer_dialect
        self.newline()
        self.write("}")

    def _block_header(self, block: Block) -> None:
        self.newline()
        self.successor(block)
        for argument in block.arguments:
            self.write(", " if argument.index else "(")
            self.argument(argument)
        self.write("):" if block.arguments else ":")
        if len(block.incoming) == 1:
            self.write("  // pred: ")
            self.successor(block.incoming[0].block)
        elif block.incoming:
            self.write(f"  // {len(block.incoming)} preds: ")
            self.write(", ".join([other.label for other in sorted(block.predecessors, key=_number_of)]))
        elif not block.is_entry:
            self.write("  // no predecessors")

    def _block_body(self, block: Block, terminator: bool) -> None:
        outer = self.line_start
        self.indent()
        if self.user_comments is not None:
            for comment in self.user_comments.comments_on_arguments(block):
                self.write(self.line_start + comment)
        op = block.first
        while op is not None and (terminator or op.next is not None or not op.has(TERMINATOR) or op.attribute_view):
            self.newline()
            self.operation(op)
            if self.user_comments is not None:
                self.write(self.user_comments.comment_on_op(op))
            if len(self._text) > _CHUNK_SIZE:
                self._end_chunk()
            op = op.next
        self.line_start = outer
