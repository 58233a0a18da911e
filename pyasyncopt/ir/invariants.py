"""Checks one op against its definition, in the order and the words of mlir-opt."""

from __future__ import annotations

from typing import Final

from pyasyncopt.ir.attribute_sets import AttributeSet, Signature
from pyasyncopt.ir.attributes import DenseArrayAttr
from pyasyncopt.ir.branches import is_branch, verify_successor_operands
from pyasyncopt.ir.constraints import AttrConstraint
from pyasyncopt.ir.declarations import NESTED_VARIADIC, OPTIONAL, SINGLE, Group, Rule
from pyasyncopt.ir.definition import RESULT_SEGMENT_SIZES, SEGMENT_SIZES
from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.ir.dialect import find_dialect
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.symbols import verify_symbol
from pyasyncopt.ir.traits import (
    NO_REGION_ARGUMENTS,
    NO_TERMINATOR,
    RESULT_SEGMENTED,
    SEGMENTED,
    SINGLE_BLOCK,
    SYMBOL,
    TERMINATOR,
)

_MOST_SIGNATURES: Final = 6  # for each set of attributes; they keep their types alive
_LONGEST_SIGNATURE: Final = 32


def verify_invariants(op: Operation) -> None:
    """All that can be checked without looking at the ops inside `op`.

    Most ops have the attributes and types of an earlier one. What follows from those alone is proved once.
    """
    definition, shared = op.definition, op.shared_attributes
    is_proved = shared is not None and _has_valid_signature(op, shared)
    has_valid_attributes = is_proved or _has_plainly_valid_attributes(op)
    if not has_valid_attributes:
        verify_dialect_attributes(op)
    if not is_proved or op.regions or op.successors or definition.region_groups or definition.successors:
        _verify_counts(op)
    if definition.parents:
        _verify_parent(op)
    if op.regions:
        _verify_region_structure(op)
    if not is_proved:
        _verify_constraints(op, has_valid_attributes)
    if definition.constraint_checks:
        _verify_rules(op, definition.constraint_checks, is_proved)
    if op.regions:
        _verify_region_constraints(op)
    if op.successors and is_branch(op):
        verify_successor_operands(op)
    if definition.traits & SYMBOL:
        verify_symbol(op)
    if definition.traits & TERMINATOR and (op.parent is None or op.next is not None):
        raise op.error("must be the last operation in the parent block")
    if definition.checks:
        _verify_rules(op, definition.checks, is_proved)
    if shared is not None and not is_proved:
        _remember_signature(op, shared)


def _verify_rules(op: Operation, rules: list[Rule], is_proved: bool) -> None:
    for rule in rules:
        if not (is_proved and rule.is_local):
            verify = rule.verify
            verify(op)


def _has_valid_signature(op: Operation, shared: AttributeSet) -> bool:
    signature = shared.valid_signatures
    while signature is not None and not _has_signature(op, signature):
        signature = signature.older
    return signature is not None


def _has_signature(op: Operation, signature: Signature) -> bool:
    types, first_result = signature.types, signature.operand_count
    if len(op.operands) != first_result or len(types) != first_result + op.result_count:
        return False
    for index, operand in enumerate(op.operands):
        if operand.type is not types[index]:
            return False
    for index in range(first_result, len(types)):  # noqa: SIM110 - a generator would be slow here
        if op.result_at(index - first_result).type is not types[index]:
            return False
    return True


def _remember_signature(op: Operation, shared: AttributeSet) -> None:
    if len(op.operands) + op.result_count > _LONGEST_SIGNATURE:
        return
    types: list[object] = [value.type for value in op.operands + op.results]
    kept = shared.valid_signatures = Signature(len(op.operands), types, shared.valid_signatures)
    for _ in range(_MOST_SIGNATURES - 1):
        older = kept.older
        if older is None:
            return
        kept = older
    kept.older = None


