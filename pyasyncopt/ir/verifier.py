"""Verifies an op and all inside it: the structure of blocks, each op's invariants, isolation and dominance."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, final

from pyasyncopt.ir.diagnostics import Diagnostic, DiagnosticError, error_at
from pyasyncopt.ir.dominance import Dominance
from pyasyncopt.ir.interned import MAX_DEPTH
from pyasyncopt.ir.invariants import verify_dialect_attributes, verify_implicit_terminators, verify_invariants
from pyasyncopt.ir.locations import UNKNOWN
from pyasyncopt.ir.operation import Block, Operation, Region, Value
from pyasyncopt.ir.pulse import PULSE
from pyasyncopt.ir.symbols import verify_symbol_table
from pyasyncopt.ir.traits import FOREIGN, GRAPH_REGIONS, ISOLATED, NO_TERMINATOR, SYMBOL_TABLE, TERMINATOR

_NEARBY_BLOCKS: Final = 16

after_verifying: Final[list[Callable[[], None]]] = []  # lets checks drop what they remembered while the IR stood still


def forget_findings() -> None:
    """For whoever has run checks, before the IR changes again."""
    for forget in after_verifying:
        forget()


def verify(op: Operation) -> None:
    """Raises a `DiagnosticError` with the first fault of each isolated op, such as a function, that has one."""
    Verification(op).finish()


@final
class Verification:
    """Of `root`. The functions in it may go first, each while it is still in the processor's cache."""

    def __init__(self, root: Operation) -> None:
        self._root = root
        self._valid: dict[Operation, list[Operation]] = {}  # with the users of symbols in each

    def advance(self, op: Operation) -> None:
        """For an op inside `root` that will not change any more. A fault is left for `finish` to report."""
        if op is self._root or not op.has(ISOLATED):
            return
        symbol_users: list[Operation] = []
        try:
            self._verify(op, symbol_users)
        except DiagnosticError:
            return
        self._valid[op] = symbol_users

    def finish(self) -> None:
        self._verify(self._root, [])

    def _verify(self, op: Operation, symbol_users: list[Operation]) -> None:
        try:
            _Verifier(op, symbol_users, 0, self._valid).verify()
        finally:
            forget_findings()


