"""Reads the `{-# ... #-}` metadata of a file, and the attributes that refer to its resources."""

from __future__ import annotations

from pyasyncopt.ir.dialect import find_dialect
from pyasyncopt.ir.elements import DenseResourceAttr, Resource
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.locations import Source
from pyasyncopt.ir.quoting import quote
from pyasyncopt.ir.shaped import ShapedType
from pyasyncopt.syntax.elements_parser import ElementsParser, hex_bytes
from pyasyncopt.syntax.lexer import KEYWORD, STRING
from pyasyncopt.syntax.resources import ResourceGroups, spell_blob


class ResourceParser(ElementsParser):
    def __init__(self, source: Source, start: int, end: int, allow_unregistered: bool) -> None:
        super().__init__(source, start, end, allow_unregistered)
        self.external_resources: ResourceGroups = {}  # other tools' entries, kept to be written back
        self.resources: dict[str, Resource] = {}

    # dense-resource ::= `dense_resource` `<` key `>` `:` shaped-type
    def dense_resource(self, type: Type | None) -> DenseResourceAttr:
        self.advance()
        self.expect("<", "expected '<' after 'dense_resource'")
        resource = self._resource(self._resource_key("resource"))
        self.expect(">")
        type_start = self.start
        if type is None:
            self.expect(":")
            type = self.type()
        if not isinstance(type, ShapedType):
            raise self.error_at(type_start, "`dense_resource` expected a shaped type")
        return DenseResourceAttr.get(type, resource)

    def _resource(self, name: str) -> Resource:
        self.context_uses += 1
        return self.resources.setdefault(name, Resource(name))

    def _resource_key(self, section: str) -> str:
        if self.kind != KEYWORD and self.kind != STRING:
            raise self.error(f"expected identifier key for '{section}' entry")
        return self.string() if self.kind == STRING else self.take()

    # file-metadata ::= `{-#` (section (`,` section)*)? `#-}`
    # section       ::= (`dialect_resources` | `external_resources`) `:` `{` (group (`,` group)*)? `}`
    def file_metadata(self) -> None:
        self.advance()
        more = not self.accept("#-}")
        while more:
            start = self.start
            section = self.optional_keyword()
            if section is None:
                raise self.error("expected identifier key in file metadata dictionary")
            self.expect(":")
            if section not in ("dialect_resources", "external_resources"):
                raise self.error_at(start, f"unknown key '{section}' in file metadata dictionary")
            more_groups = self.open_list("{")
            while more_groups:
                self._resource_group(section == "external_resources")
                more_groups = self.continue_until("}")
            more = self.continue_until("#-}")

    def continue_until(self, closer: str) -> bool:
        """`continue_list` for the lists whose message also mentions the comma."""
        if self.accept(","):
            return True
        self.expect(closer, f"expected ',' or '{closer}'")
        return False

    # group ::= owner `:` `{` (key `:` value (`,` key `:` value)*)? `}`
    def _resource_group(self, is_external: bool) -> None:
        start = self.start
        owner = self.optional_keyword()
        if owner is None:
            raise self.error("expected identifier key for 'resource' entry")
        self.expect(":")
        self.expect("{")
        if not is_external and owner != "builtin":
            if find_dialect(owner) is None:
                raise self.error_at(start, f"dialect '{owner}' is unknown")
            raise self.error(f"unexpected 'resource' section for dialect '{owner}'")
        more = not self.accept("}")
        while more:
            key = self._resource_key("external_resources" if is_external else "resource")
            self.expect(":")
            if is_external:
                self.external_resources.setdefault(owner, []).append((key, self._external_value(key)))
            else:
                resource = self._resource(key)
                resource.alignment, resource.data = self._blob(key)
            more = self.continue_until("}")

    def _external_value(self, key: str) -> str:
        if self.token == "true" or self.token == "false":
            return self.take()
        if self.token.startswith('"0x'):
            alignment, data = self._blob(key)
            return spell_blob(alignment, data)
        if self.kind != STRING:
            raise self.error(f"expected string value for key '{key}'")
        return quote(self.string())

    def _blob(self, key: str) -> tuple[int, bytes]:
        """The alignment, which the first four bytes give, and the data."""
        start = self.start
        data = hex_bytes(self.take())
        expected = f"expected hex string blob for key '{key}'"
        if data is None:
            raise self.error_at(start, expected)
        expected += " to encode alignment in first 4 bytes"
        if len(data) < 4:
            raise self.error_at(start, expected)
        alignment = int.from_bytes(data[:4], "little")
        if alignment & (alignment - 1):
            raise self.error_at(start, f"{expected}, but got non-power-of-2 value: {alignment}")
        return alignment if len(data) > 4 else 0, data[4:]
