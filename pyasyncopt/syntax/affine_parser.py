"""Reads affine expressions, maps and integer sets."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, final

from pyasyncopt.ir.affine import AffineMap, IntegerSet
from pyasyncopt.ir.affine_expr import CEIL_DIV, FLOOR_DIV, MOD, MUL, AffineExpr
from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.syntax.lexer import HASH_NAME, INTEGER, KEYWORD, VALUE_NAME
from pyasyncopt.syntax.token_parser import MAX_NESTING, TokenParser

_PRODUCT_OPERATORS: Final = {"*": MUL, "mod": MOD, "floordiv": FLOOR_DIV, "ceildiv": CEIL_DIV}


@final
class _Variables:
    """The dimensions and symbols in scope. With `read_value` they are SSA values, declared by their first use."""

    def __init__(self, read_value: Callable[[bool], object] | None) -> None:
        self.read_value = read_value
        self.by_name: dict[str, AffineExpr] = {}
        self.dim_count = 0
        self.symbol_count = 0

    def declare(self, name: str, is_symbol: bool) -> AffineExpr:
        if is_symbol:
            variable = AffineExpr.symbol(self.symbol_count)
            self.symbol_count += 1
        else:
            variable = AffineExpr.dim(self.dim_count)
            self.dim_count += 1
        self.by_name[name] = variable
        return variable


class AffineParser(TokenParser):
    def affine_map(self) -> AffineMap:
        start = self.start
        found = self._map_or_set()
        if not isinstance(found, AffineMap):
            raise self.error_at(start, "expected AffineMap, but got IntegerSet")
        return found

    def affine_map_with_suffixes(self, read_suffix: Callable[[], object]) -> AffineMap:
        """`(i, j) -> (j : a, i : b)`, with no symbols. `read_suffix` consumes what follows each result."""
        variables = _Variables(None)
        self._declare_variables(variables, "(", ")", "")
        self.expect("->")
        results: list[AffineExpr] = []
        more = self.open_list("(")
        while more:
            results.append(self._affine_sum(variables))
            read_suffix()
            more = self.continue_list(")")
        return AffineMap.get(variables.dim_count, 0, tuple(results))

    def integer_set(self) -> IntegerSet:
        start = self.start
        found = self._map_or_set()
        if not isinstance(found, IntegerSet):
            raise self.error_at(start, "expected IntegerSet, but got AffineMap")
        return found

    def affine_map_of_ssa_ids(self, read_value: Callable[[bool], object], opener: str = "[") -> AffineMap:
        """`[%i + symbol(%n), 0]`. `read_value(is_symbol)` consumes each value where it first appears."""
        return self._map_results(_Variables(read_value), opener, " in affine map")

    def affine_expr_of_ssa_ids(self, read_value: Callable[[bool], object]) -> AffineExpr:
        """`%i + symbol(%n)`. `read_value(is_symbol)` consumes each value where it first appears."""
        return self._affine_sum(_Variables(read_value))

    # affine-map  ::= `(` dims `)` (`[` symbols `]`)? `->` `(` sums `)`
    # integer-set ::= `(` dims `)` (`[` symbols `]`)? `:` `(` constraints `)`
    def _map_or_set(self) -> AffineMap | IntegerSet:
        variables = _Variables(None)
        self._declare_variables(variables, "(", ")", " in dimensional identifier list")
        if self.token == "[":
            self._declare_variables(variables, "[", "]", " in symbol list")
        if self.accept("->"):
            return self._map_results(variables, "(", " in affine map range")
        self.expect(":", "expected '->' or ':'")
        return self._set_constraints(variables)

    def _declare_variables(self, variables: _Variables, opener: str, closer: str, context: str) -> None:
        more = self.open_list(opener, context)
        while more:
            if self.kind != KEYWORD:
                raise self.wrong_token("expected bare identifier")
            if self.token in variables.by_name:
                raise self.error(f"redefinition of identifier '{self.token}'")
            variables.declare(self.take(), opener == "[")
            more = self.continue_list(closer, context)

    def _map_results(self, variables: _Variables, opener: str, context: str) -> AffineMap:
        results: list[AffineExpr] = []
        more = self.open_list(opener, context)
        while more:
            results.append(self._affine_sum(variables))
            more = self.continue_list("]" if opener == "[" else ")", context)
        return AffineMap.get(variables.dim_count, variables.symbol_count, tuple(results))

    # constraint ::= sum (`>=` | `<=` | `==`) sum
    def _set_constraints(self, variables: _Variables) -> IntegerSet:
        constraints: list[AffineExpr] = []
        equalities: list[bool] = []
        more = self.open_list("(", " in integer set constraint list")
        while more:
            lhs = self._affine_sum(variables)
            relation = self.token
            if not ((self.accept(">") or self.accept("<") or self.accept("=")) and self.accept("=")):
                raise self.error("expected '== affine-expr' or '>= affine-expr' at end of affine constraint")
            rhs = self._affine_sum(variables)
            constraints.append(rhs - lhs if relation == "<" else lhs - rhs)
            equalities.append(relation == "=")
            more = self.continue_list(")", " in integer set constraint list")
        if not constraints:
            constraints, equalities = [AffineExpr.constant(0)], [True]
        return IntegerSet.get(variables.dim_count, variables.symbol_count, tuple(constraints), tuple(equalities))

    # sum ::= product ((`+` | `-`) product)*
    def _affine_sum(self, variables: _Variables) -> AffineExpr:
        total = self._affine_product(variables, False)
        while self.token == "+" or self.token == "-":
            is_addition = self.take() == "+"
            term = self._affine_product(variables, True)
            total = self._within_limit(total + term if is_addition else total - term)
        return total

    # product ::= operand ((`*` | `mod` | `floordiv` | `ceildiv`) operand)*
    def _affine_product(self, variables: _Variables, after_operator: bool) -> AffineExpr:
        lhs = self._affine_operand(variables, after_operator)
        while self.token in _PRODUCT_OPERATORS:
            start = self.start
            operator = self.take()
            rhs = self._affine_operand(variables, True)
            if not rhs.is_symbolic and not (operator == "*" and lhs.is_symbolic):
                culprit = "at least one of the multiply operands" if operator == "*" else f"right operand of {operator}"
                if self.token in _PRODUCT_OPERATORS:
                    start = self.start  # mlir-opt blames the operator that follows
                raise self.error_at(start, f"non-affine expression: {culprit} has to be either a constant or symbolic")
            lhs = self._within_limit(AffineExpr.binary(_PRODUCT_OPERATORS[operator], lhs, rhs))
        return lhs

    def _within_limit(self, expr: AffineExpr) -> AffineExpr:
        if expr.depth > MAX_NESTING:
            raise self.error(f"affine expression is deeper than the limit of {MAX_NESTING} operations")
        return expr

    # operand ::= bare-id | ssa-id | `symbol` `(` ssa-id `)` | integer | `(` sum `)` | `-` operand
    def _affine_operand(self, variables: _Variables, after_operator: bool) -> AffineExpr:
        if self.kind == VALUE_NAME:
            return self._affine_value(variables, False)
        if self.accept("symbol"):
            self.expect("(", "expected '(' at start of SSA symbol")
            symbol = self._affine_value(variables, True)
            self.expect(")", "expected ')' at end of SSA symbol")
            return symbol
        if self.kind == KEYWORD:
            if self.token not in variables.by_name:
                raise self.wrong_token("use of undeclared identifier")
            return variables.by_name[self.take()]
        if self.kind == INTEGER:
            value = self.integer_value()
            if value.bit_length() > 63:
                raise self.error("constant too large for index")
            self.advance()
            return AffineExpr.constant(value)
        if self.token == "(":
            return self._affine_group(variables)
        if self.token == "-":
            return self._affine_negation(variables, after_operator)
        if after_operator:
            raise self.error("missing right operand of binary operator")
        is_operator = self.token == "+" or self.token == "*"
        raise self.error("missing left operand of binary operator" if is_operator else "expected affine expression")

    def _affine_group(self, variables: _Variables) -> AffineExpr:
        self.enter()
        self.advance()
        if self.token == ")":
            raise self.error("no expression inside parentheses")
        inner = self._affine_sum(variables)
        self.expect(")")
        self.leave()
        return inner

    def _affine_negation(self, variables: _Variables, after_operator: bool) -> AffineExpr:
        self.enter()
        self.advance()
        try:
            operand = self._affine_operand(variables, after_operator)
        except DiagnosticError as failure:
            raise self.also(failure, self.error("missing operand of negation")) from None
        self.leave()
        return -operand

    def also(self, failure: DiagnosticError, consequence: DiagnosticError) -> DiagnosticError:
        """Adds the second error that MLIR reports for some mistakes, unless the first was the nesting limit."""
        if self.depth <= MAX_NESTING:
            failure.diagnostics.extend(consequence.diagnostics)
        return failure

    def _affine_value(self, variables: _Variables, is_symbol: bool) -> AffineExpr:
        read_value = variables.read_value
        if read_value is None:
            raise self.wrong_token("unexpected ssa identifier")
        if self.kind != VALUE_NAME:
            raise self.wrong_token("expected ssa identifier")
        start = self.start
        name = self.take()
        if self.kind == HASH_NAME:
            name += self.take()
        known = variables.by_name.get(name)
        if known is not None:
            return known
        self.seek(start)
        read_value(is_symbol)
        return variables.declare(name, is_symbol)
