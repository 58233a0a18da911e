"""`-inline`: replaces calls with the bodies of their callees, and erases the private functions that this leaves unused.

It works up the call graph one cycle at a time, simplifying and inlining in turns, so that a body is small before it is
copied. Recursion is never unrolled.
"""

from __future__ import annotations

from typing import Final, final

from pyasyncopt.ir.diagnostics import WARNING, Diagnostic, error_at
from pyasyncopt.ir.locations import UNKNOWN
from pyasyncopt.ir.operation import Operation, Region
from pyasyncopt.ir.traits import CALL, FUNCTION, ISOLATED, SYMBOL_TABLE
from pyasyncopt.passes.context import PassContext
from pyasyncopt.passes.inline.call_graph import CallGraph
from pyasyncopt.passes.inline.legality import BodySummary, is_legal, needs_stack_scope
from pyasyncopt.passes.inline.splicing import CallStacks, detached_body, splice
from pyasyncopt.passes.inline.uses import UseCounts

MAX_COPIED_OPS: Final = 500_000  # forty functions that each call the next twice would otherwise fill the memory
_NO_THRESHOLD: Final = 2**32 - 1
_MOST_MOVES: Final = 8


def run(op: Operation, context: PassContext) -> None:
    if not op.has(SYMBOL_TABLE):
        raise op.error(" was scheduled to run under the inliner, but does not define a symbol table")
    _Inliner(op, context).run()


def _pipelines_by_op(text: str) -> dict[str, str]:
    """Splits `func.func(cse,canonicalize),gpu.func(cse)`."""
    pipelines: dict[str, str] = {}
    start = depth = 0
    for position, character in enumerate(text):
        depth += (character == "(") - (character == ")")
        if character == ")" and depth == 0:
            anchor, _, passes = text[start:position].partition("(")
            pipelines[anchor.strip(", ")] = passes
            start = position + 1
    if text[start:].strip():
        raise error_at(UNKNOWN, f"expected 'op.name(passes)' in op-pipelines, but got '{text[start:]}'")
    return pipelines


@final
class _Call:
    """`origin` is the call whose inlining brought this one into `caller`."""

    def __init__(self, op: Operation, caller: Operation, callee: Operation, origin: _Call | None) -> None:
        self.op = op
        self.caller = caller
        self.callee = callee
        self.origin = origin

    def repeats_an_origin(self) -> bool:
        origin = self.origin
        while origin is not None and origin.callee is not self.callee:
            origin = origin.origin
        return origin is not None