def _has_plainly_valid_attributes(op: Operation) -> bool:
    """The usual case, told by one look at each attribute, however many properties the op may have."""
    definition, required = op.definition, 0
    for name, attribute in op.attribute_view.items():
        constraint = definition.properties.get(name)
        if constraint is None:
            if "." in name:
                return False
        elif not constraint.accepts(attribute):
            return False
        elif not constraint.is_optional:
            required += 1
    return required == definition.required_properties


def verify_dialect_attributes(op: Operation) -> None:
    for name, attribute in op.attribute_view.items():
        if "." in name:
            dialect = find_dialect(name.partition(".")[0])
            if dialect is not None and dialect.verify_attribute is not None:
                dialect.verify_attribute(op, name, attribute)


def _verify_constraints(op: Operation, has_valid_attributes: bool) -> None:
    definition = op.definition
    if definition.traits & SEGMENTED:
        _verify_segments(op, SEGMENT_SIZES, len(op.operands), "operand")
    if definition.traits & RESULT_SEGMENTED:
        _verify_segments(op, RESULT_SEGMENT_SIZES, op.result_count, "result")
        if len(op.integers(RESULT_SEGMENT_SIZES)) != len(definition.results):
            raise op.error(f"'{RESULT_SEGMENT_SIZES}' attribute must have {len(definition.results)} elements")
    if not has_valid_attributes:
        _verify_properties(op)
    if op.operands or definition.traits & SEGMENTED:
        _verify_types(op, definition.operands, definition.variadic_operands)
    if op.result_count or definition.traits & RESULT_SEGMENTED:
        _verify_types(op, definition.results, definition.variadic_results)


def _verify_counts(op: Operation) -> None:
    definition = op.definition
    count = len(op.regions)
    wanted = len(definition.regions) - int(definition.has_variadic_regions)
    if count < wanted and definition.has_variadic_regions:
        raise op.error(f"expected {wanted} or more regions")
    if count != wanted and not definition.has_variadic_regions:
        raise op.error(("requires zero regions", "requires one region", f"expected {wanted} regions")[min(wanted, 2)])

    count = op.result_count
    wanted = len(definition.results) - definition.variadic_results
    if count < wanted and definition.variadic_results:
        raise op.error(f"expected {wanted} or more results")
    if count != wanted and not definition.variadic_results:
        raise op.error(("requires zero results", "requires one result", f"expected {wanted} results")[min(wanted, 2)])

    if op.successors or definition.successors:
        _verify_successors(op)

    count = len(op.operands)
    wanted = len(definition.operands) - definition.variadic_operands
    if count < wanted and definition.variadic_operands:
        raise op.error(f"expected {wanted} or more operands, but found {count}")
    if count != wanted and not definition.variadic_operands:
        many = f"expected {wanted} operands, but found {count}"
        raise op.error(("requires zero operands", "requires a single operand", many)[min(wanted, 2)])


def _verify_successors(op: Operation) -> None:
    definition, count = op.definition, len(op.successors)
    wanted = len(definition.successors) - int(definition.has_variadic_successors)
    if count < wanted and definition.has_variadic_successors:
        raise op.error(f"requires at least {wanted} successors but found {count}")
    if count != wanted and not definition.has_variadic_successors:
        raise op.error(f"requires {wanted} successor{'' if wanted == 1 else 's'} but found {count}")
    for successor in op.successors:
        if successor.parent is not op.block.parent:
            raise op.plain_error("reference to block defined in another region")


def _verify_parent(op: Operation) -> None:
    parents, parent = op.definition.parents, op.parent_op
    for name in parents:
        if parent is not None and parent.name == name:
            return
    raise op.error(f"expects parent op {'to be one of ' if len(parents) > 1 else ''}'{', '.join(parents)}'")


