"""`OpDef`: everything that is known about one kind of op."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Final, TypeVar, final

from pyasyncopt.ir.attribute_sets import AttributeSet
from pyasyncopt.ir.constraints import I32_ARRAY_ATTR
from pyasyncopt.ir.declarations import (
    AFTER_CONSTRAINTS,
    NESTED_VARIADIC,
    SINGLE,
    WITH_CONSTRAINTS,
    Arity,
    Effect,
    Group,
    Rule,
    TypeLink,
)
from pyasyncopt.ir.implementer import NO_ASPECTS, Implementer
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.traits import RESULT_SEGMENTED, SAME_VARIADIC_SIZE, SEGMENTED, SYMBOL

if TYPE_CHECKING:
    from pyasyncopt.ir.constraints import AttrConstraint, RegionConstraint, TypeConstraint
    from pyasyncopt.ir.dialect import Dialect
    from pyasyncopt.ir.operation import Operation
    from pyasyncopt.ir.symbols import SymbolTables
    from pyasyncopt.rewrite.rewriter import Rewriter
    from pyasyncopt.syntax.compiled_format import Format
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer
    from pyasyncopt.syntax.state import OpState

SEGMENT_SIZES: Final = "operandSegmentSizes"
RESULT_SEGMENT_SIZES: Final = "resultSegmentSizes"
MANY_BLOCKS: Final = "..."  # for a last successor that is any number of blocks, and is given no operands

Verify = TypeVar("Verify", bound="Callable[[Operation], None]")
VerifyUses = TypeVar("VerifyUses", bound="Callable[[Operation, SymbolTables], None]")
Parse = TypeVar("Parse", bound="Callable[[Parser, OpState], None]")
Print = TypeVar("Print", bound="Callable[[Printer, Operation], None]")
Test = TypeVar("Test", bound="Callable[[Operation], bool]")
Names = TypeVar("Names", bound="Callable[[Operation], list[str]]")
Infer = TypeVar("Infer", bound="Callable[[list[Type], dict[str, Attribute]], list[Type]]")
Fold = TypeVar("Fold", bound="Callable[[Operation, list[Attribute | None]], object]")
Pattern = TypeVar("Pattern", bound="Callable[[Operation, Rewriter], bool]")


def _count_variadics(groups: list[Group]) -> int:
    count = 0
    for group in groups:
        group.variadics_before = count
        count += int(group.arity != SINGLE)
    return count


@final
class NamedProperty:
    def __init__(self, name: str, constraint: AttrConstraint) -> None:
        self.name = name
        self.constraint = constraint


@final
class OpDef(Implementer):
    """One kind of op. `Dialect.op` makes it from:

    - `summary`: what it does, in a line for the manual.
    - `operands`, `results`: named groups, each a type constraint, alone or in `Optional` or `Variadic`.
    - `properties`, `regions`: a constraint for each name.
    - `successors`: for each, the operand group that it is given, or "". A `NestedVariadic` group goes to many blocks.
    - `traits`, `rules`: see `ir.traits` and `ir.rules`.
    - `effects`: its memory effects. They are unknown unless this or a trait tells them.
    - `parents`: the names of the ops that it may be directly in, if not all.
    - `implicit_terminator`: the op that ends its regions, added where the text leaves it out.
    - `syntax`: its custom form, in the language of `syntax.format`.
    - `default_dialect`: the dialect whose prefix may be left out directly inside it.

    The methods that take a function are decorators, which add behaviour. `implements` adds an interface.
    """

    def __init__(self, name: str, dialect: Dialect | None, traits: int) -> None:
        super().__init__(NO_ASPECTS if dialect is None else dialect.aspects)
        self.name = name
        self.summary = ""
        self.short_name = name.partition(".")[2] if name.count(".") == 1 else name  # within its default dialect
        self.dialect = dialect
        self.traits = traits
        self.operands: list[Group] = []
        self.results: list[Group] = []
        self.groups: dict[str, Group] = {}
        self.variadic_operands = 0
        self.variadic_results = 0
        self.properties: dict[str, AttrConstraint] = {}
        self.regions: dict[str, RegionConstraint] = {}
        # The same as lists, which compiled code walks several times faster.
        self.named_properties: list[NamedProperty] = []
        self.region_groups: list[RegionConstraint] = []
        self.required_properties = 0
        self.defaults: list[tuple[str, Attribute]] = []  # of the properties that every op of this kind is given
        self.no_attributes = AttributeSet({})  # the first of the sets that ops of this kind share
        self.shareable: set[str] = set()  # the properties that may be in one
        self.successors: dict[str, str] = {}
        self.forwarded: list[Group] = []  # the operands of each successor, if the op says what they are
        self.has_variadic_regions = False
        self.has_variadic_successors = False
        self.effects: list[Effect] | None = None
        self.parents: list[str] = []
        self.implicit_terminator = ""
        self.type_links: list[TypeLink] = []
        self.infer_results: Callable[[list[Type], dict[str, Attribute]], list[Type]] | None = None

        self.constraint_checks: list[Rule] = []
        self.checks: list[Rule] = []
        self.region_checks: list[Callable[[Operation], None]] = []
        self.verify_symbol_uses: Callable[[Operation, SymbolTables], None] | None = None

        self.syntax = ""
        self.format: Format | None = None  # `syntax`, compiled on first use
        self.default_dialect = ""
        self.parse: Callable[[Parser, OpState], None] | None = None
        self.print: Callable[[Printer, Operation], None] | None = None
        self.fits_custom_form: Callable[[Operation], bool] | None = None
        self.name_results: Callable[[Operation], list[str]] | None = None
        self.name_arguments: Callable[[Operation], list[str]] | None = None

        self.constant_value: Callable[[Operation], Attribute | None] | None = None  # see the trait CONSTANT
        self.fold: Callable[[Operation, list[Attribute | None]], object] | None = None
        self.patterns: list[Callable[[Operation, Rewriter], object]] = []  # compiled, `bool` would refuse None

    def __repr__(self) -> str:
        return f"OpDef({self.name})"

    def declare(
        self,
        operands: dict[str, TypeConstraint | Arity],
        results: dict[str, TypeConstraint | Arity],
        properties: dict[str, AttrConstraint],
        regions: dict[str, RegionConstraint],
        successors: dict[str, str],
    ) -> None:
        self.operands = [Group(name, operands[name], index, False) for index, name in enumerate(operands)]
        self.results = [Group(name, results[name], index, True) for index, name in enumerate(results)]
        self.groups = {group.name: group for group in self.operands + self.results}
        self.variadic_operands = _count_variadics(self.operands)
        self.variadic_results = _count_variadics(self.results)
        if self.variadic_operands > 1 and not self.traits & SAME_VARIADIC_SIZE:
            self.traits |= SEGMENTED
        if self.variadic_results > 1 and not self.traits & SAME_VARIADIC_SIZE:
            self.traits |= RESULT_SEGMENTED
        for group in self.operands + self.results:
            is_segment = self.traits & (RESULT_SEGMENTED if group.is_result else SEGMENTED) != 0
            group.is_fixed = group.arity == SINGLE and not group.variadics_before and not is_segment
        if self.traits & RESULT_SEGMENTED:
            properties = {**properties, RESULT_SEGMENT_SIZES: I32_ARRAY_ATTR}
        self.properties = properties
        for name, constraint in properties.items():
            self.required_properties += int(not constraint.is_optional)
            if constraint.default is not None and not constraint.is_optional:
                self.defaults.append((name, constraint.default))
        self.named_properties = [NamedProperty(name, properties[name]) for name in sorted(properties)]
        if not self.traits & SYMBOL:  # whose name is its own
            self.shareable = {name for name in (*properties, SEGMENT_SIZES) if self.is_property(name)}
        self.region_groups = list(regions.values())
        self.regions = regions
        self.has_variadic_regions = any(region.is_variadic for region in regions.values())
        self.successors = successors
        self.forwarded = [self.groups[name] for name in successors.values() if name and name != MANY_BLOCKS]
        self.has_variadic_successors = MANY_BLOCKS in successors.values() or any(
            group.arity == NESTED_VARIADIC for group in self.forwarded
        )

    def adopt(self, rules: list[Rule], effects: list[Effect] | None) -> None:
        self.effects = effects
        for rule in rules:
            self.type_links += rule.links
            if rule.stage == WITH_CONSTRAINTS:
                self.constraint_checks.append(rule)
            elif rule.stage == AFTER_CONSTRAINTS:
                self.checks.append(rule)
            else:
                self.region_checks.append(rule.verify)

    def is_property(self, name: str) -> bool:
        return name in self.properties or (name == SEGMENT_SIZES and self.traits & SEGMENTED != 0)

    def links_to(self, target: Group) -> list[TypeLink]:
        """The ways to work out the type of `target`, each from one named group or property."""
        found: list[TypeLink] = []
        for link in self.type_links:
            if target.name in self._expand(link.target):
                found += [TypeLink(name, target.name, link.derive) for name in self._expand(link.source)]
        return [link for link in found if link.source != target.name]

    def _expand(self, name: str) -> list[str]:
        if name in self.groups or name not in ("operands", "results"):
            return [name]
        return [group.name for group in (self.operands if name == "operands" else self.results)]

    def verifier(self, verify: Verify) -> Verify:
        """Runs once the op meets its constraints and rules, and before the ops inside it are verified."""
        self.checks.append(Rule(verify))
        return verify

    def local_verifier(self, verify: Verify) -> Verify:
        """A `verifier` that looks only at the op's attributes and the types of its operands and results.

        It is not run again for an op that has the same as a recent valid one.
        """
        self.checks.append(Rule(verify, is_local=True))
        shared: AttributeSet | None = self.no_attributes
        while shared is not None:
            shared.valid_signatures = None
            shared = shared.next
        return verify

    def region_verifier(self, verify: Verify) -> Verify:
        """Runs once the ops inside it are verified."""
        self.region_checks.append(verify)
        return verify

    def symbol_verifier(self, verify: VerifyUses) -> VerifyUses:
        """Runs once everything in the enclosing symbol table is verified."""
        self.verify_symbol_uses = verify
        return verify

    def parser(self, parse: Parse) -> Parse:
        """Reads what follows the op's name, in place of `syntax`."""
        self.parse = parse
        return parse

    def printer(self, print: Print) -> Print:
        """Writes what follows the op's name, in place of `syntax`."""
        self.print = print
        return print

    def custom_form_test(self, fits: Test) -> Test:
        """Says whether the custom form holds all of an op. One that it does not is printed in generic form."""
        self.fits_custom_form = fits
        return fits

    def result_names(self, names: Names) -> Names:
        """Gives name hints for the first results. A result without one, or with "", joins the name before it."""
        self.name_results = names
        return names

    def argument_names(self, names: Names) -> Names:
        """Gives name hints for the first arguments of each region's entry block."""
        self.name_arguments = names
        return names

    def result_inference(self, infer: Infer) -> Infer:
        """Works out the result types from the operand types and attributes, where no rule does."""
        self.infer_results = infer
        return infer

    def folder(self, fold: Fold) -> Fold:
        """Simplifies the op without making another, given the constant behind each operand.

        It returns None for no change, the op itself for a change in place, or what replaces the results: a `Value`
        or an `Attribute`, or a list with one for each.
        """
        self.fold = fold
        return fold

    def canonicalization(self, pattern: Pattern) -> Pattern:
        """Adds a rewrite that says whether it changed anything. Patterns are tried in the order they were added."""
        self.patterns.append(pattern)
        return pattern