@final
class _Inliner:
    def __init__(self, root: Operation, context: PassContext) -> None:
        self._context = context
        self._graph = CallGraph(root)
        self._uses = UseCounts(root, self._graph)
        self._stacks = CallStacks()
        self._summaries: dict[Operation, BodySummary] = {}
        self._dead: dict[Operation, None] = {}
        self._copied_ops = 0
        self._moves: dict[Operation, int] = {}  # how often the oldest code in each function has been inlined
        self._waiting: dict[Operation, None] | None = {}  # the functions with a call that was left to their callers
        self._pipelines = _pipelines_by_op(context.text("op-pipelines"))

    def run(self) -> None:
        for component in self._graph.components():
            self._settle(component)
        waiting, self._waiting = list(self._waiting or ()), None
        for function in reversed(waiting):
            self._settle([function])
        for function in self._dead:
            function.erase()

    def _settle(self, component: list[Operation]) -> None:
        for _ in range(max(1, self._context.integer("max-iterations"))):
            functions = [function for function in component if function not in self._dead]
            for function in functions:
                self._simplify(function)
            if not self._inline_calls_in(functions):
                break

    def _leaves_to_callers(self, call: _Call) -> bool:
        """Up a long chain of calls, a body would move again at each link. It waits, and moves once, to the top."""
        if self._waiting is None or self._moves.get(call.callee, 0) < _MOST_MOVES:
            return False
        if not self._uses.has_last_use(call.callee) or not self._uses.has_last_use(call.caller):
            return False
        self._waiting[call.caller] = None
        return True

    def _simplify(self, function: Operation) -> None:
        """A function that holds others is left alone: simplifying could erase them from under the call graph."""
        if function in self._graph.children or not function.has(ISOLATED):
            return
        passes = self._pipelines.get(function.name, self._context.text("default-pipeline"))
        if passes:
            self._context.run_pipeline(passes, function)
            self._summaries.pop(function, None)
            self._uses.recount(function)

    def _inline_calls_in(self, functions: list[Operation]) -> bool:
        calls: list[_Call] = []
        for function in functions:
            if self._uses.is_dead(function):
                self._dead[function] = None
            else:
                calls += self._calls_in(function.regions[0], function, None)
        inlined = False
        for call in calls:  # which grows on the way
            if call.caller not in self._dead and not self._leaves_to_callers(call) and self._should_inline(call):
                calls += self._inline(call)
                inlined = True
        return inlined

    def _calls_in(self, region: Region, caller: Operation, origin: _Call | None) -> list[_Call]:
        """In mlir-opt's order, which decides the call that gets the original body: the last block comes first."""
        calls: list[_Call] = []
        pending = region.blocks
        while pending:
            for op in pending.pop().ops:
                callee = self._graph.callee(op, caller) if op.has(CALL) else None
                if callee is not None:
                    calls.append(_Call(op, caller, callee, origin))
                elif not op.has(FUNCTION):
                    pending += [block for inner in op.regions for block in inner.blocks]
        return calls

    def _should_inline(self, call: _Call) -> bool:
        callee = call.callee
        targets = self._graph.edges[callee]
        if callee in targets or call.caller in targets or callee.contains(call.op) or call.repeats_an_origin():
            return False
        if callee.regions[0].is_empty or not is_legal(call.op, callee, self._summary(callee)):
            return False
        return self._is_profitable(call) and (self._uses.has_last_use(callee) or self._reserve_copy(call))

    def _summary(self, function: Operation) -> BodySummary:
        if function not in self._summaries:
            self._summaries[function] = BodySummary(function)
        return self._summaries[function]

    def _is_profitable(self, call: _Call) -> bool:
        threshold = self._context.integer("inlining-threshold")
        if threshold in (0, _NO_THRESHOLD):
            return threshold != 0
        return self._summary(call.callee).size * 100 // self._summary(call.caller).size <= threshold

    def _reserve_copy(self, call: _Call) -> bool:
        if self._copied_ops > MAX_COPIED_OPS:
            return False
        self._copied_ops += self._summary(call.callee).size
        if self._copied_ops > MAX_COPIED_OPS:
            message = f"inlining would copy more than the limit of {MAX_COPIED_OPS} ops; the remaining calls stay"
            self._context.emit(Diagnostic(WARNING, call.op.location, message))
        return self._copied_ops <= MAX_COPIED_OPS

    def _inline(self, call: _Call) -> list[_Call]:
        """Gives the calls that came with the body."""
        is_last_use = self._uses.has_last_use(call.callee)
        summary = self._summary(call.callee)
        body = detached_body(call.op, call.callee, is_last_use)
        if summary.enclose_stack is not None and needs_stack_scope(call.op, summary):
            summary.enclose_stack(body.entry)
        self._stacks.add_caller(body, call.op.location)
        new_calls = self._calls_in(body, call.caller, call)
        splice(body, call.op)
        self._uses.note_inlined(call.op, call.caller, call.callee)
        call.op.erase()
        self._summaries.pop(call.caller, None)
        self._moves[call.caller] = max(self._moves.get(call.caller, 0), self._moves.get(call.callee, 0) + 1)
        if is_last_use:
            self._uses.note_erased(call.callee)
            self._dead[call.callee] = None
        return new_calls