def _verify_region_structure(op: Operation) -> None:
    if op.has(SINGLE_BLOCK) or op.definition.implicit_terminator:
        for index, region in enumerate(op.regions):
            if region.first is not region.last:
                raise op.error(f"expects region #{index} to have 0 or 1 blocks")
            if region.first is not None and region.first.first is None and not op.has(NO_TERMINATOR):
                raise op.error("expects a non-empty block")
    if op.has(NO_REGION_ARGUMENTS):
        for index, region in enumerate(op.regions):
            if region.arguments:
                raise op.error(f"region {f'#{index} ' if len(op.regions) > 1 else ''}should have no arguments")


def _verify_segments(op: Operation, name: str, count: int, of: str) -> None:
    sizes = op.attribute_view.get(name)
    if not isinstance(sizes, DenseArrayAttr):
        raise op.error(f"requires dense i32 array attribute '{name}'")
    total = 0
    for size in sizes.values:
        if size < 0:
            raise op.error(f"'{name}' attribute cannot have negative elements")
        total += size
    if total != count:
        raise op.error(
            f"{of} count ({count}) does not match with the total size ({total}) specified in attribute '{name}'"
        )


def unmet_constraint(name: str, constraint: AttrConstraint) -> str:
    return f"attribute '{name}' failed to satisfy constraint: {constraint.summary}"


def _verify_properties(op: Operation) -> None:
    for property in op.definition.named_properties:
        name, constraint = property.name, property.constraint
        attribute = op.attribute_view.get(name)
        if not (constraint.is_optional if attribute is None else constraint.accepts(attribute)):
            properties = op.definition.properties
            missing = [key for key in properties if key not in op.attribute_view and not properties[key].is_optional]
            raise op.error(f"requires attribute '{min(missing)}'" if missing else unmet_constraint(name, constraint))


def _verify_types(op: Operation, groups: list[Group], variadics: int) -> None:
    for group in groups:
        if not variadics:
            if not group.constraint.accepts(op.value_at(group, group.position).type):
                raise _wrong_type(op, group, group.position)
            continue
        start, end = op.bounds(group)
        if group.arity == OPTIONAL and end - start > 1:
            raise op.error(
                f"{_kind(group)} group starting at #{start} requires 0 or 1 element, but found {end - start}"
            )
        if group.arity == SINGLE and end - start != 1:
            raise op.error(f"{_kind(group)} group starting at #{start} requires 1 element, but found {end - start}")
        if group.arity == NESTED_VARIADIC:
            _verify_segments(op, group.sizes_property, end - start, group.name)
        for index in range(start, end):
            if not group.constraint.accepts(op.value_at(group, index).type):
                raise _wrong_type(op, group, index)


def _kind(group: Group) -> str:
    return "result" if group.is_result else "operand"


def _wrong_type(op: Operation, group: Group, index: int) -> DiagnosticError:
    wanted = ("" if group.arity in (SINGLE, OPTIONAL) else "variadic of ") + group.constraint.summary
    return op.error(f"{_kind(group)} #{index} must be {wanted}, but got '{op.value_at(group, index).type}'")


def _verify_region_constraints(op: Operation) -> None:
    index = 0
    for position, constraint in enumerate(op.definition.region_groups):
        end = len(op.regions) if constraint.is_variadic else index + 1
        while index < end:
            region = op.regions[index]
            count = 1 if region.has_one_block else len(region.blocks)
            if count < constraint.least or 0 <= constraint.most < count:
                name = list(op.definition.regions)[position]
                raise op.error(f"region #{index} ('{name}') failed to verify constraint: {constraint.summary}")
            index += 1


def verify_implicit_terminators(op: Operation) -> None:
    wanted = op.definition.implicit_terminator
    for region in op.regions:
        if region.first is not None and region.first.terminator.name != wanted:
            found = region.first.terminator.name
            raise op.error(f"expects regions to end with '{wanted}', found '{found}'").note(
                op.location, f"in custom textual format, the absence of terminator implies '{wanted}'"
            )
