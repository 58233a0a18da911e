"""Runs the examples in README.md and docs/, page by page, in a folder that holds a copy of examples/.

A fenced block is treated by what follows its opening backticks:

- `console`: each `$ command` is run by bash, and must print the lines after it, to either stream. One that
  starts with `mlir-opt-22` has its block passed over where that is not installed.
- `pycon`: a doctest. The blocks of a page share one session.
- `LANGUAGE file=NAME`: written to that file, for the page's commands.

In expected output `...` matches anything, and blank lines do not count. Other blocks, such as `sh`, are not run.
"""

import doctest
import os
import re
import runpy
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]


def fenced(page, kind):
    """The groups of the pattern `kind`, and the body, of each such block."""
    return re.findall(rf"(?ms)^```{kind}\n(.*?)^```$", page.read_text(encoding="utf-8"))


def pages(kind=None):
    chosen = [page for page in PAGES if kind is None or fenced(page, kind)]
    return pytest.mark.parametrize("page", chosen, ids=lambda page: page.name)


@pytest.fixture
def shell(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for name, content in fenced(page, r"\w+ file=(\S+)"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content, encoding="utf-8")
    environment = {**os.environ, "PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])}
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return lambda *words: subprocess.run(words, cwd=tmp_path, env=environment, encoding="utf-8", **streams)


def significant(text):
    return "\n".join(line.rstrip() for line in text.splitlines() if line.strip())


@pages("console")
def test_commands_print_what_the_page_shows(page, shell):
    for block in fenced(page, "console"):
        if "$ mlir-opt-22 " in block and not shutil.which("mlir-opt-22"):
            continue
        for line, shown in re.findall(r"(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block):
            printed = significant(shell("bash", "-c", line).stdout)
            if not doctest.OutputChecker().check_output(significant(shown), printed, doctest.ELLIPSIS):
                assert printed == significant(shown), line


@pages("pycon")
def test_python_sessions_go_as_the_page_shows(page, shell, tmp_path):
    (tmp_path / "session.txt").write_text("\n".join(fenced(page, "pycon")), encoding="utf-8")
    done = shell(sys.executable, "-m", "doctest", "-o", "ELLIPSIS", "-o", "NORMALIZE_WHITESPACE", "session.txt")
    assert done.returncode == 0, done.stdout


@pages()
def test_generated_tables_are_current(page):
    text = page.read_text(encoding="utf-8")
    assert runpy.run_path(str(ROOT / "docs/generate.py"))["regenerated"](text) == text, "run `make docs`"


@pages()
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
