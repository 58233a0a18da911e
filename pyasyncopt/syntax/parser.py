"""Reads operations, regions and blocks. This is the parser that dialects see."""

from __future__ import annotations

from typing import Final, final

from pyasyncopt.ir.builder import make_op
from pyasyncopt.ir.constraints import FUNCTION_TYPE, AttrConstraint
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.ir.dialect import dialect_names, find_dialect, find_op, is_known_elsewhere, unknown_op
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.locations import Source
from pyasyncopt.ir.operation import Block, Operation, Region
from pyasyncopt.ir.traits import FOREIGN, TERMINATOR
from pyasyncopt.ir.types import FunctionType
from pyasyncopt.syntax.format import format_of
from pyasyncopt.syntax.format_frame import Frame
from pyasyncopt.syntax.lexer import BLOCK_NAME, INTEGER, KEYWORD, STRING, VALUE_NAME, unquote
from pyasyncopt.syntax.properties import adopt_generic_properties, drop_misfits, may_be_old, read_property
from pyasyncopt.syntax.scope_parser import ScopeParser
from pyasyncopt.syntax.state import Argument, Operand, OpState
from pyasyncopt.syntax.token_parser import old_spellings

_WAY_OUT: Final = "make a plugin with -import-dialect, or print the input with `mlir-opt -mlir-print-op-generic`"
_FLAG: Final = "and pass -allow-unregistered-dialect"
_NO_NAMES: Final[list[Operand]] = []
_UNKNOWN_OP: Final = OpDef("", None, FOREIGN)


def _is_integer_type(keyword: str) -> bool:
    return keyword[-1].isdigit() and keyword.rstrip("0123456789") in ("i", "si", "ui")


