"""`-async-graph` writes pictures through Graphviz, and says clearly when it cannot."""

import os
import shutil
import sys
from xml.etree import ElementTree

import pytest

import pyasyncopt

NAME = '<b>"x" &lt; \\N'
PROGRAM = r'func.func @"<b>\"x\" &lt; \\N"() { %t = gpu.wait async  gpu.wait [%t]  return }'

needs_dot = pytest.mark.skipif(shutil.which("dot") is None, reason="Graphviz is not installed")


@needs_dot
def test_names_stay_text_in_a_picture(command, tmp_path):
    assert command("-async-graph=out.svg", stdin=PROGRAM).returncode == 0
    texts = [text.text for text in ElementTree.parse(tmp_path / "out.svg").iter("{http://www.w3.org/2000/svg}text")]
    assert f"@{NAME}" in texts


@needs_dot
def test_png(command, tmp_path):
    assert command("-async-graph=out.PNG", stdin=PROGRAM).returncode == 0
    assert (tmp_path / "out.PNG").read_bytes().startswith(b"\x89PNG")


def test_without_dot_the_old_picture_stays(command, tmp_path):
    (tmp_path / "out.svg").write_text("old")
    done = command("-async-graph=out.svg", stdin=PROGRAM, env={**os.environ, "PATH": str(tmp_path)})
    assert done.returncode == 1
    assert "needs Graphviz's 'dot' on the PATH" in done.stderr
    assert (tmp_path / "out.svg").read_text() == "old"


def test_without_the_package_only_pictures_fail(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "graphviz", None)
    monkeypatch.chdir(tmp_path)
    module = pyasyncopt.parse(PROGRAM)
    pyasyncopt.optimize(module, "builtin.module(async-graph{file=out.dot})")
    assert (tmp_path / "out.dot").read_text().startswith("digraph")
    with pytest.raises(pyasyncopt.DiagnosticError, match=r"pip install 'pyasyncopt\[graph\]'"):
        pyasyncopt.optimize(module, "builtin.module(async-graph{file=out.svg})")


@pytest.mark.parametrize(
    ("flag", "message"),
    [("-async-graph", "needs a file"), ("-async-graph=absent/out.dot", "cannot write the graph to 'absent/out.dot'")],
)
def test_nowhere_to_write(command, flag, message):
    done = command(flag, stdin=PROGRAM)
    assert done.returncode == 1
    assert message in done.stderr


def test_a_graph_too_large_to_lay_out_is_refused(command):
    waits = "\n".join(f"%t{number} = gpu.wait async" for number in range(2001))
    done = command("-async-graph=out.svg", stdin=f"func.func @f() {{\n{waits}\nreturn }}")
    assert "it has 2001 nodes, and the limit for a picture is 2000" in done.stderr
