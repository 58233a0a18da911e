"""Rewrites the tables that lie between `<!-- generated: NAME -->` and `<!-- end -->` in the pages beside this file."""

import re
from pathlib import Path

import pyasyncopt.dialects  # noqa: F401 - registers them
from pyasyncopt.cli.flags import SECTIONS
from pyasyncopt.cli.help import value_hint
from pyasyncopt.ir.dialect import dialect_names, find_dialect
from pyasyncopt.passes.options import BOOLEAN
from pyasyncopt.passes.table import all_passes


def table(heads, rows):
    lines = [heads, ["---"] * len(heads), *rows]
    return "".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |\n" for line in lines)


def code(text):
    return f"`{text}`" if text else ""


def flags():
    def row(flag):
        default = "" if flag.kind == BOOLEAN else code(flag.default)
        return [code(f"-{flag.name}{value_hint(flag)}"), flag.summary, default]

    heads = ["Flag", "Effect", "Default"]
    return "\n".join(f"### {title}\n\n{table(heads, map(row, section))}" for title, section in SECTIONS.items())


def passes():
    rows = [[code(f"-{each.name}"), code(each.anchor), each.summary] for each in all_passes()]
    return table(["Pass", "Runs on", "Effect"], rows)


def pass_options():
    def row(owner, option):
        choices = f" ({', '.join(map(code, option.choices))})" if option.choices else ""
        return [code(f"-{owner.name}"), code(option.name), option.summary + choices, code(option.default)]

    rows = [row(each, option) for each in all_passes() for option in each.options.values()]
    return table(["Pass", "Option", "Effect", "Default"], rows)


def ops():
    def section(dialect):
        rows = [[code(name), dialect.ops[name].summary] for name in sorted(dialect.ops)]
        return f"## {dialect.name}\n\n{table(['Op', 'Meaning'], rows)}"

    return "\n".join(section(find_dialect(name)) for name in dialect_names())


TABLES = {"flags": flags, "passes": passes, "pass-options": pass_options, "ops": ops}


def regenerated(text):
    pattern = r"(?s)(<!-- generated: (\S+) -->\n).*?(<!-- end -->)"
    return re.sub(pattern, lambda match: match[1] + TABLES[match[2]]() + match[3], text)


if __name__ == "__main__":
    for page in Path(__file__).parent.glob("*.md"):
        text = page.read_text(encoding="utf-8")
        if regenerated(text) != text:
            page.write_text(regenerated(text), encoding="utf-8")
