"""Lets a carried token start as that of the work before the loop, as one would write it by hand."""

from __future__ import annotations

from collections import defaultdict

from pyasyncopt.interfaces.signals import token_maker
from pyasyncopt.passes.async_insert_deps.outline import Flow, Need, Step, nodes_around


def seed_loops(steps: list[Step]) -> bool:
    """Says if there are any seeds. The next plan shows which needs they serve."""
    users: dict[tuple[Step, Flow], list[Step]] = defaultdict(list)
    for step in steps:
        for need in step.needs:
            if need.loop is not None and need.loop.contains(step):
                users[need.work, need.loop].append(step)
    is_seeded = False
    for step in steps:
        loop = next((node.flow for node in nodes_around(step.node) if node.flow.cycle), None)
        carried = [need for need in step.needs if need.loop is loop]
        if loop is None or loop.is_of_blocks or not carried:
            continue
        for need, phase in step.needs.items():
            if not _is_from_before(need, loop):
                continue
            # In iteration `phase`, a token of a greater age is still one that the loop began with.
            for slot in [slot for slot in carried if slot.age > phase and _are_alike(slot, need)]:
                if all(need in user.needs for user in users[slot.work, loop]):
                    loop.seeds.setdefault(slot._replace(age=slot.age - phase), []).append(need)
                    step.seeded[slot], is_seeded = None, True
                    break
    return is_seeded


def _is_from_before(need: Need, loop: Flow) -> bool:
    outer = [node.flow for node in nodes_around(loop.node)]
    return need.loop in outer or not loop.contains(need.work)


def _are_alike(one: Need, other: Need) -> bool:
    return token_maker(one.work.tokens[0].type) is token_maker(other.work.tokens[0].type)
