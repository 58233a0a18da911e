"""The ops of `scf` and their invariants."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.common.loops import verify_carried_values
from pyasyncopt.dialects.common.mixed_indices import verify_mixed_values
from pyasyncopt.interfaces.region_flow import ONE_REGION_RUNS, PARENT, Route, UpdatesSharedOutput, declare_flow
from pyasyncopt.ir.attributes import ArrayAttr
from pyasyncopt.ir.constraints import (
    ANY_REGION,
    ANY_TYPE,
    ARRAY_ATTR,
    AT_MOST_ONE_BLOCK,
    I1_TYPE,
    I64_ARRAY_ATTR,
    INDEX_TYPE,
    ONE_BLOCK,
    SIGNLESS_INTEGER_OR_INDEX,
    UNIT_ATTR,
    TypeConstraint,
)
from pyasyncopt.ir.declarations import Variadic
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.dialect import Dialect, DialectAttr, is_unexplained
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Region
from pyasyncopt.ir.rules import all_types_match
from pyasyncopt.ir.shaped import TensorType, is_tensor
from pyasyncopt.ir.traits import (
    ALLOCATION_SCOPE,
    FOREIGN,
    GRAPH_REGIONS,
    LOOP,
    NO_REGION_ARGUMENTS,
    NO_TERMINATOR,
    PURE,
    RECURSIVE_EFFECTS,
    RETURN_LIKE,
    SINGLE_BLOCK,
    TERMINATOR,
)
from pyasyncopt.ir.types import INDEX

DIALECT: Final = Dialect("scf")

# The operand group and the property of each of the three lists of `scf.forall`.
FORALL_LISTS: Final = [
    ("dynamicLowerBound", "staticLowerBound"),
    ("dynamicUpperBound", "staticUpperBound"),
    ("dynamicStep", "staticStep"),
]

_VALUES: Final = Variadic(ANY_TYPE)
_INDICES: Final = Variadic(INDEX_TYPE)
_RANKED_TENSOR: Final = TypeConstraint("ranked tensor of any type values", lambda type: isinstance(type, TensorType))
_GPU_MASK: Final = "mask"
_GPU_MAPPINGS: Final = frozenset(["block", "thread", "warp", "warpgroup", "lane", "memory_space", _GPU_MASK])


def _gpu_mnemonic(attribute: Attribute) -> str:
    if isinstance(attribute, DialectAttr) and attribute.definition.dialect == "gpu":
        return attribute.definition.mnemonic
    return ""


def _is_device_mapping(mapping: Attribute) -> bool:
    return isinstance(mapping, ArrayAttr) and all(
        is_unexplained(entry) or _gpu_mnemonic(entry) in _GPU_MAPPINGS for entry in mapping.values
    )


YIELD: Final = DIALECT.op(
    "yield",
    summary="Ends the region of an `scf` op, and gives its values",
    operands={"results": _VALUES},
    traits=PURE | TERMINATOR | RETURN_LIKE,
    parents=["scf.execute_region", "scf.for", "scf.if", "scf.index_switch", "scf.while"],
    syntax="attr-dict ($results^ `:` type($results))?",
)
EXECUTE_REGION: Final = DIALECT.op(
    "execute_region",
    summary="Runs a region once",
    results={"results": _VALUES},
    properties={"no_inline": UNIT_ATTR},
    regions={"region": ANY_REGION},
    traits=RECURSIVE_EFFECTS,
)
IF: Final = DIALECT.op(
    "if",
    summary="Runs one of two regions, by a condition",
    operands={"condition": I1_TYPE},
    results={"results": _VALUES},
    regions={"thenRegion": ONE_BLOCK, "elseRegion": AT_MOST_ONE_BLOCK},
    traits=RECURSIVE_EFFECTS | NO_REGION_ARGUMENTS,
    implicit_terminator="scf.yield",
)
INDEX_SWITCH: Final = DIALECT.op(
    "index_switch",
    summary="Runs the region for an index's value",
    operands={"arg": INDEX_TYPE},
    results={"results": _VALUES},
    properties={"cases": I64_ARRAY_ATTR},
    regions={"defaultRegion": ONE_BLOCK, "caseRegions": ONE_BLOCK.variadic()},
    traits=RECURSIVE_EFFECTS,
    implicit_terminator="scf.yield",
    syntax="$arg attr-dict (`->` type($results)^)? custom<SwitchCases>($cases, $caseRegions) `\\n` `` `default` "
    "$defaultRegion",
)
FOR: Final = DIALECT.op(
    "for",
    summary="A counted loop that may carry values",
    operands={
        "lowerBound": SIGNLESS_INTEGER_OR_INDEX,
        "upperBound": SIGNLESS_INTEGER_OR_INDEX,
        "step": SIGNLESS_INTEGER_OR_INDEX,
        "initArgs": _VALUES,
    },
    results={"results": _VALUES},
    properties={"unsignedCmp": UNIT_ATTR},
    regions={"region": ONE_BLOCK},
    traits=RECURSIVE_EFFECTS | ALLOCATION_SCOPE | LOOP,
    rules=[all_types_match("lowerBound", "upperBound", "step")],
    implicit_terminator="scf.yield",
)
WHILE: Final = DIALECT.op(
    "while",
    summary="A loop whose first region decides whether it goes on",
    operands={"inits": _VALUES},
    results={"results": _VALUES},
    regions={"before": ONE_BLOCK, "after": ONE_BLOCK},
    traits=RECURSIVE_EFFECTS | SINGLE_BLOCK | LOOP,
)
CONDITION: Final = DIALECT.op(
    "condition",
    summary="Ends the first region of an `scf.while`",
    operands={"condition": I1_TYPE, "args": _VALUES},
    traits=PURE | TERMINATOR,
    parents=["scf.while"],
    syntax="`(` $condition `)` attr-dict ($args^ `:` type($args))?",
)
PARALLEL: Final = DIALECT.op(
    "parallel",
    summary="A nest of loops whose iterations are independent",
    operands={"lowerBound": _INDICES, "upperBound": _INDICES, "step": _INDICES, "initVals": _VALUES},
    results={"results": _VALUES},
    regions={"region": ONE_BLOCK},
    traits=RECURSIVE_EFFECTS | ALLOCATION_SCOPE | LOOP,
    implicit_terminator="scf.reduce",
)
REDUCE: Final = DIALECT.op(
    "reduce",
    summary="Ends an `scf.parallel`, and says how its iterations' values combine",
    operands={"operands": _VALUES},
    regions={"reductions": ONE_BLOCK.variadic()},
    traits=RECURSIVE_EFFECTS | TERMINATOR,
    parents=["scf.parallel"],
    syntax="(`(` $operands^ `:` type($operands) `)`)? $reductions attr-dict",
)
REDUCE_RETURN: Final = DIALECT.op(
    "reduce.return",
    summary="Gives the combination of two values",
    operands={"result": ANY_TYPE},
    traits=PURE | TERMINATOR,
    parents=["scf.reduce"],
    syntax="$result attr-dict `:` type($result)",
)
FORALL: Final = DIALECT.op(
    "forall",
    summary="A parallel loop whose iterations may fill slices of tensors",
    operands={
        "dynamicLowerBound": _INDICES,
        "dynamicUpperBound": _INDICES,
        "dynamicStep": _INDICES,
        "outputs": Variadic(_RANKED_TENSOR),
    },
    results={"results": _VALUES},
    properties={
        "staticLowerBound": I64_ARRAY_ATTR,
        "staticUpperBound": I64_ARRAY_ATTR,
        "staticStep": I64_ARRAY_ATTR,
        "mapping": ARRAY_ATTR.where("Device Mapping array attribute", _is_device_mapping).optional(),
    },
    regions={"region": ONE_BLOCK},
    traits=RECURSIVE_EFFECTS | ALLOCATION_SCOPE | LOOP,
    implicit_terminator="scf.forall.in_parallel",
)
FORALL_IN_PARALLEL: Final = DIALECT.op(
    "forall.in_parallel",
    summary="Ends an `scf.forall`, and holds its insertions",
    regions={"region": ONE_BLOCK},
    traits=PURE | TERMINATOR | NO_TERMINATOR | SINGLE_BLOCK | GRAPH_REGIONS,
    parents=["scf.forall"],
)


def _expect_terminator(op: Operation, region: Region, wanted: OpDef, message: str) -> Operation:
    terminator = region.entry.terminator
    if terminator.definition is not wanted:
        raise op.error(message).note(terminator.location, "terminator here")
    return terminator


@EXECUTE_REGION.verifier
def _verify_execute_region(op: Operation) -> None:
    if op.regions[0].is_empty:
        raise op.error("region needs to have at least one block")
    if op.body.arguments:
        raise op.error("region cannot have any arguments")


@IF.verifier
def _verify_if(op: Operation) -> None:
    if op.results and op.regions[1].is_empty:
        raise op.error("must have an else block if defining values")


@INDEX_SWITCH.verifier
def _verify_index_switch(op: Operation) -> None:
    cases = op.integers("cases")
    if len(cases) != len(op.regions) - 1:
        raise op.error(f"has {len(op.regions) - 1} case regions but {len(cases)} case values")
    seen: set[int] = set()
    for case in cases:
        if case in seen:
            raise op.error(f"has duplicate case value: {case}")
        seen.add(case)
    for index, region in enumerate(op.regions):
        _verify_case(op, region.entry.terminator, f"case region #{index - 1}" if index else "default region")


def _verify_case(op: Operation, terminator: Operation, name: str) -> None:
    if terminator.definition is not YIELD:
        raise op.error(f"expected region to end with scf.yield, but got {terminator.name}")
    yielded = terminator.operands
    if len(yielded) != op.result_count:
        message = f"expected each region to return {op.result_count} values, but {name} returns {len(yielded)}"
        raise op.error(message).note(terminator.location, "see yield operation here")
    for result in op.results:
        if yielded[result.index].type is not result.type:
            raise op.error(f"expected result #{result.index} of each region to be '{result.type}'").note(
                terminator.location, f"{name} returns '{yielded[result.index].type}' here"
            )


@FOR.local_verifier
def _verify_for(op: Operation) -> None:
    if len(op.operands) - 3 != op.result_count:
        raise op.error("mismatch in number of loop-carried values and defined values")


@FOR.region_verifier
def _verify_for_body(op: Operation) -> None:
    body = op.body
    if not body.arguments:
        raise op.error("expected body to have a block argument for the induction variable")
    verify_carried_values(op, op.operands[3:], body.arguments[1:], body.terminator.operands)


declare_flow(EXECUTE_REGION, ONE_REGION_RUNS)
declare_flow(IF, ONE_REGION_RUNS)
declare_flow(INDEX_SWITCH, ONE_REGION_RUNS)
declare_flow(
    FOR, [Route(PARENT, 0, "initArgs", 1), Route(PARENT, PARENT, "initArgs"), Route(0, 0, skipped=1), Route(0, PARENT)]
)
declare_flow(WHILE, [Route(PARENT, 0, "inits"), Route(0, PARENT, "args"), Route(0, 1, "args"), Route(1, 0)])


@FOR.region_verifier
def _verify_induction_variable(op: Operation) -> None:
    if op.body.arguments[0].type is not op.operands[0].type:
        raise op.error("expected induction variable to be same type as bounds and step")


@WHILE.verifier
def _verify_while(op: Operation) -> None:
    _expect_terminator(op, op.regions[0], CONDITION, "expects the 'before' region to terminate with 'scf.condition'")
    _expect_terminator(op, op.regions[1], YIELD, "expects the 'after' region to terminate with 'scf.yield'")


@PARALLEL.verifier
def _verify_parallel(op: Operation) -> None:
    steps, variables = op.group("step"), op.body.arguments
    if not steps:
        raise op.error("needs at least one tuple element for lowerBound, upperBound and step")
    for step in steps:
        constant = step.constant_int
        if constant is not None and constant <= 0:
            raise op.error("constant step operand must be positive")
    if len(variables) != len(steps):
        raise op.error(
            f"expects the same number of induction variables: {len(variables)} as bound and step values: {len(steps)}"
        )
    if any(variable.type is not INDEX for variable in variables):
        raise op.error("expects arguments for the induction variable to be of index type")
    if not len(op.group("lowerBound")) == len(op.group("upperBound")) == len(steps):
        raise op.error("expects the same number of lower bounds, upper bounds and steps")
    _verify_reduced(op, _expect_terminator(op, op.regions[0], REDUCE, "expects body to terminate with 'scf.reduce'"))


def _verify_reduced(op: Operation, reduce: Operation) -> None:
    count = op.result_count
    for noun, found in (("reductions", len(reduce.regions)), ("initial values", len(op.group("initVals")))):
        if found != count:
            raise op.error(f"expects number of results: {count} to be the same as number of {noun}: {found}")
    if len(reduce.operands) != count:
        return  # scf.reduce reports it
    for index, operand in enumerate(reduce.operands):
        if operand.type is not op.result_at(index).type:
            raise reduce.error(
                f"expects type of {index}-th reduction operand: '{operand.type}' "
                f"to be the same as the {index}-th result type: '{op.result_at(index).type}'"
            )


@REDUCE.custom_form_test
def _reduce_fits(op: Operation) -> bool:
    """Without a region before them, attributes would be read as one."""
    return bool(op.regions) or not op.attribute_view


@REDUCE.region_verifier
def _verify_reduce(op: Operation) -> None:
    if len(op.regions) != len(op.operands):
        raise op.error(
            f"expects number of reduction regions: {len(op.regions)} "
            f"to be the same as number of reduction operands: {len(op.operands)}"
        )
    for index, operand in enumerate(op.operands):
        body = op.regions[index].entry
        if body.argument_types != [operand.type, operand.type]:
            raise op.error(
                f"expected two block arguments with type '{operand.type}' in the {index}-th reduction region"
            )
        if body.terminator.definition is not REDUCE_RETURN:
            raise op.error("reduction bodies must be terminated with an 'scf.reduce.return' op")


@REDUCE_RETURN.verifier
def _verify_reduce_return(op: Operation) -> None:
    inputs = op.block.arguments
    if inputs and inputs[0].type is not op.operands[0].type:
        raise op.error(f"must have type '{inputs[0].type}' (the type of the reduction inputs)")


@FORALL.verifier
def _verify_forall(op: Operation) -> None:
    rank, outputs, arguments = len(op.integers("staticLowerBound")), op.group("outputs"), op.body.arguments
    if op.result_count != len(outputs):
        raise op.error(f"produces {op.result_count} results, but has only {len(outputs)} outputs")
    if len(arguments) != rank + len(outputs):
        raise op.error(f"region expects {rank} arguments")
    for index in range(rank):
        if arguments[index].type is not INDEX:
            raise op.error(f"expects {index}-th block argument to be an index")
    for index, output in enumerate(outputs):
        if arguments[rank + index].type is not output.type:
            raise op.error(f"type mismatch between {index}-th output and corresponding block argument")
    _verify_mapping(op, rank)
    for noun, (group, static) in zip(("lower bound", "upper bound", "step"), FORALL_LISTS, strict=True):
        verify_mixed_values(op, noun, rank, group, static)


def _verify_mapping(op: Operation, rank: int) -> None:
    mapping = op.attribute_view.get("mapping")
    if isinstance(mapping, ArrayAttr) and mapping.values:
        masks = len([entry for entry in mapping.values if _gpu_mnemonic(entry) == _GPU_MASK])
        if len(mapping.values) - masks != rank:
            raise op.error("mapping attribute size must match op rank")
        if masks > 1:
            raise op.error('"mapping" supports at most one device masking attribute')


@FORALL.region_verifier
def _verify_forall_results(op: Operation) -> None:
    first = len(op.operands) - op.result_count
    tensors = len([result for result in op.results if is_tensor(result.type)])
    if tensors != op.result_count:
        raise op.error(
            f"expected the number of tensor results ({tensors}) "
            f"to be equal to the number of output tensors ({op.result_count})"
        )
    for result in op.results:
        output = op.operands[first + result.index]
        if output.type is not result.type:
            raise op.error(
                f"expected type of operand #{first + result.index} ('{output.type}') "
                f"to match type of corresponding result ('{result.type}')"
            )


@FORALL_IN_PARALLEL.verifier
def _verify_in_parallel(op: Operation) -> None:
    for inner in op.body.ops:
        update = inner.definition.interface(UpdatesSharedOutput)
        if update is None and not inner.has(FOREIGN):
            raise op.error("expected only ParallelCombiningOpInterface ops")
        # The op itself is not yet verified, so its operands are found by position.
        position = 0 if update is None else inner.definition.groups[update.destination].position
        candidates = inner.operands if update is None else inner.operands[position : position + 1]
        if not any(value.block is op.parent and value.type is not INDEX for value in candidates):
            if update is None:
                raise op.error("expected only ParallelCombiningOpInterface ops")
            raise inner.error("may only insert into an output block argument")
