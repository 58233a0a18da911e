"""What a function leaves running when it returns. Its callers can wait only for the tokens that it gives them."""

from __future__ import annotations

from pyasyncopt.analysis.program import is_async_function
from pyasyncopt.ir.operation import Value
from pyasyncopt.passes.async_insert_deps.outline import Exit, Part, Step, Summary
from pyasyncopt.passes.async_insert_deps.planning import Planner
from pyasyncopt.passes.async_insert_deps.reading import Reader, tokens_among


def _returns(outline: Reader) -> list[Step]:
    return [node.last for node, _ in outline.body.edges_to[Exit.OUT] if node.last is not None]


def _results(outline: Reader, plan: Planner) -> dict[int, int]:
    """What is done once each token that the function returns is ready, by the result's index."""
    returns = _returns(outline)
    if is_async_function(outline.body.op):
        return {0: plan.done}
    given: list[Value] = returns[0].op.operands if len(returns) == 1 else []
    return {index: plan.tokens[value] | plan.done for index, value in enumerate(given) if tokens_among([value])}


def finish_before_returning(outline: Reader, plan: Planner, hands_on: bool) -> bool:
    """Makes the function wait for its work; if it `hands_on` tokens, for what those leave out. Says if that is new."""
    covered, is_new = plan.done, False
    for done in _results(outline, plan).values() if hands_on else ():
        covered |= done
    left = ~covered & sum(1 << step.number for step in outline.steps if any(root.has_escaped for root in step.touches))
    for last in _returns(outline):
        wanted = left & (1 << last.number) - 1
        is_new |= bool(wanted & ~last.must_follow)
        last.must_follow |= wanted
    return is_new


def summarize(outline: Reader, plan: Planner) -> Summary:
    results, blocking = _results(outline, plan), _blocking(outline, plan)
    groups: dict[int | None, list[Step]] = {**{index: [] for index in results}, None: []}
    for step in [step for step in outline.steps if step.touches]:
        covering = [index for index, done in results.items() if (done & ~blocking) >> step.number & 1]
        groups[min(covering, key=lambda index: results[index].bit_count(), default=None)].append(step)

    def arguments(done: int) -> list[int]:
        return [argument.tokens[0].index for argument in outline.arguments if done >> argument.number & 1]

    summary: Summary = {}
    for result, steps in groups.items():
        after = -1 if steps else 0
        for step in steps:
            after &= plan.after_arguments.get(step, 0)
        ops = [op for step in steps for op in step.ops]
        summary[result] = Part(ops, arguments(after), arguments(blocking if result is None else results[result]))
    return summary


def _blocking(outline: Reader, plan: Planner) -> int:
    """What is done when the caller goes on. An async function lets it at its first wait."""
    if not is_async_function(outline.body.op):
        return plan.done
    done = 0
    for item in outline.body.nodes[1].items:
        if not isinstance(item, Step) or item.needs or item.awaited or item.tokens:
            break
        done |= 1 << item.number
    return done
