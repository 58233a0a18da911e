"""Cuts the input into chunks for `-split-input-file`."""

from __future__ import annotations

from typing import Final

_SLACK: Final = 2  # a marker that lacks this many last characters is a near miss


def split(text: str, marker: str) -> tuple[list[tuple[int, int]], list[int]]:
    """The start and end of each chunk, and the offsets of the near misses."""
    stem = marker[:-_SLACK] or marker
    chunks: list[tuple[int, int]] = []
    near_misses: list[int] = []
    start = 0
    found = text.find(stem)
    while found >= 0:
        end = found + len(marker)
        if text.startswith(marker, found) and end < len(text) and not text.startswith(("0", stem), end):
            chunks.append((start, found))
            start = end
        else:
            end = found + len(stem)
            near_misses.append(end)
        found = text.find(stem, end)
    if text:
        chunks.append((start, len(text)))
    return chunks, near_misses
