"""What may be inlined, and where to. The rules are mlir-opt's, in which async and foreign ops take no part."""

from __future__ import annotations

from typing import Final, final

from pyasyncopt.dialects import builtin, func
from pyasyncopt.ir.attributes import AffineMapAttr
from pyasyncopt.ir.operation import Operation, Region
from pyasyncopt.ir.traits import AFFINE_SCOPE, CONSTANT, NO_EFFECTS, SINGLE_BLOCK
from pyasyncopt.syntax.token_parser import MAX_NESTING

_DIALECTS_THAT_MOVE: Final = frozenset(
    ["affine", "arith", "cf", "func", "gpu", "index", "linalg", "math", "memref", "scf", "ub", "vector"]
)
_DIALECTS_THAT_HOST: Final = frozenset(["func", "linalg", "memref", "scf"])
_AFFINE_HOSTS: Final = frozenset(["affine.for", "affine.if", "affine.parallel"])
_AFFINE_INDEXED: Final = frozenset(
    ["affine.apply", "affine.load", "affine.store", "affine.vector_load", "affine.vector_store"]
)
# The output has to be readable again, and the types and attributes of the innermost op count towards the limit.
_MAX_REGION_DEPTH: Final = MAX_NESTING // 2


@final
class BodySummary:
    """What the rules need to know about the body of a callee."""

    def __init__(self, function: Operation) -> None:
        self.size = 0
        self.depth = 0
        self.can_move = True
        self.has_affine_ops = False
        self._scan(function.regions[0], 1)

    def _scan(self, region: Region, depth: int) -> None:
        self.depth = max(self.depth, depth)
        for block in region.blocks:
            for op in block.ops:
                self.size += 1
                self.can_move &= _can_move(op)
                self.has_affine_ops |= _dialect_name(op) == "affine"
                for inner in op.regions:
                    self._scan(inner, depth + 1)


def _dialect_name(op: Operation) -> str:
    return op.name.partition(".")[0]


def _can_move(op: Operation) -> bool:
    return op.definition is builtin.UNREALIZED_CONVERSION_CAST or _dialect_name(op) in _DIALECTS_THAT_MOVE


def is_legal(call: Operation, callee: Operation, body: BodySummary) -> bool:
    host = call.parent_op
    if host is None or call.definition is not func.CALL or callee.definition is not func.FUNC or not body.can_move:
        return False
    if "no_inline" in call.attributes or "no_inline" in callee.attributes:
        return False
    needs_one_block = host.has(SINGLE_BLOCK) or host.definition.implicit_terminator != ""
    if needs_one_block and not is_straight_line(callee.regions[0], call):
        return False
    if _depth(call) + body.depth > _MAX_REGION_DEPTH:
        return False
    if host.name in _AFFINE_HOSTS:
        return all(_stays_affine(op, call, callee) for op in callee.body.ops)
    return _dialect_name(host) in _DIALECTS_THAT_HOST and (host.has(AFFINE_SCOPE) or not body.has_affine_ops)


def is_straight_line(body: Region, call: Operation) -> bool:
    """Whether `body` needs no branch back. As in mlir-opt, a `ub.unreachable` that owes no results falls through."""
    return body.has_one_block and (body.entry.terminator.definition is func.RETURN or not call.results)


def _depth(op: Operation) -> int:
    depth = 0
    outer = op.parent_op
    while outer is not None:
        depth += 1
        outer = outer.parent_op
    return depth


def _stays_affine(op: Operation, call: Operation, callee: Operation) -> bool:
    """An affine loop takes no effect that it cannot analyse, and no index that stops being a dimension or symbol."""
    from pyasyncopt.dialects.affine.scopes import is_valid_dimension, is_valid_symbol

    if op.name not in _AFFINE_INDEXED:
        return op.has(NO_EFFECTS)
    scope = call.enclosing(AFFINE_SCOPE)
    if scope is None:
        return False
    affine_map = op.attribute("map", AffineMapAttr).value
    indices = op.operands[len(op.operands) - affine_map.input_count :]
    for position, index in enumerate(indices):
        is_valid = is_valid_dimension if position < affine_map.dim_count else is_valid_symbol
        if index.op is None and not is_valid(call.operands[index.index], scope.regions[0]):
            return False
        if index.op is not None and not index.op.has(CONSTANT) and index.op.name != "memref.dim":
            return False
    return True
