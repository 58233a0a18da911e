"""What the formats of ops, types and attributes share: their words, and ODS's rules for placing spaces."""

from __future__ import annotations

from pyasyncopt.ir.diagnostics import DeclarationError


def _words(syntax: str) -> list[str]:
    """A literal keeps its opening backtick, and a string its opening quote."""
    words: list[str] = []
    for index, part in enumerate(syntax.split("`")):
        if index % 2:
            words.append("`" + part)
            continue
        for position, piece in enumerate(part.split('"')):
            if position % 2:
                words.append('"' + piece)
                continue
            for mark in "()<>,^?:|":
                piece = piece.replace(mark, f" {mark} ")
            words += piece.split()
    return words


class FormatReader:
    def __init__(self, owner: str, syntax: str) -> None:
        self.owner = owner
        self.words = _words(syntax)[::-1]
        self.wants_space = True
        self.after_punctuation = False

    def mistake(self, why: str) -> DeclarationError:
        return DeclarationError(f"the syntax of '{self.owner}' is wrong: {why}")

    def take(self) -> str:
        if not self.words:
            raise self.mistake("it ends too soon")
        return self.words.pop()

    def accept(self, word: str) -> bool:
        if self.words and self.words[-1] == word:
            self.words.pop()
            return True
        return False

    def expect(self, word: str) -> None:
        if not self.accept(word):
            raise self.mistake(f"expected '{word}'")

    def at_end_of_sequence(self) -> bool:
        return not self.words or self.words[-1] in (")", "|")

    def literal_text(self, token: str) -> str:
        """`token` with the space that goes ahead of it here."""
        if not token.strip():
            self.wants_space, self.after_punctuation = False, not token
            return token
        hugs_previous = len(token) == 1 and token in (">)}]," if self.after_punctuation else "<>(){}[],")
        text = " " + token if self.wants_space and not hugs_previous else token
        self.wants_space, self.after_punctuation = token not in ("<", "(", "{", "["), not token[0].isidentifier()
        return text

    def variable_lead(self) -> str:
        """The space that goes ahead of a variable or a directive here."""
        lead = " " if self.wants_space or not self.after_punctuation else ""
        self.wants_space, self.after_punctuation = True, False
        return lead
