"""Attributes whose value is one of a few keywords, or a set of flags."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from pyasyncopt.ir.attributes import IntegerAttr
from pyasyncopt.ir.constraints import AttrConstraint, attr_of_family
from pyasyncopt.ir.dialect import Dialect, DialectAttr, Parameters
from pyasyncopt.ir.interned import Attribute, Spelling
from pyasyncopt.ir.types import I64, IntegerType

if TYPE_CHECKING:
    from pyasyncopt.syntax.attribute_parser import AttributeParser


@final
class Enumeration:
    """Keywords that are stored as an integer attribute, like the predicate of `arith.cmpi`."""

    def __init__(self, keywords: list[str], type: IntegerType = I64, first: int = 0, summary: str = "") -> None:
        self.attributes = {keyword: IntegerAttr.get(type, first + index) for index, keyword in enumerate(keywords)}
        self._keywords: dict[Attribute, str] = {attribute: keyword for keyword, attribute in self.attributes.items()}
        self._type = type
        numbers = ", ".join([str(first + index) for index in range(len(keywords))])
        self._summary = summary or f"allowed {type.width}-bit signless integer cases: {numbers}"

    def get(self, keyword: str) -> IntegerAttr:
        return self.attributes[keyword]

    def keyword(self, attribute: Attribute) -> str:
        return self._keywords[attribute]

    @property
    def constraint(self) -> AttrConstraint:
        return AttrConstraint(self._summary, self._keywords.__contains__, value_type=self._type, enumeration=self)


@final
class DialectEnum:
    """Keywords that are stored as an attribute of their dialect: `#gpu<dim x>`, or `#gpu.address_space<global>`.

    `enum_name`, `attribute_name` and `parameter` are the names in mlir-opt's errors. With `flags`, a
    value is a union of bits; the keywords that stand for several bits come first in `cases`.
    """

    def __init__(
        self,
        dialect: Dialect,
        mnemonic: str,
        cases: dict[str, int],
        *,
        summary: str,
        enum_name: str,
        attribute_name: str,
        in_brackets: bool = False,
        flags: bool = False,
        separator: str = ",",
        parameter: str = "value",
    ) -> None:
        self.cases = cases
        self._enum_name = enum_name
        self._attribute_name = attribute_name
        self._in_brackets = in_brackets
        self._flags = flags
        self._parameter = parameter
        self._separator = separator
        self.family = dialect.attribute(mnemonic, self._parse, self._spell)
        self.constraint = attr_of_family(self.family, summary)

    def get(self, keyword: str) -> DialectAttr:
        return self.family.get(self.cases[keyword])

    def from_bits(self, bits: int) -> DialectAttr:
        return self.family.get(bits)

    def bits(self, attribute: Attribute) -> int:
        assert isinstance(attribute, DialectAttr)
        return int(attribute.parameters[0])

    def keyword(self, attribute: Attribute) -> str:
        return self._keywords(self.bits(attribute))

    def _keywords(self, bits: int) -> str:
        for keyword, value in self.cases.items():
            if value == bits:
                return keyword
        present: list[str] = []
        for keyword, value in self.cases.items():
            if value and bits & value == value:
                present.append(keyword)
                bits &= ~value
        return self._separator.join(present)

    def _parse(self, parser: AttributeParser) -> Parameters:
        if self._in_brackets:
            parser.expect("<")
        start = parser.start
        bits = self._parse_case(parser, start)
        while self._flags and parser.accept(self._separator.strip()):
            bits |= self._parse_case(parser, start)
        if self._in_brackets:
            parser.expect(">")
        return (bits,)

    def _parse_case(self, parser: AttributeParser, start: int) -> int:
        keyword = parser.optional_keyword() or parser.optional_string()
        if keyword in self.cases:
            return self.cases[keyword]
        renamed: str | None = parser.legacy("keyword", (keyword, self.cases))
        if renamed is not None:
            return self.cases[renamed]
        keywords = ", ".join(sorted(self.cases, key=self.cases.__getitem__))
        complaint = f"expected {self._enum_name} to be one of: {keywords}"
        if keyword is None:
            complaint, start = "expected valid keyword or string", parser.start
        consequence = (
            f"failed to parse {self._attribute_name} parameter '{self._parameter}' which is to be a `{self._enum_name}`"
        )
        raise parser.also(parser.custom_error(complaint, start), parser.custom_error(consequence))

    def _spell(self, parameters: Parameters, spelling: Spelling) -> str:
        keywords = self._keywords(parameters[0])
        return f"<{keywords}>" if self._in_brackets else f" {keywords}"
