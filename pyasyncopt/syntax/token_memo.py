"""Remembers the tokens that the lexer has met, in a tree with one step for each character.

Most tokens of a file are repeats. Walking the tree skips the white space before one, finds its end and gives the same
string as last time, already hashed: less than half the work of scanning it and cutting out a new string.
"""

from __future__ import annotations

from typing import Final, final

_MOST_NODES: Final = 4096  # of a kilobyte each; past that, new tokens are scanned every time
_LONGEST_TOKEN: Final = 48
_NO_STEPS: Final[list[Node | None]] = []


@final
class Node:
    """A leaf has a `token`. It is reached by the character after the token, which is what ends it."""

    def __init__(self, kind: int, token: str) -> None:
        self.kind = kind
        self.token = token
        self.is_leaf = token != ""
        self.steps: list[Node | None] = _NO_STEPS if token else [None] * 128


@final
class TokenMemo:
    def __init__(self) -> None:
        self.root = Node(0, "")
        for space in b" \t\r\n":
            self.root.steps[space] = self.root
        self._room = _MOST_NODES

    def remember(self, kind: int, token: str, following: int) -> None:
        if len(token) > _LONGEST_TOKEN:
            return
        node = self.root
        for character in token:
            step = node.steps[ord(character)]
            if step is None:
                if not self._room:
                    return
                self._room -= 1
                step = node.steps[ord(character)] = Node(0, "")
            node = step
        node.steps[following] = Node(kind, token)


MEMO: Final = TokenMemo()
