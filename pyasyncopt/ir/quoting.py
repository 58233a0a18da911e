"""How strings and names are quoted in MLIR text."""

from __future__ import annotations


def to_bytes(text: str) -> bytes:
    """The bytes that `text` was read from; those that are not UTF-8 survive as lone surrogates."""
    return text.encode("utf-8", "surrogateescape")


def from_bytes(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def quote(text: str) -> str:
    if text.isascii() and text.isprintable() and '"' not in text and "\\" not in text:
        return f'"{text}"'
    return '"' + "".join([_escape(byte) for byte in to_bytes(text)]) + '"'


def _escape(byte: int) -> str:
    if byte == ord("\\"):
        return "\\\\"
    return chr(byte) if 32 <= byte < 127 and byte != ord('"') else f"\\{byte:02X}"


def is_bare_identifier(text: str) -> bool:
    if not text.isascii():
        return False
    return text.isidentifier() or (text[:1].isidentifier() and text.replace(".", "_").replace("$", "_").isidentifier())


def keyword_or_string(text: str) -> str:
    return text if is_bare_identifier(text) else quote(text)


def symbol_name(name: str) -> str:
    return "@" + keyword_or_string(name)


def dialect_symbol(sigil: str, dialect: str, body: str) -> str:
    """`!dialect.body` where that reads back, else `!dialect<body>`."""
    end = 0
    while end < len(body) and body[end].isascii() and (body[end].isalnum() or body[end] in "._"):
        end += 1
    is_pretty = end > 0 and body[0].isalpha() and (end == len(body) or (body[end] == "<" and body[-1] == ">"))
    return f"{sigil}{dialect}.{body}" if is_pretty else f"{sigil}{dialect}<{body}>"


def evenly_spaced(body: str) -> str:
    """The `body` of a foreign type or attribute on one line, with one space after a comma and none inside brackets."""
    pieces: list[str] = []
    offset, has_gap = 0, False
    while offset < len(body):
        character, end = body[offset], offset + 1
        is_comment = body.startswith("//", offset)
        if is_comment:
            end = body.find("\n", offset) + 1 or len(body)
        elif character == '"':
            while end < len(body) and body[end] != '"':
                end += 2 if body[end] == "\\" else 1
            end += 1
        if is_comment or character in " \t\r\n":
            has_gap = True
        else:
            if has_gap and pieces and pieces[-1] not in "<([" and character not in ">)],":
                pieces.append(" ")
            pieces.append(body[offset:end])
            has_gap = character == ","
        offset = end
    return "".join(pieces)
