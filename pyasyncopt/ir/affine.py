"""Affine maps and integer sets. Both are interned: compare them with `is`."""

from __future__ import annotations

from typing import Final, final

from pyasyncopt.ir.affine_expr import CONSTANT, DIM, AffineExpr
from pyasyncopt.ir.interning import interning_table


@final
class AffineMap:
    """`(d0, d1)[s0] -> (d0 + s0, d1)`"""

    def __init__(self, dim_count: int, symbol_count: int, results: tuple[AffineExpr, ...]) -> None:
        self.dim_count: Final = dim_count
        self.symbol_count: Final = symbol_count
        self.input_count: Final = dim_count + symbol_count
        self.results: Final = results
        # As in MLIR, unused symbols do not count against it.
        self.is_identity: Final = dim_count == len(results) and all(
            result.kind == DIM and result.value == position for position, result in enumerate(results)
        )

    @staticmethod
    def get(dim_count: int, symbol_count: int, results: tuple[AffineExpr, ...]) -> AffineMap:
        key = (dim_count, symbol_count, results)
        found = _MAPS.get(key)
        if found is None:
            found = _MAPS.setdefault(key, AffineMap(dim_count, symbol_count, results))
        return found

    @staticmethod
    def identity(rank: int) -> AffineMap:
        return AffineMap.get(rank, 0, tuple([AffineExpr.dim(position) for position in range(rank)]))

    @staticmethod
    def constant(value: int) -> AffineMap:
        return AffineMap.get(0, 0, (AffineExpr.constant(value),))

    @property
    def single_constant(self) -> int | None:
        """The value of a map whose one result is a constant."""
        if len(self.results) != 1:
            return None
        result = self.results[0]
        return result.value if result.kind == CONSTANT else None

    @property
    def is_permutation(self) -> bool:
        positions = {result.value for result in self.results if result.kind == DIM}
        return self.dim_count == len(self.results) == len(positions)

    def evaluate(self, inputs: list[int]) -> list[int]:
        """The results for the dimensions and then the symbols in `inputs`. May raise ZeroDivisionError."""
        symbols = inputs[self.dim_count :]
        return [result.evaluate(inputs, symbols) for result in self.results]

    def replace(
        self, dims: list[AffineExpr], symbols: list[AffineExpr], dim_count: int, symbol_count: int
    ) -> AffineMap:
        """Substitute for dimensions and symbols, giving a map with the given numbers of them."""
        return AffineMap.get(dim_count, symbol_count, tuple([each.replace(dims, symbols) for each in self.results]))

    def compose(self, inner: AffineMap) -> AffineMap:
        """This map applied to the results of `inner`, whose symbols come after this map's."""
        shifted = [AffineExpr.symbol(self.symbol_count + position) for position in range(inner.symbol_count)]
        dims = [result.replace([], shifted) for result in inner.results]
        return self.replace(dims, [], inner.dim_count, self.symbol_count + inner.symbol_count)

    def __str__(self) -> str:
        return f"{_inputs_text(self.dim_count, self.symbol_count)} -> ({', '.join(map(str, self.results))})"

    def __repr__(self) -> str:
        return str(self)


@final
class IntegerSet:
    """`(d0)[s0] : (d0 >= 0, d0 - s0 == 0)`. `equalities` says which constraints are `== 0`."""

    def __init__(
        self, dim_count: int, symbol_count: int, constraints: tuple[AffineExpr, ...], equalities: tuple[bool, ...]
    ) -> None:
        self.dim_count: Final = dim_count
        self.symbol_count: Final = symbol_count
        self.input_count: Final = dim_count + symbol_count
        self.constraints: Final = constraints
        self.equalities: Final = equalities

    @staticmethod
    def get(
        dim_count: int, symbol_count: int, constraints: tuple[AffineExpr, ...], equalities: tuple[bool, ...]
    ) -> IntegerSet:
        key = (dim_count, symbol_count, constraints, equalities)
        found = _SETS.get(key)
        if found is None:
            found = _SETS.setdefault(key, IntegerSet(dim_count, symbol_count, constraints, equalities))
        return found

    def contains(self, inputs: list[int]) -> bool:
        """Whether the dimensions and then the symbols in `inputs` meet every constraint."""
        symbols = inputs[self.dim_count :]
        for constraint, is_equality in zip(self.constraints, self.equalities, strict=True):
            value = constraint.evaluate(inputs, symbols)
            if value < 0 or (is_equality and value != 0):
                return False
        return True

    def __str__(self) -> str:
        constraints = [
            constraint.text() + (" == 0" if is_equality else " >= 0")
            for constraint, is_equality in zip(self.constraints, self.equalities, strict=True)
        ]
        return f"{_inputs_text(self.dim_count, self.symbol_count)} : ({', '.join(constraints)})"

    def __repr__(self) -> str:
        return str(self)


_MAPS: Final[dict[tuple[int, int, tuple[AffineExpr, ...]], AffineMap]] = interning_table()
_SETS: Final[dict[tuple[int, int, tuple[AffineExpr, ...], tuple[bool, ...]], IntegerSet]] = interning_table()


def _inputs_text(dim_count: int, symbol_count: int) -> str:
    dims = ", ".join([f"d{position}" for position in range(dim_count)])
    symbols = ", ".join([f"s{position}" for position in range(symbol_count)])
    return f"({dims})[{symbols}]" if symbols else f"({dims})"
