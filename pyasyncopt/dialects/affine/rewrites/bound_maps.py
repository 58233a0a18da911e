"""A map together with its operands, and the rewrites of the two that keep its values."""

from __future__ import annotations

from collections import deque
from typing import final

from pyasyncopt.dialects.affine.arithmetic import APPLY
from pyasyncopt.dialects.affine.dialect import map_of
from pyasyncopt.dialects.affine.rewrites.flattening import MAX_SIZE, simplified
from pyasyncopt.dialects.affine.scopes import is_only_dimension, is_plainly_symbol
from pyasyncopt.ir.affine import AffineMap
from pyasyncopt.ir.affine_expr import CONSTANT, DIM, MOD, SYMBOL, AffineExpr
from pyasyncopt.ir.operation import Operation, Value


@final
class BoundMap:
    """The `results` of a map, with the values of its dimensions and symbols. Its methods change it in place."""

    def __init__(self, map: AffineMap, operands: list[Value]) -> None:
        self.results = list(map.results)
        self.dims = operands[: map.dim_count]
        self.symbols = operands[map.dim_count : map.input_count]

    @staticmethod
    def of(op: Operation) -> BoundMap:
        """For an op whose last operands are those of its `map`."""
        map = map_of(op)
        return BoundMap(map, op.operands[len(op.operands) - map.input_count :])

    @property
    def map(self) -> AffineMap:
        return AffineMap.get(len(self.dims), len(self.symbols), tuple(self.results))

    @property
    def operands(self) -> list[Value]:
        return self.dims + self.symbols

    def equals(self, map: AffineMap, operands: list[Value]) -> bool:
        return self.map is map and self.operands == operands

    def value_of(self, variable: AffineExpr) -> Value:
        return (self.dims if variable.kind == DIM else self.symbols)[variable.value]

    def adopt(self, other: BoundMap) -> list[AffineExpr]:
        """Appends the operands of `other`, and gives its results in terms of them."""
        dims = [self._bind(DIM, value) for value in other.dims]
        symbols = [self._bind(SYMBOL, value) for value in other.symbols]
        return [result.replace(dims, symbols) for result in other.results]

    def _bind(self, kind: int, value: Value) -> AffineExpr:
        values = self.dims if kind == DIM else self.symbols
        values.append(value)
        return AffineExpr.dim(len(values) - 1) if kind == DIM else AffineExpr.symbol(len(values) - 1)

    def _take_operands(self) -> tuple[list[Value], list[Value]]:
        taken = self.dims, self.symbols
        self.dims, self.symbols = [], []
        return taken

    def _replace(self, dims: list[AffineExpr], symbols: list[AffineExpr]) -> None:
        if _moves_any(DIM, dims) or _moves_any(SYMBOL, symbols):
            self.results = [result.replace(dims, symbols) for result in self.results]

    def canonicalize(self) -> None:
        """Makes a symbol of all that can be one, writes constants in, and drops repeated and unused operands."""
        dims, self.dims = self.dims, []
        self._replace([self._bind(SYMBOL if is_plainly_symbol(value) else DIM, value) for value in dims], [])
        symbols, self.symbols = self.symbols, []
        self._replace([], [self._bind(DIM if is_only_dimension(value) else SYMBOL, value) for value in symbols])
        used = _variables(self.results)
        dims, symbols = self._take_operands()
        self._replace(self._rebind(DIM, dims, used), self._rebind(SYMBOL, symbols, used))

    def _rebind(self, kind: int, values: list[Value], used: set[AffineExpr]) -> list[AffineExpr]:
        bound: dict[Value, AffineExpr] = {}
        variables = [AffineExpr.dim(at) if kind == DIM else AffineExpr.symbol(at) for at in range(len(values))]
        for variable, value in zip(variables, values, strict=True):
            if variable in used and value not in bound:
                number = value.constant_int
                bound[value] = self._bind(kind, value) if number is None else AffineExpr.constant(number)
        return [bound.get(value, variable) for variable, value in zip(variables, values, strict=True)]

    def compose(self, max_size: int = MAX_SIZE) -> None:
        """Writes in the maps of the `affine.apply` ops behind the operands, dimensions first, and simplifies."""
        dims = deque(map(AffineExpr.dim, range(len(self.dims))))
        symbols = deque(map(AffineExpr.symbol, range(len(self.symbols))))
        while dims or symbols:
            dim_count, symbol_count = len(self.dims), len(self.symbols)
            self._expand((dims or symbols).popleft(), max_size)
            dims += map(AffineExpr.dim, range(dim_count, len(self.dims)))
            symbols += map(AffineExpr.symbol, range(symbol_count, len(self.symbols)))
        self.canonicalize()
        self.results = [simplified(result) for result in self.results]

    def _expand(self, variable: AffineExpr, max_size: int) -> None:
        producer = self.value_of(variable).defined_by(APPLY)
        if producer is None or may_feed_itself(producer):
            return
        inner = BoundMap.of(producer)
        room = max_size - min([result.size for result in self.results], default=0) + 1
        if inner.results[0].size > room or variable not in _variables(self.results):
            return
        inner.canonicalize()
        replacement = self.adopt(inner)[0]
        results = [result.substitute(variable, replacement) for result in self.results]
        if all(result.size <= max_size for result in results):
            self.results = results

    def constants(self) -> list[int | None]:
        """The value of each result that has only constant operands. Raises ZeroDivisionError if one is undefined."""
        return [self._constant(result) for result in self.results]

    def _constant(self, expr: AffineExpr) -> int | None:
        if not expr.operands:
            return expr.value if expr.kind == CONSTANT else self.value_of(expr).constant_int
        lhs = self._constant(expr.lhs)
        rhs = None if lhs is None else self._constant(expr.rhs)
        if lhs is None or rhs is None:
            return None
        if expr.kind == MOD and rhs < 1:
            raise ZeroDivisionError
        return AffineExpr.binary(expr.kind, AffineExpr.constant(lhs), AffineExpr.constant(rhs)).evaluate([], [])


def _moves_any(kind: int, replacements: list[AffineExpr]) -> bool:
    return any(each.kind != kind or each.value != position for position, each in enumerate(replacements))


def may_feed_itself(op: Operation) -> bool:
    """In a graph region, every cycle has an op that uses a value ahead of its definition."""
    definers = [value.op for value in op.operands if value.op is not None]
    return any(definer.parent is op.parent and not definer.is_before(op) for definer in definers)


def _variables(expressions: list[AffineExpr]) -> set[AffineExpr]:
    seen: set[AffineExpr] = set()  # composed maps repeat their parts many times
    pending = expressions.copy()
    while pending:
        expr = pending.pop()
        if expr not in seen:
            seen.add(expr)
            pending += expr.operands
    return {expr for expr in seen if expr.kind >= DIM}
