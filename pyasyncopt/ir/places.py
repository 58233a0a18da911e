"""Finds the place in a file, or the call, that a composite location stands for."""

from __future__ import annotations

from pyasyncopt.ir.locations import CallSiteLocation, FileLocation, FusedLocation, Location, NameLocation


def file_location_in(location: Location) -> FileLocation | None:
    """The first, from left to right."""
    for part in _parts(location):
        if isinstance(part, FileLocation):
            return part
    return None


def call_site_in(location: Location) -> CallSiteLocation | None:
    for part in _parts(location):
        if isinstance(part, CallSiteLocation):
            return part
    return None


def name_in(location: Location) -> str:
    for part in _parts(location):
        if isinstance(part, NameLocation):
            return part.name
    return ""


def _parts(location: Location) -> list[Location]:
    """In pre-order, each once."""
    parts: dict[Location, None] = {}
    pending = [location.resolved()]
    while pending:
        part = pending.pop()
        if part in parts:
            continue
        parts[part] = None
        if isinstance(part, NameLocation):
            pending.append(part.child)
        elif isinstance(part, CallSiteLocation):
            pending += [part.caller, part.callee]
        elif isinstance(part, FusedLocation):
            pending += reversed(part.locations)
    return list(parts)
