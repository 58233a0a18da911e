"""The roots of types and attributes. Both are interned: build them with `get`, compare them with `is`."""

from __future__ import annotations

from typing import Final

from pyasyncopt.native import mypyc_attr

# Whether an attribute is written with its trailing `: type`.
WITH_TYPE: Final = 0
WITHOUT_DEFAULT_TYPE: Final = 1  # i64 and f64 go without saying inside an array
WITHOUT_TYPE: Final = 2

# Of IR that is built by hand; the parser's own limit is well below. Compiled recursion has no guard of its own.
MAX_DEPTH: Final = 2048

# Holds the place of an attribute in the text of a foreign type or attribute. No decoded input contains it.
NESTED_MARK: Final = chr(0xD800)


class Type:
    plain_text = ""  # kept by the printer, for a type that is written the same in every file

    def spell(self, spelling: Spelling) -> str:
        """The type's text, with everything nested in it written by `spelling`."""
        raise NotImplementedError

    def __str__(self) -> str:
        return self.spell(Spelling())

    def __repr__(self) -> str:
        return f"Type({self})"


@mypyc_attr(acyclic=True)  # so that `SourceOffset` can be, which saves a quarter of its size
class Attribute:
    def spell(self, spelling: Spelling, elision: int) -> str:
        """The attribute's text, with everything nested in it written by `spelling`."""
        raise NotImplementedError

    def value_type(self) -> Type | None:
        """The type of the value that the attribute stands for, where it has one."""
        return None

    def __str__(self) -> str:
        return self.spell(Spelling(), WITH_TYPE)

    def __repr__(self) -> str:
        return f"Attribute({self})"


class Spelling:
    """Writes types and attributes in full. The printer refines it with aliases."""

    def __init__(self) -> None:
        self.use_aliases = False
        self.distinct_ids: dict[Attribute, int] = {}
        self.used_resources: list[Attribute] = []
        self._depth = 0

    def enter(self) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise RecursionError(f"a type or attribute is nested deeper than the limit of {MAX_DEPTH} levels")

    def leave(self) -> None:
        self._depth -= 1

    def of_type(self, type: Type) -> str:
        self.enter()
        text = type.spell(self)
        self.leave()
        return text

    def of_attribute(self, attribute: Attribute, elision: int = WITH_TYPE) -> str:
        self.enter()
        text = attribute.spell(self, elision)
        self.leave()
        return text

    def alias_of(self, attribute: Attribute) -> str:
        """The `#name` that stands for `attribute`, or nothing."""
        return ""

    def of_body(self, body: str, nested: tuple[Attribute, ...]) -> str:
        """The `body` of a foreign type or attribute, with each mark replaced by its attribute."""
        if not nested:
            return body
        pieces = body.split(NESTED_MARK)
        return "".join([pieces[index] + self.of_attribute(each) for index, each in enumerate(nested)]) + pieces[-1]

    def of_types(self, types: list[Type] | tuple[Type, ...]) -> str:
        return ", ".join([self.of_type(type) for type in types])
