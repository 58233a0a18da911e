"""Reads a whole file."""

from __future__ import annotations

from typing import cast

from pyasyncopt.ir.builder import make_op
from pyasyncopt.ir.diagnostics import error_at
from pyasyncopt.ir.dialect import find_op
from pyasyncopt.ir.elements import Resource
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.locations import FileLocation, Location, Source
from pyasyncopt.ir.operation import Block, Operation
from pyasyncopt.syntax.lexer import BANG_NAME, END, HASH_NAME
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.printing import keep_external_resources
from pyasyncopt.syntax.token_parser import old_spellings


def parse_source(
    source: Source, start: int = 0, end: int = -1, allow_unregistered: bool = False, implicit_module: bool = True
) -> Operation:
    """The top op of the text between the offsets, not yet verified. It is a module unless `implicit_module` is off."""
    end = source.length if end < 0 else end
    parser = Parser(source, start, end, allow_unregistered)
    block = _top_level_ops(parser)
    if parser.met_old_syntax:
        # Some forms are valid today and meant something else then, so an old file is read again as old from its start.
        parser = Parser(source, start, end, allow_unregistered)
        parser.met_old_syntax = True
        block = _top_level_ops(parser)
        old_spellings().upgrade_file(block)
        for finish in parser.once_upgraded:
            finish(block)
    top = top_op(block, parser.location(0) if start else FileLocation.get(source.name, 0, 0), implicit_module)
    if parser.external_resources:
        keep_external_resources(top, parser.external_resources)
    return top


def parse_type(text: str) -> Type:
    """The type that `text` spells. Raises `DiagnosticError` if it spells none."""
    return cast(Type, parse_fragment(text, True, False, {}))


def parse_attribute(text: str) -> Attribute:
    """As `parse_type`."""
    return cast(Attribute, parse_fragment(text, False, False, {}))


def parse_fragment(
    text: str, is_type: bool, allow_unregistered: bool, resources: dict[str, Resource]
) -> Type | Attribute:
    """The one type or attribute that `text` holds. It may name the `resources`, and add to them."""
    parser = Parser(Source("<fragment>", text), 0, len(text), allow_unregistered)
    parser.resources = resources
    parser.advance()
    found = parser.type() if is_type else parser.attribute()
    if parser.kind != END:
        raise parser.error("unexpected trailing characters")
    return found


# file ::= (operation | alias-definition | file-metadata)*
def _top_level_ops(parser: Parser) -> Block:
    block = Block()
    parser.advance()
    while parser.kind != END:
        if parser.kind == HASH_NAME or parser.kind == BANG_NAME:
            parser.alias_definition()
        elif parser.token == "{-#":
            parser.file_metadata()
        else:
            parser.operation(block)
    parser.check_all_defined()
    if parser.has_deferred_locations:
        _resolve_locations(parser, block)
    parser.close_scope()
    return block


def _resolve_locations(parser: Parser, top: Block) -> None:
    for root in top.ops:
        for op in root.walk(post_order=True):
            op.location = parser.resolve_location(op.location)
            for region in op.regions:
                for block in region.blocks:
                    for argument in block.arguments:
                        argument.argument_location = parser.resolve_location(argument.argument_location)


def top_op(block: Block, location: Location, implicit_module: bool) -> Operation:
    container = find_op("builtin.module")
    assert container is not None, "the dialects are not registered"
    only = block.first if block.first is block.last else None
    if only is not None and (only.definition is container or not implicit_module):
        only.detach()
        return only
    if not implicit_module:
        raise error_at(location, f"source must contain a single top-level operation, found: {len(block.ops)}")
    module = make_op(container, location, [])
    module.regions[0].insert(block, None)
    return module
