"""Which values may stand for the dimensions and symbols of a map.

A symbol keeps one value throughout the nearest affine scope. A dimension may also follow the induction variables of the
affine loops inside that scope.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Final, final

from pyasyncopt.interfaces.pinning import Pins
from pyasyncopt.ir.attributes import DYNAMIC
from pyasyncopt.ir.dialect import is_known_dialect
from pyasyncopt.ir.operation import Operation, Region, Value
from pyasyncopt.ir.shaped import MemRefType
from pyasyncopt.ir.traits import AFFINE_SCOPE, CONSTANT, FOREIGN, ISOLATED, NO_EFFECTS, SPECULATABLE
from pyasyncopt.ir.types import INDEX
from pyasyncopt.ir.verifier import after_verifying

_FOREIGN_SCOPES: Final = frozenset(
    ["llvm.func", "shape.func", "shape.function_library", "wasmssa.func", "wasmssa.global"]
)
_DIM_OPS: Final = frozenset(["memref.dim", "tensor.dim"])
_INDEX_ARITHMETIC: Final = frozenset(["affine.apply", "affine.delinearize_index", "affine.linearize_index"])
_SIZE_OPERANDS: Final = {"memref.alloc": "dynamicSizes", "memref.view": "sizes", "memref.subview": "sizes"}
_SPECULATABLE_NESTS: Final = frozenset(["affine.for", "affine.if", "affine.parallel", "scf.for", "scf.if"])
_UNSIGNED_DIVISIONS: Final = frozenset(["arith.divui", "arith.ceildivui"])
_SIGNED_DIVISIONS: Final = frozenset(["arith.divsi", "arith.ceildivsi"])
_NEED_CONSTANTS: Final = _DIM_OPS | _UNSIGNED_DIVISIONS | _SIGNED_DIVISIONS  # as their axis or divisor
_PATIENCE: Final = 100  # rewrites cannot share verdicts, so a full search would be quadratic on a long chain

# A rule gives the values that have to meet it in turn for a value to meet it, or None if that value cannot.
_Rule = Callable[[Value], "list[Value] | None"]


def _is_scope(op: Operation | None) -> bool:
    return op is not None and (op.has(AFFINE_SCOPE) or op.name in _FOREIGN_SCOPES)


def scope_of(op: Operation) -> Region | None:
    """The region of the nearest affine scope around `op`."""
    outer = op.parent_op
    while outer is not None and not _is_scope(outer):
        op, outer = outer, outer.parent_op
    return None if outer is None else op.block.parent


def loop_of(value: Value) -> Operation | None:
    """The affine loop that `value` is an induction variable of."""
    owner = None if value.block is None else value.block.parent_op
    if owner is not None and (owner.name == "affine.parallel" or (owner.name == "affine.for" and value.index == 0)):
        return owner
    return None


@final
class Scope:
    """Judges values for the ops in `region`. It remembers its verdicts, so it serves only until the IR changes.

    With a `patience`, it gives up after looking at that many values, and takes the rest for no symbols.
    """

    def __init__(self, region: Region | None, patience: int = sys.maxsize) -> None:
        self._patience = patience
        self._outer_regions: set[Region | None] = set()
        while region is not None:
            self._outer_regions.add(region)
            owner = region.parent
            region = None if owner is None or owner.parent is None or owner.has(ISOLATED) else owner.parent.parent
        self._symbols: dict[Value, bool] = {}
        self._dimensions: dict[Value, bool] = {}

    def is_symbol(self, value: Value) -> bool:
        known = self._symbols.get(value)
        return _decide(value, self._symbol_rule, self._symbols) if known is None else known

    def is_dimension(self, value: Value) -> bool:
        known = self._dimensions.get(value)
        return _decide(value, self._dimension_rule, self._dimensions) if known is None else known

    def _symbol_rule(self, value: Value) -> list[Value] | None:
        op, home = value.op, value.defining_block
        if value.type is not INDEX or home is None or len(self._symbols) > self._patience:
            return None
        if home.parent in self._outer_regions:
            return []
        if op is None:
            return None
        if op.name in _DIM_OPS:
            return _size_origin(op)
        return op.operands if op.has(CONSTANT) or _is_pure(op) else None

    def _dimension_rule(self, value: Value) -> list[Value] | None:
        if value.type is not INDEX:
            return None
        if loop_of(value) is not None or self.is_symbol(value):
            return []
        return value.op.operands if value.op is not None and value.op.name in _INDEX_ARITHMETIC else None


def _decide(root: Value, rule: _Rule, verdicts: dict[Value, bool]) -> bool:
    """Depth first. A value counts as invalid until all that it needs is found valid, which also settles cycles."""
    path: list[tuple[Value | None, list[Value]]] = [(None, [root])]
    while path:
        value, needs = path[-1]
        if not needs:
            path.pop()
            if value is not None:
                verdicts[value] = True
            continue
        need = needs.pop()
        if need not in verdicts:
            verdicts[need] = False
            further = rule(need)
            if further is None:
                return False
            path.append((need, further.copy()))
        elif not verdicts[need]:
            return False
    return True


def _is_pure(op: Operation) -> bool:
    if op.has(FOREIGN):
        # An op that mlir-opt knows gets the benefit of the doubt.
        return is_known_dialect(op.name.partition(".")[0])
    if op.name in _SPECULATABLE_NESTS:
        return all(_is_pure(inner) for region in op.regions for block in region.blocks for inner in block.ops)
    if op.name in _UNSIGNED_DIVISIONS or op.name in _SIGNED_DIVISIONS:
        divisor = op.operands[-1].constant_int if op.operands else None
        return divisor is not None and divisor != 0 and (divisor != -1 or op.name in _UNSIGNED_DIVISIONS)
    return op.has(NO_EFFECTS) and op.has(SPECULATABLE)


def _size_origin(dim: Operation) -> list[Value] | None:
    """The value, if any, that must be a symbol for the size that `dim` reads to be one."""
    if len(dim.operands) != 2:
        return None
    home, axis, source = dim.operands[0].defining_block, dim.operands[1].constant_int, dim.operands[0].op
    if home is not None and _is_scope(home.parent_op):
        return []
    casts: set[Operation] = set()
    while source is not None and source.name == "memref.cast" and source.operands and source not in casts:
        casts.add(source)
        source = source.operands[0].op if isinstance(source.operands[0].type, MemRefType) else None
    if source is None or axis is None or source.name not in _SIZE_OPERANDS:
        return None
    type = source.result.type
    if not isinstance(type, MemRefType) or not 0 <= axis < type.rank:
        return None
    if type.shape[axis] != DYNAMIC:
        return []
    position = type.shape[:axis].count(DYNAMIC)
    return source.group(_SIZE_OPERANDS[source.name])[position : position + 1] or None


def _home_scope(value: Value) -> Region | None:
    if value.op is not None:
        return scope_of(value.op)
    return value.block.parent if value.block is not None and _is_scope(value.block.parent_op) else None


def is_plainly_symbol(value: Value) -> bool:
    """Whether a short search shows `value` to be a symbol where it is defined."""
    return Scope(_home_scope(value), _PATIENCE).is_symbol(value)


def is_only_dimension(value: Value) -> bool:
    """Whether `value` is a dimension but no symbol where it is defined."""
    if value.op is None or value.op.name not in _INDEX_ARITHMETIC:
        return loop_of(value) is not None
    scope = Scope(_home_scope(value))
    return not scope.is_symbol(value) and scope.is_dimension(value)


def is_valid_dimension(value: Value, region: Region) -> bool:
    return Scope(region).is_dimension(value)


def is_valid_symbol(value: Value, region: Region) -> bool:
    return Scope(region).is_symbol(value)


def pins_origins(inputs: Callable[[Operation], list[Value]]) -> Pins:
    """Pins the ops in loops and conditionals that make the `inputs` valid. A cast in the place of one would not."""
    return Pins(lambda op: _inner_producers([value for value in inputs(op) if value.type is INDEX]), _relied_on)


def _inner_producers(values: list[Value]) -> list[Operation]:
    return [value.op for value in values if value.op is not None and not _is_scope(value.op.parent_op)]


def _relied_on(origin: Operation) -> list[Operation]:
    producers = _inner_producers(origin.operands)
    last = origin.operands[-1].op if origin.name in _NEED_CONSTANTS else None
    return [*producers, last] if last is not None and last.has(CONSTANT) else producers  # wherever it stands


_verified_scopes: Final[dict[Region | None, Scope]] = {}
after_verifying.append(_verified_scopes.clear)


def scope_to_verify(op: Operation) -> Scope:
    """The scope of `op`, shared by all the ops of one verification."""
    region = scope_of(op)
    scope = _verified_scopes.get(region)
    if scope is None:
        scope = _verified_scopes[region] = Scope(region)
    return scope


def verify_inputs(op: Operation, inputs: list[Value], dim_count: int) -> None:
    if inputs:
        scope = scope_to_verify(op)
        for position, value in enumerate(inputs):
            if position < dim_count and not scope.is_dimension(value):
                raise op.error("operand cannot be used as a dimension id")
            if position >= dim_count and not scope.is_symbol(value):
                raise op.error("operand cannot be used as a symbol")


def verify_indices(op: Operation, indices: list[Value], noun: str = "index") -> None:
    """The looser rule of prefetches and transfers, which take a dimension for a symbol."""
    for index in indices:
        if index.type is not INDEX:
            raise op.error(f"{noun} to {op.definition.short_name} must have 'index' type")
        if not scope_to_verify(op).is_dimension(index):
            raise op.error(f"{noun} must be a valid dimension or symbol identifier")
