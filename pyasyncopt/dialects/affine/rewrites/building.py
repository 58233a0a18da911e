"""Computes an affine expression of numbers and values with as little IR as it can."""

from __future__ import annotations

from pyasyncopt.dialects.affine.arithmetic import APPLY
from pyasyncopt.dialects.affine.rewrites.bound_maps import BoundMap
from pyasyncopt.dialects.common.mixed_indices import Mixed
from pyasyncopt.ir.affine import AffineMap
from pyasyncopt.ir.affine_expr import CONSTANT, DIM, AffineExpr
from pyasyncopt.ir.attributes import AffineMapAttr
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.operation import Value
from pyasyncopt.ir.types import INDEX


def apply_folded(builder: Builder, expr: AffineExpr, symbols: list[Mixed]) -> Mixed:
    """`expr` at `symbols`: a number, one of the values, or an `affine.apply` that has absorbed those behind them."""
    values: list[Value] = []
    replacements: list[AffineExpr] = []
    for symbol in symbols:
        if isinstance(symbol, Value):
            replacements.append(AffineExpr.symbol(len(values)))
            values.append(symbol)
        else:
            replacements.append(AffineExpr.constant(symbol))
    bound = BoundMap(AffineMap.get(0, len(values), (expr.replace([], replacements),)), values)
    bound.compose()
    result = bound.results[0]
    if result.kind == CONSTANT:
        return result.value
    if result.kind >= DIM:
        return bound.value_of(result)
    return builder.create(APPLY, [bound.operands], [INDEX], {"map": AffineMapAttr.get(bound.map)}).result
