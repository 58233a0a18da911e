"""`-canonicalize`: applies every dialect's folds and patterns until nothing changes."""

from __future__ import annotations

from collections.abc import Callable

from pyasyncopt.ir.operation import Operation
from pyasyncopt.passes.context import PassContext
from pyasyncopt.rewrite.greedy import GreedyConfig, Pattern, rewrite_greedily


def run(op: Operation, context: PassContext) -> None:
    config = GreedyConfig(
        top_down=context.flag("top-down"),
        max_iterations=context.integer("max-iterations"),
        max_rewrites=context.integer("max-num-rewrites"),
        region_simplify=context.text("region-simplify"),
        allows=_pattern_filter(context.text("enable-patterns"), context.text("disable-patterns")),
    )
    if not rewrite_greedily(op, config) and context.flag("test-convergence"):
        raise op.plain_error(f"canonicalization did not converge within max-iterations={config.max_iterations}")


def _pattern_filter(enabled: str, disabled: str) -> Callable[[Pattern], bool] | None:
    """A pattern goes by the name of its function. Folds always apply."""

    def allows(pattern: Pattern) -> bool:
        name = getattr(pattern, "__name__", "?")
        return name not in disabled.split(",") and (not enabled or name in enabled.split(","))

    return allows if enabled or disabled else None
