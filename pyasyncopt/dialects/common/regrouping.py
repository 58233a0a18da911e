"""Finds the groups of one reshape that does the work of two."""

from __future__ import annotations

from pyasyncopt.ir.attributes import DYNAMIC


def nested_groups(fine: list[list[int]], coarse: list[list[int]]) -> list[list[int]]:
    """For two collapses in a row, by `fine` and then by `coarse`."""
    return [[dim for position in group for dim in fine[position]] for group in coarse]


def groups_between(fine: list[list[int]], coarse: list[list[int]]) -> list[list[int]] | None:
    """How to group the groups of `fine` into those of `coarse`, which cover the same dimensions."""
    groups: list[list[int]] = []
    position = 0
    for wanted in coarse:
        start = position
        while position < len(fine) and fine[position][-1] <= wanted[-1]:
            position += 1
        if position == start or fine[position - 1][-1] != wanted[-1]:
            return None
        groups.append(list(range(start, position)))
    return groups


def groups_through(
    expanded: tuple[int, ...], expanded_groups: list[list[int]], collapsed: tuple[int, ...], groups: list[list[int]]
) -> list[list[int]] | None:
    """How `expanded` collapses to `collapsed`, given how each of them collapses to a third shape."""
    if not expanded_groups:
        return infer_groups(expanded, collapsed)
    composed: list[list[int]] = []
    for wide_group, narrow_group in zip(expanded_groups, groups, strict=True):
        wide, narrow = tuple(expanded[dim] for dim in wide_group), tuple(collapsed[dim] for dim in narrow_group)
        if wide.count(DYNAMIC) > 1 and narrow.count(DYNAMIC) > 1:
            return None
        inner = [[dim] for dim in range(len(wide))] if wide == narrow else infer_groups(wide, narrow)
        if inner is None:
            return None
        composed += [[wide_group[dim] for dim in group] for group in inner]
    return composed


def infer_groups(expanded: tuple[int, ...], collapsed: tuple[int, ...]) -> list[list[int]] | None:
    """None unless the shapes alone tell: matching from either end may differ only in where unit dimensions go."""
    if len(expanded) <= len(collapsed):
        return None
    if not collapsed:
        return [] if all(size in (1, DYNAMIC) for size in expanded) else None
    forward, backward = _match_in_order(expanded, collapsed), _match_in_order(expanded[::-1], collapsed[::-1])
    if forward is None or backward is None:
        return None
    for group, mirrored in zip(forward, reversed(backward), strict=True):
        disputed = set(group) ^ {len(expanded) - 1 - dim for dim in mirrored}
        if any(expanded[dim] != 1 for dim in disputed):
            return None
    return forward


def _match_in_order(expanded: tuple[int, ...], collapsed: tuple[int, ...]) -> list[list[int]] | None:
    """Each size takes the first run of dimensions that fits. Only a dynamic size can take those that are skipped."""
    groups: list[list[int]] = []
    start = 0
    for position, size in enumerate(collapsed):
        run = _first_run(expanded, start, size)
        if run is None:
            return None
        if run[0] > start:
            if position == 0 or collapsed[position - 1] != DYNAMIC:
                return None
            groups[-1] += range(start, run[0])
        groups.append(run)
        start = run[-1] + 1
    if collapsed[-1] != DYNAMIC and any(size != 1 for size in expanded[start:]):
        return None
    groups[-1] += range(start, len(expanded))
    return groups


def _first_run(shape: tuple[int, ...], start: int, size: int) -> list[int] | None:
    """The first consecutive dimensions from `start` on that multiply to `size`."""
    if size == DYNAMIC:
        return list(range(start, shape.index(DYNAMIC, start) + 1)) if DYNAMIC in shape[start:] else None
    product = 1
    for end in range(start, len(shape)):
        if shape[end] == DYNAMIC:
            start, product = end + 1, 1
            continue
        product *= shape[end]
        while product > size and start < end:
            product //= shape[start]
            start += 1
        if product == size:
            return list(range(start, end + 1))
    return None