@final
class Parser(ScopeParser):
    def __init__(self, source: Source, start: int, end: int, allow_unregistered: bool) -> None:
        super().__init__(source, start, end, allow_unregistered)
        self.default_dialect = "builtin"
        self.spare_frame: Frame | None = None
        self._regions_begun = 0
        self._definitions: dict[str, OpDef] = {}

    # operation ::= (result (`,` result)* `=`)? (generic-op | custom-op) trailing-location
    # result    ::= ssa-id (`:` integer)?
    def operation(self, block: Block) -> None:
        start = self.start
        first_name = self.token
        names = _NO_NAMES  # stays empty for the usual `%x =`
        named = 0
        if self.kind == VALUE_NAME:
            self.advance()
            if self.accept("="):
                named = 1
            else:
                try:
                    names = self._result_names(start)
                except DiagnosticError:
                    if old_spellings().read_stray_operands(self, block, start):
                        return
                    raise
                for name in names:
                    named += name.number
        if self.kind == KEYWORD:
            state = self._custom_op(named)
        elif self.kind == STRING:
            state = self._generic_op(named)
        else:
            raise self.wrong_token("expected operation name in quotes")
        op = self.create(state)
        block.append(op)
        if self.token == "loc":
            op.location = self.optional_location() or op.location
        if named:
            self._check_result_count(op, named, start)
            if not names:
                self.define(first_name, 0, start, op.result)
            index = 0
            for name in names:
                for number in range(name.number):
                    self.define(name.name, number, name.offset, op.result_at(index))
                    index += 1

    def create(self, state: OpState) -> Operation:
        op = Operation(
            state.definition,
            state.location,
            state.operands,
            state.result_types,
            state.attributes,
            state.regions,
            state.successors,
        )
        op.foreign_properties = state.properties
        op.pack_location()
        return op

    def _result_names(self, start: int) -> list[Operand]:
        """Each `number` is how many results share the name."""
        self.seek(start)
        names = [self._result_name()]
        while self.accept(","):
            names.append(self._result_name())
        self.expect("=", "expected '=' after SSA name")
        return names

    def _result_name(self) -> Operand:
        if self.kind != VALUE_NAME:
            raise self.wrong_token("expected valid ssa identifier")
        name = Operand(self.token, 1, self.start)
        self.advance()
        if self.accept(":"):
            if self.kind != INTEGER:
                raise self.wrong_token("expected integer number of results")
            name.number = self.integer_value()
            if name.number < 1 or name.number >> 64:
                raise self.error("expected named operation to have at least 1 result")
            self.advance()
        return name

    def _check_result_count(self, op: Operation, named: int, start: int) -> None:
        if not op.result_count:
            raise self.error_at(start, "cannot name an operation with no results")
        if named != op.result_count:
            raise self.error_at(start, f"operation defines {op.result_count} results but was provided {named} to bind")

    def _custom_op(self, named: int) -> OpState:
        name, start = self.token, self.start
        definition = self._definitions.get(name) or self._find_definition(name)
        if definition is None and _is_integer_type(name):
            raise self.wrong_token("expected operation name in quotes")
        self.advance()
        state = OpState(definition or _UNKNOWN_OP, self.location(start), start, named)
        if definition is None:
            old = self._old_custom_op(state)
            if old is None:
                raise self._unknown_op(name, start)
            return old
        custom_op, default_dialect, regions_begun = self.custom_op, self.default_dialect, self._regions_begun
        try:
            self.op_syntax(state)
        except DiagnosticError:
            # No old form first differs inside a region, and reading regions again would take exponential time.
            self.custom_op, self.default_dialect = custom_op, default_dialect
            old = self._old_custom_op(state) if regions_begun == self._regions_begun else None
            if old is None:
                raise
            return old
        return state

    def _old_custom_op(self, failed: OpState) -> OpState | None:
        old = old_spellings().read_custom_op(self, failed)
        self.met_old_syntax = self.met_old_syntax or old is not None
        return old

    def op_syntax(self, state: OpState) -> None:
        """Reads what follows the name in the custom form of `state.definition`."""
        definition = state.definition
        outer_op, outer_dialect, outer_repeat = self.custom_op, self.default_dialect, self.repeated_attribute
        self.repeated_attribute = ""
        self.custom_op, self.default_dialect = definition.name, definition.default_dialect
        if definition.parse is not None:
            definition.parse(self, state)
        elif definition.syntax:
            format_of(definition).parse(self, state)
        else:
            raise self.custom_error("has no custom assembly form", state.offset)
        if self.repeated_attribute:
            complaint = f"attribute '{self.repeated_attribute}' occurs more than once in the attribute list"
            raise self.custom_error(complaint, state.offset)
        self.custom_op, self.default_dialect, self.repeated_attribute = outer_op, outer_dialect, outer_repeat

    def _find_definition(self, name: str) -> OpDef | None:
        if "." not in name:
            name = self.default_dialect + "." + name
            if name in self._definitions:
                return self._definitions[name]
        definition = find_op(name)
        if definition is not None:
            self._definitions[name] = definition
        return definition

    def _unknown_op(self, written: str, start: int) -> DiagnosticError:
        name = written if written.partition(".")[2] else f"{self.default_dialect}.{written}"
        dialect_name = name.partition(".")[0]
        dialect = find_dialect(dialect_name)
        if is_known_elsewhere(dialect_name):
            return self.error_at(
                start,
                f"custom op '{name}' of the dialect '{dialect_name}' can be read only in generic form: {_WAY_OUT}",
            )
        tried = "" if name == written else f" (tried '{name}' as well)"
        if dialect is not None:
            return self.error_at(start, f"custom op '{written}' is unknown{tried}")
        return self.error_at(start, f"Dialect `{dialect_name}' not found for custom op '{written}' {tried}").note(
            self.location(start),
            f"Available dialects: {', '.join(dialect_names())} ; for any other, {_WAY_OUT} {_FLAG}",
        )

    # generic-op ::= string `(` operands `)` (`[` successors `]`)? (`<` properties `>`)? (`(` regions `)`)?
    #                attribute-dict? `:` function-type
    def _generic_op(self, named: int) -> OpState:
        start = self.start
        state = OpState(self._generic_definition(), self.location(start), start, named)
        self.expect("(", "expected '(' to start operand list")
        operands = self.operands()
        self.expect(")", "expected ')' to end operand list")
        if self.token == "[":
            self._generic_successors(state)
        if self.accept("<"):
            state.properties = self.attribute()
            self.expect(">", "expected '>' to close properties")
        if self.accept("("):
            state.regions = self.separated(self.region)
            self.expect(")", "expected ')' to end region list")
        if self.token == "{":
            self.attribute_dict(state.attributes)
        self.expect(":", "expected ':' followed by operation type")
        self._generic_signature(state, operands)
        if self.met_old_syntax or may_be_old(state):
            old_spellings().upgrade_generic_op(self, state)
        adopt_generic_properties(state)
        return state

    def _generic_definition(self) -> OpDef:
        name = unquote(self.token)
        if not name:
            raise self.error("empty operation name is invalid")
        if "\0" in name:
            raise self.error("null character not allowed in operation name")
        self.advance()
        definition = (
            find_op(name) or old_spellings().find_renamed(self, name) or unknown_op(name, self.allow_unregistered)
        )
        if definition is None:
            raise self.error(
                "operation being parsed with an unregistered dialect. If this is intended, please use "
                "-allow-unregistered-dialect with the MLIR tool used"
            )
        return definition

    def _generic_successors(self, state: OpState) -> None:
        if not state.definition.traits & (TERMINATOR | FOREIGN):
            raise self.error("successors in non-terminator")
        self.advance()
        if self.token == "]":
            raise self.wrong_token("expected list element")
        state.successors = self.separated(self.successor)
        self.expect("]", "expected ',' or ']'")

    def _generic_signature(self, state: OpState, operands: list[Operand]) -> None:
        start = self.start
        signature = self.type()
        if not isinstance(signature, FunctionType):
            raise self.error_at(start, "expected function type")
        if len(signature.inputs) != len(operands):
            wanted = f"{len(operands)} operand type" + ("\0" if len(operands) == 1 else "s")  # as mlir-opt has it
            raise self.error_at(start, f"expected {wanted} but had {len(signature.inputs)}")
        state.operands = self.resolve_each(operands, signature.inputs, start)
        state.result_types = signature.results.copy()

    # region ::= `{` operation* block* `}`
    def region(self, arguments: list[Argument] | None = None) -> Region:
        """`arguments` are those of the entry block, where the op's syntax has already named them."""
        region = Region()
        self.expect("{", "expected '{' to begin a region")
        self._regions_begun += 1
        if arguments or self.token != "}":
            self.enter()
            self.open_scope()
            self._entry_block(region, arguments or [])
            while self.token != "}":
                self._labelled_block(region)
            self.close_scope()
            self.leave()
        self.advance()
        return region

    def optional_region(self, arguments: list[Argument] | None = None) -> Region:
        """An empty region where the text has none."""
        return self.region(arguments) if self.token == "{" else Region()

    def _entry_block(self, region: Region, arguments: list[Argument]) -> None:
        are_named = bool(arguments) and arguments[0].name != ""
        if self.kind == BLOCK_NAME:
            if are_named:
                raise self.error("invalid block name in region with named arguments")
            self._labelled_block(region)
            if arguments and len(region.entry.arguments) > len(arguments):
                raise self.error("entry block arguments were already defined")
            return
        block = region.add_block()
        for argument in arguments if are_named else []:
            earlier = self.value_named(argument.name)
            if earlier is not None:
                error = self.error_at(argument.offset, f"region entry argument '{argument.name}' is already in use")
                raise error.note(self.location(self.binding(argument.name).offset), "previously referenced here")
            value = block.add_argument(argument.type, argument.location or self.location(argument.offset))
            self.define(argument.name, 0, argument.offset, value)
        self._block_body(block)

    # block ::= caret-id (`(` (ssa-id `:` type trailing-location),* `)`)? `:` operation*
    def _labelled_block(self, region: Region) -> None:
        block = self.define_block()
        region.insert(block, None)
        more = self.token == "(" and self.open_list("(")
        while more:
            name = self.operand()
            self.expect(":", "expected ':' and type for SSA operand")
            value = block.add_argument(self.type(), self.optional_location() or self.location(name.offset))
            self.define(name.name, name.number, name.offset, value)
            more = self.continue_list(")")
        self.expect(":", "expected ':' after block name")
        self._block_body(block)

    def _block_body(self, block: Block) -> None:
        while self.kind != BLOCK_NAME and self.token != "}":
            self.operation(block)

    def ensure_terminator(self, region: Region, state: OpState) -> None:
        """Ends `region` with the op's implicit terminator, unless it has a terminator."""
        block = region.last or region.add_block()
        if block.last is None or not block.last.has(TERMINATOR):
            terminator = find_op(state.definition.implicit_terminator)
            assert terminator is not None
            block.append(make_op(terminator, state.location, []))
        elif block.last.name != state.definition.implicit_terminator:
            old_spellings().note_terminator(self, state.definition, block.last.definition)

    def optional_attribute_dict(self, state: OpState) -> None:
        if self.token == "{":
            self.attribute_dict(state.attributes)
            drop_misfits(state)

    def optional_attribute_dict_with_keyword(self, state: OpState) -> None:
        """(`attributes` attribute-dict)?"""
        if self.accept("attributes"):
            self.attribute_dict(state.attributes)
            drop_misfits(state)

    def signature(self) -> FunctionType:
        type = self.constrained_type(FUNCTION_TYPE)
        assert isinstance(type, FunctionType)
        return type

    def constrained_attribute(self, name: str, constraint: AttrConstraint) -> Attribute:
        """The property `name`, in the short form that its constraint allows."""
        return read_property(self, name, constraint)
