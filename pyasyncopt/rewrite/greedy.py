"""The greedy driver: erases, folds and rewrites ops until nothing changes.

Where two rewrites compete, or constants are hoisted, the output shows the order of work. So it is MLIR's, step by step.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, final

from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.operation import Operation, Region, Value
from pyasyncopt.ir.pulse import PULSE
from pyasyncopt.ir.traits import CONSTANT, ISOLATED, SYMBOL, SYMBOL_TABLE
from pyasyncopt.rewrite.block_merging import drop_redundant_arguments, merge_identical_blocks
from pyasyncopt.rewrite.constants import ConstantPool
from pyasyncopt.rewrite.dead_code import (
    DeadOpTest,
    branching_regions,
    erase_dead_code,
    erase_unreachable_blocks,
    is_plainly_live,
)
from pyasyncopt.rewrite.folding import fold
from pyasyncopt.rewrite.rewriter import Rewriter
from pyasyncopt.rewrite.worklist import Worklist

Pattern = Callable[[Operation, Rewriter], object]

NO_LIMIT: Final = -1

# Patterns can undo each other for ever. An iteration that has made this many changes gives up, leaving IR that is
# right but not canonical.
_SPARE_CHANGES: Final = 10_000
_CHANGES_PER_OP: Final = 50


@final
class GreedyConfig:
    """`max_rewrites` counts the patterns applied in one iteration. `region_simplify` is one of "disabled", "normal" and
    "aggressive". `patterns` takes the place of the ops' own, and `allows` picks the ones to use, if not all.
    """

    def __init__(
        self,
        top_down: bool = True,
        max_iterations: int = 10,
        max_rewrites: int = NO_LIMIT,
        region_simplify: str = "normal",
        patterns: dict[OpDef, list[Pattern]] | None = None,
        allows: Callable[[Pattern], bool] | None = None,
    ) -> None:
        self.top_down = top_down
        self.max_iterations = max_iterations
        self.max_rewrites = max_rewrites
        self.region_simplify = region_simplify
        self.patterns = patterns
        self.allows = allows


def rewrite_greedily(op: Operation, config: GreedyConfig) -> bool:
    """Canonicalizes all that is inside `op`. Says whether it reached a fixed point."""
    if config.patterns is not None or config.max_rewrites != NO_LIMIT:
        return all([_Driver(region, config).run() for region in op.regions])  # noqa: C419 - each must run
    # Function by function, so that each is worked on while it is in the processor's cache, and only until it settles.
    converged = True
    most_iterations = 0
    branching: list[_Driver] = []
    for region in _independent_regions(op):
        driver = _Driver(region, config)
        converged &= driver.run()
        most_iterations = max(most_iterations, driver.iterations)
        if driver.met_branches:
            branching.append(driver)
    # Erasing a block argument does not count as a change, so mlir-opt follows it up only while other functions change.
    while branching:
        behind = [driver for driver in branching if driver.iterations < most_iterations and not driver.gave_up]
        if not behind:
            break
        for driver in behind:
            converged &= driver.run()
            most_iterations = max(most_iterations, driver.iterations)
    return converged


def _independent_regions(root: Operation) -> list[Region]:
    """The regions of `root`; or, of one that only holds declarations and isolated ops, theirs."""
    regions: list[Region] = []
    for region in root.regions:
        if region.has_one_block and all(_is_inert(op) for op in region.entry.ops):
            for op in region.entry.ops:
                regions += _independent_regions(op) if op.has(SYMBOL_TABLE) else op.regions
        else:
            regions.append(region)
    return regions


def _is_inert(op: Operation) -> bool:
    definition = op.definition
    if definition.dialect is not None:
        definition.dialect.load_rewrites()
    is_closed = not op.results and not op.operands and (not op.regions or op.has(ISOLATED))
    return op.has(SYMBOL) and is_closed and definition.fold is None and not definition.patterns


@final
class _Driver:
    def __init__(self, region: Region, config: GreedyConfig) -> None:
        self.iterations = 0
        self.met_branches = False
        self._region = region
        self._config = config
        self._worklist = Worklist(region)
        self._rewriter = Rewriter(worklist=self._worklist)
        self._dead_ops = DeadOpTest()
        self._rewrites = 0
        self._changes_left = _SPARE_CHANGES

    @property
    def gave_up(self) -> bool:
        return self._changes_left == 0

    def run(self) -> bool:
        changed = False
        while self.iterations < self._config.max_iterations or self._config.max_iterations == NO_LIMIT:
            self.iterations += 1
            self._seed(self._region, ConstantPool(self._rewriter))
            self._changes_left = _SPARE_CHANGES + _CHANGES_PER_OP * self._worklist.size()
            if self._config.top_down:
                self._worklist.reverse()
            # In unreachable code an op may use its own result, which would send patterns round in circles.
            changed = self.met_branches and erase_unreachable_blocks(self._region, self._rewriter)
            changed |= self._drain()
            changed |= self._simplify_regions()
            self._worklist.clear()
            if not changed or self.gave_up:
                break
        return not changed

    def _seed(self, region: Region, constants: ConstantPool) -> None:
        block = region.first
        if block is not region.last:
            self.met_branches = True
        while block is not None:
            op = block.first
            while op is not None:
                following = op.next
                self._seed_op(op, constants)
                op = following
            block = block.next

    def _seed_op(self, op: Operation, constants: ConstantPool) -> None:
        definition = op.definition
        if definition.dialect is not None:
            definition.dialect.load_rewrites()  # now, because it may add patterns to the ops of other dialects
        if definition.traits & CONSTANT and not constants.adopt(op):
            return
        top_down = self._config.top_down
        if top_down:
            self._worklist.push(op)
        for region in op.regions:
            self._seed(region, constants)
        if not top_down:
            self._worklist.add(op)

    def _drain(self) -> bool:
        changes_left = self._changes_left
        limit = self._config.max_rewrites
        self._rewrites = 0
        while self._changes_left > 0 and (limit == NO_LIMIT or self._rewrites < limit):
            PULSE.beat()
            op = self._worklist.pop()
            if op is None:
                break
            if self._dead_ops.is_dead(op):
                self._rewriter.erase(op)
                self._changes_left -= 1
            elif self._fold(op) or self._apply_pattern(op):
                self._changes_left -= 1
        return self._changes_left < changes_left

    def _fold(self, op: Operation) -> bool:
        folded = fold(op)
        if folded is None:
            return False
        rewriter = self._rewriter
        if not folded:
            rewriter.modified(op)
            if not self._config.top_down:
                self._worklist.count_step(op)
            return True
        if not self._config.top_down:
            first = folded[0]
            if isinstance(first, Value) and self._worklist.postpone(op, first):
                return False
        rewriter.stand_at(op)
        values = rewriter.insert_folded(op, folded)
        if values is not None:
            rewriter.replace(op, values)
        return values is not None

    def _apply_pattern(self, op: Operation) -> bool:
        allows = self._config.allows
        chosen = self._config.patterns
        for pattern in op.definition.patterns if chosen is None else chosen.get(op.definition, []):
            self._rewriter.stand_at(op)
            if (allows is None or allows(pattern)) and pattern(op, self._rewriter):
                self._rewrites += 1
                return True
        return False

    def _simplify_regions(self) -> bool:
        level = self._config.region_simplify
        if level == "disabled" or is_plainly_live(self._region):
            return False
        self.met_branches = True
        rewriter = Rewriter()  # nobody listens: the next iteration starts from all the ops
        changed = erase_unreachable_blocks(self._region, rewriter)
        changed |= erase_dead_code(self._region)
        if level == "aggressive":
            for region in branching_regions(self._region):
                while merge_identical_blocks(region):
                    changed = True
                changed |= drop_redundant_arguments(region)
        return changed