@final
class _Verifier:
    """For one root; each isolated op inside it is the root of another."""

    def __init__(
        self, root: Operation, symbol_users: list[Operation], depth: int, valid: dict[Operation, list[Operation]]
    ) -> None:
        self.root = root
        self.valid = valid
        self.depth = depth
        self.symbol_users = symbol_users  # those that the table around them has yet to check
        # The ops with an operand that is not plainly defined earlier in their block or one around it. Only these can
        # break isolation or dominance, which spares two more walks.
        self.doubtful: list[Operation] = []

    def verify(self) -> None:
        self.verify_op(self.root)
        if self.doubtful:
            self.verify_dominance()

    def verify_op(self, op: Operation) -> None:
        PULSE.beat()
        definition = op.definition
        if definition.traits & FOREIGN:
            _verify_foreign_op(op)
        else:
            verify_invariants(op)
        if op is not self.root:
            for operand in op.operands:
                if not self.is_plainly_available(operand, op):
                    self.doubtful.append(op)
                    break
        if op.regions:
            self.depth += 1
            if self.depth > MAX_DEPTH:
                raise op.plain_error(f"regions are nested deeper than the limit of {MAX_DEPTH} levels")
            self.verify_regions(op)
            self.depth -= 1
        if definition.verify_symbol_uses is not None:
            self.symbol_users.append(op)
        for check in definition.region_checks:
            check(op)

    def is_plainly_available(self, value: Value, user: Operation) -> bool:
        definer = value.op
        home = value.block if definer is None else definer.parent
        while user.parent is not home:
            if home is not None and user.block.parent is home.parent:
                return _plainly_dominates(home, user.block)
            outer = user.parent_op
            if outer is None or outer is self.root:
                return False
            user = outer
        return definer is None or definer.is_before(user)

    def verify_regions(self, op: Operation) -> None:
        for index, region in enumerate(op.regions):
            if op.has(GRAPH_REGIONS) and region.first is not region.last:
                raise op.error(f"expects graph region #{index} to have 0 or 1 blocks")
            if region.first is not None and region.first.incoming:
                raise error_at(op.location, "entry block of region may not have predecessors")
        isolated: list[Operation] = []
        outer_users = len(self.symbol_users)
        for region in op.regions:
            block = region.first
            while block is not None:
                self.verify_block(block, op, isolated)
                block = block.next
        if isolated:
            self.verify_each(isolated)
        if op.definition.implicit_terminator:
            verify_implicit_terminators(op)
        if op.has(ISOLATED):
            self.verify_isolation()
        if op.has(SYMBOL_TABLE):
            verify_symbol_table(op, self.symbol_users[outer_users:])
            del self.symbol_users[outer_users:]

    def verify_each(self, isolated: list[Operation]) -> None:
        faults: list[Diagnostic] = []
        for op in isolated:
            symbol_users = self.valid.get(op)
            if symbol_users is not None:
                self.symbol_users += symbol_users
                continue
            try:
                _Verifier(op, self.symbol_users, self.depth, self.valid).verify()
            except DiagnosticError as error:
                faults += error.diagnostics
        if faults:
            raise DiagnosticError(faults)

    def verify_block(self, block: Block, owner: Operation, isolated: list[Operation]) -> None:
        needs_terminator = not (owner.has(NO_TERMINATOR | FOREIGN) and block.region.has_one_block)
        last = block.last
        if last is None:
            if needs_terminator:
                raise error_at(owner.location, "empty block: expect at least a terminator")
            return
        op = block.first
        while op is not None:
            if op.successors and op is not last:
                raise op.plain_error("operation with block successors must terminate its parent block")
            op = op.next
        op = block.first
        while op is not None:
            if op.regions and op.has(ISOLATED):
                isolated.append(op)
                if op.operands:
                    self.doubtful.append(op)
            else:
                self.verify_op(op)
            op = op.next
        for successor in last.successors:
            if successor.parent is not block.parent:
                raise last.error("branching to block of a different region")
        if needs_terminator and not last.has(TERMINATOR | FOREIGN):
            text = last.as_generic_text()
            raise last.plain_error("block with no terminator, has " + ("\n" + text if "\n" in text else text))

    def verify_isolation(self) -> None:
        for op in self.doubtful:
            for operand in op.operands:
                home = operand.defining_block
                if home is None:
                    raise op.plain_error("operation's operand is unlinked")
                if not any(region.contains(home) for region in self.root.regions):
                    raise op.error("using value defined outside the region").note(
                        self.root.location, "required by region isolation constraints"
                    )

    def verify_dominance(self) -> None:
        dominance = Dominance()
        for op in self.doubtful:
            if dominance.is_reachable(op.block):
                for index, operand in enumerate(op.operands):
                    if not dominance.is_available(operand, op):
                        raise _dominance_error(op, index)


def _verify_foreign_op(op: Operation) -> None:
    verify_dialect_attributes(op)
    if op.definition.dialect is not None:
        raise op.plain_error(
            f"unregistered operation '{op.name}' found in dialect ('{op.definition.dialect.name}') "
            "that does not allow unknown operations"
        )


def _plainly_dominates(first: Block, second: Block) -> bool:
    """Whether a short search back from `second` ends at `first` on every path. It spares most regions their tree."""
    if first.is_entry or (len(second.incoming) == 1 and second.incoming[0].parent is first):
        return True
    met, searched = [second], 0
    while searched < len(met):
        block = met[searched]
        if block.is_entry or len(met) + len(block.incoming) > _NEARBY_BLOCKS:
            return False
        for branch in block.incoming:
            if branch.parent is not first and not _is_among(branch.block, met):
                met.append(branch.block)
        searched += 1
    return True


def _is_among(block: Block, blocks: list[Block]) -> bool:
    for other in blocks:  # noqa: SIM110 - `in` would call `==` on each
        if other is block:
            return True
    return False


def _relation(user: Region, home: Region | None, where: Block | None) -> str:
    if home is user:
        return "in the same region"
    if home is not None and home.contains(user.first):
        return "in a parent region"
    return "in a child region" if user.contains(where) else "neither in a parent nor in a child region"


def _dominance_error(op: Operation, index: int) -> DiagnosticError:
    error = op.plain_error(f"operand #{index} does not dominate this use")
    value = op.operands[index]
    home = value.defining_block
    if home is None or home.parent is None:
        return error.note(value.location, "operand defined here (not in any region)")
    relation = "in the same block" if home is op.parent else _relation(op.block.region, home.parent, home)
    if value.op is not None:
        verb = "is " if relation.startswith("neither") else ""
        return error.note(value.location, f"operand defined here (op {verb}{relation})")
    owner = home.parent_op
    return error.note(
        UNKNOWN if owner is None else owner.location,
        f"operand defined as a block argument (block #{home.parent.blocks.index(home)} {relation})",
    )
