"""`-verify-diagnostics`: checks diagnostics against the input's `expected-*` comments."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Final, final

from pyasyncopt.cli.messages import Formatter, Message
from pyasyncopt.cli.posix_regex import compile_posix
from pyasyncopt.ir.diagnostics import ERROR, NOTE, REMARK, WARNING, Diagnostic
from pyasyncopt.ir.locations import Source, SourceOffset
from pyasyncopt.ir.places import file_location_in

_SEVERITIES: Final = (ERROR, WARNING, NOTE, REMARK)
_DIRECTIVE: Final = re.compile(
    rf"expected-({'|'.join(_SEVERITIES)})(-re)? *(?:@([+-][0-9]{{1,18}}|above|below|unknown) *)?\{{\{{"
)
# What was surely meant as a directive: it opens a comment, and a brace follows.
_ATTEMPT: Final = re.compile(r"//\s*(expected-([\w-]+)\s*(?:@[^{]{0,20})?(\{\{?))")

# Older tests expect the first wording, where the message now has the second.
_REWORDED: Final = [("async value type or token type", "async value type or async token type")]


@final
class _Expectation:
    def __init__(self, offset: int, severity: str, text: str) -> None:
        self.offset = offset
        self.severity = severity
        self.text = text
        self.pattern: re.Pattern[str] | None = None
        self.is_met = False

    def fits(self, message: str) -> bool:
        wordings = [message] + [message.replace(new, old) for old, new in _REWORDED if new in message]
        return any(self.text in text if self.pattern is None else self.pattern.search(text) for text in wordings)


@final
class Expectations:
    """Each failure goes to `show` as it is found."""

    def __init__(
        self, source: Source, only_expected: bool, formatter: Formatter, show: Callable[[list[Message]], None]
    ) -> None:
        self._source = source
        self._only_expected = only_expected
        self._formatter = formatter
        self._show = show
        self._all: list[_Expectation] = []
        self._by_line: dict[int | None, list[_Expectation]] = {}  # None for `@unknown`
        self._failed = False
        self._read_directives()

    def _read_directives(self) -> None:
        lines = self._source.text.split("\n")
        above = 1
        for_next: list[_Expectation] = []
        for number, line in enumerate(lines, 1):
            found = self._read_directive(line.rstrip(), number) if "expected-" in line else None
            if found is None:
                if for_next:
                    self._by_line.setdefault(number, []).extend(for_next)
                    for_next = []
                above = number
                continue
            expectation, where = found
            self._all.append(expectation)
            if where == "below":
                for_next.append(expectation)
            else:
                target = None if where == "unknown" else above if where == "above" else number + int(where)
                self._by_line.setdefault(target, []).append(expectation)

    def _read_directive(self, line: str, number: int) -> tuple[_Expectation, str] | None:
        start = self._source.line_starts()[number - 1]
        match = _DIRECTIVE.search(line)
        if match is None or not line.endswith("}}", match.end()):
            self._refuse_malformed(line, start)
            return None
        expectation = _Expectation(start + match.start(), match[1], line[match.end() : -2])
        if match[2]:
            try:
                expectation.pattern = _pattern(expectation.text)
            except ValueError as error:
                self._fail_at(expectation.offset, str(error), len(expectation.text))
                return None
        return expectation, match[3] or "0"

    def _refuse_malformed(self, line: str, start: int) -> None:
        """mlir-opt ignores these, which leaves a test that checks nothing."""
        attempt = _ATTEMPT.search(line)
        if attempt is None or "RUN:" in line[: attempt.start()]:
            return
        reason = _flaw(attempt[2].removesuffix("-re"), attempt[3], line[attempt.end() :])
        if reason is not None:
            self._fail_at(start + attempt.start(1), f"malformed directive: {reason}", len(attempt[1]))

    def check(self, diagnostic: Diagnostic) -> None:
        for part in [diagnostic, *diagnostic.notes]:
            self._check_part(part)

    def _check_part(self, part: Diagnostic) -> None:
        where = file_location_in(part.location)
        near_miss: _Expectation | None = None
        if where is None or where.file == self._source.name:
            candidates = self._by_line.get(None if where is None else where.line, [])
            for expectation in sorted(candidates, key=lambda candidate: candidate.offset):
                if expectation.fits(part.message):
                    if expectation.severity == part.severity:
                        expectation.is_met = True
                        return
                    near_miss = expectation
        if self._only_expected:
            return
        if near_miss is None:
            self._fail(self._formatter.message(part.location, ERROR, f"unexpected {part.severity}: {part.message}"))
        else:
            text = f"'{part.severity}' diagnostic emitted when expecting a '{near_miss.severity}'"
            self._fail_at(near_miss.offset, text, 1)

    def finish(self) -> bool:
        """Whether all went as expected."""
        for expectation in self._all:
            if not expectation.is_met:
                text = f'expected {expectation.severity} "{expectation.text}" was not produced'
                self._fail_at(expectation.offset, text, len(expectation.text))
        return not self._failed

    def _fail_at(self, offset: int, text: str, width: int) -> None:
        self._fail(self._formatter.message(SourceOffset(self._source, offset), ERROR, text, width=width))

    def _fail(self, message: Message) -> None:
        self._failed = True
        self._show([message])


def _flaw(severity: str, opening: str, rest: str) -> str | None:
    """What is wrong with a comment that looks like a directive and is none. None if it may be prose."""
    is_enclosed = opening == "{{" and rest.endswith("}}")
    if severity not in _SEVERITIES:
        return f"unknown severity '{severity}'; use error, warning, note or remark" if is_enclosed else None
    if is_enclosed:
        return "its line must be given as @+N, @-N, @above, @below or @unknown"
    if rest.endswith("}") and (opening == "{" or "}}" not in rest):
        return "its text must be in double braces, as in {{text}}"
    return None


def _pattern(text: str) -> re.Pattern[str]:
    """`text` is literal, but for the regular expressions in `{{...}}`."""
    expression = ""
    while text:
        literal, opening, text = text.partition("{{")
        expression += re.escape(literal)
        if opening:
            inner, closing, text = text.partition("}}")
            if not closing:
                raise ValueError("found start of regex with no end '}}'")
            expression += f"({inner})"
    return compile_posix(expression)
