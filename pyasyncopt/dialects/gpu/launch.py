"""`gpu.launch`, which runs its own body on a grid, and the sizes that it shares with `gpu.launch_func`."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.common.async_syntax import parse_dependencies, print_dependencies
from pyasyncopt.dialects.gpu.attributions import (
    WORKGROUP_COUNT,
    print_attributions,
    private_attributions,
    private_start,
    verify_attributions,
    workgroup_attributions,
)
from pyasyncopt.dialects.gpu.dialect import DIALECT
from pyasyncopt.dialects.gpu.tokens import (
    ANY_TOKEN,
    DEPENDENCIES,
    TOKEN,
    dependencies,
)
from pyasyncopt.ir import traits
from pyasyncopt.ir.attributes import IntegerAttr
from pyasyncopt.ir.constraints import ANY_REGION, FLAT_SYMBOL_REF_ATTR, I32_TYPE, INDEX_TYPE, TypeConstraint
from pyasyncopt.ir.declarations import Arity, Optional, Variadic
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.types import I32, I64, INDEX
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.printer import Printer
from pyasyncopt.syntax.state import Argument, Operand, OpState

_SYMBOL_CLAUSES: Final = ("module", "function")


def size_operands(size: TypeConstraint) -> dict[str, TypeConstraint | Arity]:
    """The operand groups that follow the dependencies of both kinds of launch."""
    return {
        **{f"{level}Size{axis}": size for level in ("grid", "block") for axis in "XYZ"},
        **{f"clusterSize{axis}": Optional(size) for axis in "XYZ"},
        "dynamicSharedMemorySize": Optional(I32_TYPE),
    }


def _sizes(launch: Operation, level: str) -> list[Value]:
    return [size for axis in "XYZ" for size in launch.group(f"{level}Size{axis}")]


def grid_size(launch: Operation) -> list[Value]:
    """The x, y and z of a `gpu.launch` or `gpu.launch_func`."""
    return _sizes(launch, "grid")


def block_size(launch: Operation) -> list[Value]:
    return _sizes(launch, "block")


def cluster_size(launch: Operation) -> list[Value]:
    """Empty for a launch without clusters."""
    return _sizes(launch, "cluster")


def verify_cluster_size(launch: Operation) -> None:
    if len(cluster_size(launch)) not in (0, 3):
        raise launch.error("cluster size must be all present")


# The body's arguments come in threes: block ids, thread ids, grid size, block size and, with clusters, cluster ids and
# cluster size. The workgroup and private buffers follow.
LAUNCH: Final = DIALECT.op(
    "launch",
    summary="Runs a region in each thread of a grid",
    operands={DEPENDENCIES: Variadic(ANY_TOKEN), **size_operands(INDEX_TYPE)},
    results={"asyncToken": Optional(ANY_TOKEN)},
    properties={"function": FLAT_SYMBOL_REF_ATTR.optional(), "module": FLAT_SYMBOL_REF_ATTR.optional()},
    regions={"body": ANY_REGION},
    traits=traits.AFFINE_SCOPE | traits.ALLOCATION_SCOPE | traits.RECURSIVE_EFFECTS,
)

TERMINATOR: Final = DIALECT.op(
    "terminator",
    summary="Ends the region of a launch",
    traits=traits.PURE | traits.TERMINATOR,
    parents=["gpu.launch"],
    syntax="attr-dict",
)


@LAUNCH.verifier
def verify_launch(op: Operation) -> None:
    verify_cluster_size(op)
    if dependencies(op) and not op.results:
        raise op.error("has async dependencies, so it must be async and give a token")


@LAUNCH.region_verifier
def verify_launch_body(op: Operation) -> None:
    if len(op.regions[0].arguments) < private_start(op):
        raise op.error("unexpected number of region arguments")
    verify_attributions(op)
    for block in op.regions[0].blocks:
        last = block.terminator
        if not last.successors and last.definition is not TERMINATOR:
            error = last.plain_error("expected 'gpu.terminator' or a terminator with successors")
            raise error.note(op.location, "in 'gpu.launch' body region")


class _Level:
    """`(%x, %y, %z) in (%size_x = %a, %size_y = %b, %size_z = %c)`"""

    def __init__(self) -> None:
        self.ids: list[Argument] = []
        self.sizes: list[Argument] = []
        self.operands: list[Operand] = []


def _parse_level(parser: Parser, keyword: str) -> _Level:
    level = _Level()
    parser.expect_keyword(keyword)
    start = parser.start
    level.ids = parser.delimited("(", lambda: _parse_index_argument(parser), " in operand list")
    parser.expect_keyword("in")
    for punctuation in "(,,":
        parser.expect(punctuation)
        level.sizes.append(_parse_index_argument(parser))
        parser.expect("=")
        level.operands.append(parser.operand())
    parser.expect(")")
    if len(level.ids) == 2:  # mlir-opt lets an id go unnamed
        level.ids.append(Argument("", start, INDEX))
    if len(level.ids) != 3:
        raise parser.custom_error(f"{keyword} expects 3 arguments, but got {len(level.ids)}", start)
    return level


def _parse_index_argument(parser: Parser) -> Argument:
    name = parser.operand(allow_number=False)
    return Argument(name.name, name.offset, INDEX)


# launch ::= async-dependencies (`clusters` level)? `blocks` level `threads` level
#            (`dynamic_shared_memory_size` ssa-use)? (`module` `(` symbol `)`)? (`function` `(` symbol `)`)?
#            (`workgroup` buffers)? (`private` buffers)? region attribute-dict?
@LAUNCH.parser
def parse_launch(parser: Parser, state: OpState) -> None:
    token, awaited = parse_dependencies(parser, state)
    if token is not None:
        state.result_types = [token]
    elif awaited:
        first = awaited[0]
        raise parser.error_at(
            first.offset,
            f"use of value '{first.name}' expects different type than prior uses: '<<NULL TYPE>>' vs '{TOKEN}'",
        ).note(state.location, "a launch with dependencies must be marked 'async'")
    state.operands = parser.resolve_all(awaited, TOKEN)
    clusters = _parse_level(parser, "clusters") if parser.token == "clusters" else _Level()
    blocks, threads = _parse_level(parser, "blocks"), _parse_level(parser, "threads")
    state.operands += parser.resolve_all(blocks.operands + threads.operands + clusters.operands, INDEX)
    has_shared_memory = parser.accept("dynamic_shared_memory_size")
    if has_shared_memory:
        state.operands.append(parser.resolve(parser.operand(), I32))
    for name in _SYMBOL_CLAUSES:
        if parser.accept(name):
            parser.expect("(")
            state.attributes[name] = parser.constrained_attribute(name, FLAT_SYMBOL_REF_ATTR)
            parser.expect(")")
    workgroup = parser.arguments("(", with_type=True) if parser.accept("workgroup") else []
    private = parser.arguments("(", with_type=True) if parser.accept("private") else []
    state.attributes[WORKGROUP_COUNT] = IntegerAttr.get(I64, len(workgroup))
    indices = blocks.ids + threads.ids + blocks.sizes + threads.sizes + clusters.ids + clusters.sizes
    state.add_region(parser.region(indices + workgroup + private))
    parser.optional_attribute_dict(state)
    state.set_segments([len(awaited), *[1] * 6, *[len(clusters.ids) // 3] * 3, int(has_shared_memory)])


def _print_level(printer: Printer, keyword: str, ids: list[Value], sizes: list[Value], operands: list[Value]) -> None:
    printer.write(f" {keyword}(")
    printer.values(ids)
    assignments = [f"{size.label} = {operand.label}" for size, operand in zip(sizes, operands, strict=True)]
    printer.write(f") in ({', '.join(assignments)})")


@LAUNCH.printer
def print_launch(printer: Printer, op: Operation) -> None:
    if op.results:
        printer.write(" ")
        print_dependencies(printer, op, TOKEN, dependencies(op))
    arguments, clusters = op.body.arguments, cluster_size(op)
    if clusters:
        _print_level(printer, "clusters", arguments[12:15], arguments[15:18], clusters)
    _print_level(printer, "blocks", arguments[0:3], arguments[6:9], grid_size(op))
    _print_level(printer, "threads", arguments[3:6], arguments[9:12], block_size(op))
    for size in op.group("dynamicSharedMemorySize"):
        printer.write(f" dynamic_shared_memory_size {size.label}")
    for name in _SYMBOL_CLAUSES:
        if name in op.attributes:
            printer.write(f" {name}({op.attributes[name]})")
    print_attributions(printer, "workgroup", workgroup_attributions(op), None)
    print_attributions(printer, "private", private_attributions(op), None)
    printer.write(" ")
    printer.region(op.regions[0], entry_arguments=False)
    printer.optional_attribute_dict(op, [WORKGROUP_COUNT, *_SYMBOL_CLAUSES])
