"""Values that are one of a few keywords, or a set of flags, and the attributes that hold them."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from pyasyncopt.ir.attributes import IntegerAttr
from pyasyncopt.ir.constraints import AttrConstraint, attr_of_family
from pyasyncopt.ir.dialect import Dialect
from pyasyncopt.ir.families import DialectAttr
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.quoting import keyword_or_string
from pyasyncopt.ir.types import I64, IntegerType

if TYPE_CHECKING:
    from pyasyncopt.syntax.attribute_parser import AttributeParser


@final
class Keywords:
    """Numbers that are written as keywords. As a parameter of a type or attribute, it holds the number.

    A list of `cases` counts from 0. `name` is what mlir-opt's errors call the enumeration. With `flags`, a value is
    a union of bits, written with `separator` between them; the keywords that stand for several bits come first.
    """

    def __init__(
        self, name: str, cases: list[str] | dict[str, int], *, flags: bool = False, separator: str = ","
    ) -> None:
        self.name = name
        self.cases = cases if isinstance(cases, dict) else {keyword: index for index, keyword in enumerate(cases)}
        self.flags = flags
        self.separator = separator
        self.summary = ""  # if set, errors name it in place of `name`, as mlir-opt does for some
        self._keywords = {value: keyword for keyword, value in reversed(list(self.cases.items()))}

    def has(self, value: int) -> bool:
        if not self.flags:
            return value in self._keywords
        for bits in self.cases.values():
            value &= ~bits
        return value == 0

    def keywords(self, value: int) -> str:
        if value in self._keywords and not (self.flags and value):
            return self._keywords[value]
        present: list[str] = []
        for keyword, bits in self.cases.items():
            if bits and value & bits == bits:
                present.append(keyword)
                value &= ~bits
        return self.separator.join(present)

    def spell(self, value: int) -> str:
        """`keywords`, in quotes where a case is no identifier."""
        return self.keywords(value) if self.flags else keyword_or_string(self.keywords(value))

    def read(self, parser: AttributeParser) -> int:
        start = parser.start
        value = self._read_case(parser, start)
        while self.flags and parser.accept(self.separator.strip()):
            value |= self._read_case(parser, start)
        return value

    def _read_case(self, parser: AttributeParser, start: int) -> int:
        keyword = parser.optional_keyword() or parser.optional_string()
        if keyword in self.cases:
            return self.cases[keyword]
        renamed = parser.renamed_keyword(keyword or "", self.cases)
        if renamed is not None:
            return self.cases[renamed]
        keywords = ", ".join(sorted(self.cases, key=self.cases.__getitem__))
        if self.summary:
            wanted = "keyword" if keyword is None else f"one of [{keywords}]"
            got = "" if keyword is None else f", got: {keyword}"
            raise parser.custom_error(f"expected {wanted} for {self.summary}{got}", start)
        if keyword is None:
            raise parser.custom_error("expected valid keyword or string")
        raise parser.custom_error(f"expected {self.name} to be one of: {keywords}", start)


@final
class Enumeration:
    """Keywords that are stored as an integer attribute, like the predicate of `arith.cmpi`.

    A list of `keywords` counts from `first`. With a `separator` they are flags, and a union is written as a string.
    """

    def __init__(
        self,
        keywords: list[str] | dict[str, int],
        type: IntegerType = I64,
        first: int = 0,
        summary: str = "",
        separator: str = "",
    ) -> None:
        cases = keywords if isinstance(keywords, dict) else {key: first + index for index, key in enumerate(keywords)}
        self.attributes = {keyword: IntegerAttr.get(type, value) for keyword, value in cases.items()}
        self._cases = Keywords("", cases, flags=bool(separator), separator=separator)
        self._type = type
        numbers = ", ".join([str(value) for value in cases.values()])
        self._summary = summary or f"allowed {type.width}-bit signless integer cases: {numbers}"

    def get(self, keyword: str) -> IntegerAttr:
        return self.attributes[keyword]

    def find(self, text: str) -> IntegerAttr | None:
        """The attribute for a keyword, or for a union of flags."""
        if text in self.attributes or not self._cases.flags:
            return self.attributes.get(text)
        union = 0
        for keyword in text.split(self._cases.separator.strip()):
            if keyword.strip() not in self.attributes:
                return None
            union |= self._cases.cases[keyword.strip()]
        return IntegerAttr.get(self._type, union)

    def keyword(self, attribute: Attribute) -> str:
        assert isinstance(attribute, IntegerAttr)
        return self._cases.keywords(attribute.value if self._cases.has(attribute.value) else attribute.unsigned)

    def _has(self, attribute: Attribute) -> bool:
        if not isinstance(attribute, IntegerAttr) or attribute.type is not self._type:
            return False
        return self._cases.has(attribute.value) or self._cases.has(attribute.unsigned)

    @property
    def constraint(self) -> AttrConstraint:
        return AttrConstraint(self._summary, self._has, value_type=self._type, enumeration=self)


@final
class DialectEnum:
    """`Keywords` that are stored as an attribute of their dialect: `#gpu<dim x>`, or `#gpu.address_space<global>`.

    `enum_name`, `attribute_name` and `parameter` are the names in mlir-opt's errors. A `syntax` gives any other form.
    """

    def __init__(
        self,
        dialect: Dialect,
        mnemonic: str,
        cases: list[str] | dict[str, int],
        *,
        summary: str,
        enum_name: str = "",
        attribute_name: str = "",
        in_brackets: bool = False,
        flags: bool = False,
        separator: str = ",",
        parameter: str = "value",
        syntax: str = "",
    ) -> None:
        self.keywords = Keywords(enum_name or mnemonic, cases, flags=flags, separator=separator)
        self.cases = self.keywords.cases
        self.family = dialect.attribute(
            mnemonic,
            parameters={parameter: self.keywords},
            syntax=syntax or (f"`<` ${parameter} `>`" if in_brackets else f"${parameter}"),
            name=attribute_name,
        )
        self.constraint = attr_of_family(self.family, summary)

    def get(self, keyword: str) -> DialectAttr:
        return self.family.get(self.cases[keyword])

    def from_bits(self, bits: int) -> DialectAttr:
        return self.family.get(bits)

    def bits(self, attribute: Attribute) -> int:
        assert isinstance(attribute, DialectAttr)
        return int(attribute.parameters[0])

    def keyword(self, attribute: Attribute) -> str:
        return self.keywords.keywords(self.bits(attribute))
