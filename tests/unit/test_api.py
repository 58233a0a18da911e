"""The public API, and the two ways to load a plugin."""

import gc
import os
import sys
from pathlib import Path

import pytest

import pyasyncopt
from pyasyncopt import edit, extend
from pyasyncopt.passes.table import PASSES, PassDef

PLUGIN = Path(__file__).parents[2] / "examples/plugin/prof.py"
PROGRAM = """
func.func @count() {
  %token, %value = async.execute -> !async.value<i32> {
    %one = arith.constant 1 : i32
    %two = arith.addi %one, %one : i32
    async.yield %two : i32
  }
  %two = async.await %value : !async.value<i32>
  vector.print %two : i32
  return
}
"""


RELEASED_NAMES = {
    pyasyncopt: "Diagnostic DiagnosticError RunResult load_plugin optimize parse run",
    edit: """
        F32 F64 I1 I32 I64 INDEX UNIT ArrayAttr Attribute Block Builder DictionaryAttr FileLocation FloatAttr FloatType
        FunctionType IntegerAttr IntegerType Location MemRefType OpDef Operation Region Rewriter StringAttr
        SymbolRefAttr TensorType Type TypeAttr Use Value VectorType op_named verify""",
    extend: """
        ALLOCATE ANY_ATTR ANY_FLOAT ANY_INTEGER ANY_MEMREF ANY_REGION ANY_TYPE COMMUTATIVE FREE I64_ATTR INDEX_TYPE
        ISOLATED NO_TERMINATOR ONE_BLOCK PURE READ RECURSIVE_EFFECTS SAME_OPERANDS_AND_RESULT_TYPE STRING_ATTR
        TERMINATOR UNIT_ATTR WRITE AttrConstraint Dialect Effect Option Optional PassContext TypeConstraint Variadic
        all_types_match define_pass exactly of_family""",
}


@pytest.mark.parametrize("module", RELEASED_NAMES)
def test_every_public_name_exists_and_none_that_was_released_is_gone(module):
    assert [name for name in module.__all__ if not hasattr(module, name)] == []
    assert set(RELEASED_NAMES[module].split()) <= set(module.__all__)


def test_parse_optimize_and_run_print_nothing(capfd):
    module = pyasyncopt.parse(PROGRAM.encode())
    assert pyasyncopt.optimize(module, "builtin.module(func.func(canonicalize))") == []
    assert "arith.constant 2 : i32" in str(module)
    assert pyasyncopt.run(module, "count").output == "2\n"
    assert capfd.readouterr() == ("", "")


def test_an_error_has_its_parts():
    with pytest.raises(pyasyncopt.DiagnosticError) as caught:
        pyasyncopt.parse("func.func private @f()\nfunc.func private @f()", "twice.mlir")
    [found] = caught.value.diagnostics
    assert (found.severity, found.message) == ("error", "redefinition of symbol named 'f'")
    places = [part.place for part in [found, *found.notes]]
    assert [(place.file, place.line) for place in places] == [("twice.mlir", 2), ("twice.mlir", 1)]


@pytest.mark.parametrize("use", [pyasyncopt.run, lambda module: pyasyncopt.optimize(module, "any(cse)")])
def test_ir_that_an_edit_broke_is_refused(use):
    module = pyasyncopt.parse("func.func @main() {\n  return\n}")
    module.walk()[-1].erase()
    with pytest.raises(pyasyncopt.DiagnosticError, match="empty block"):
        use(module)


@pytest.mark.parametrize("collecting", [True, False])
def test_the_interpreter_is_left_as_it_was(collecting):
    limit = sys.getrecursionlimit()
    (gc.enable if collecting else gc.disable)()
    try:
        module = pyasyncopt.parse(PROGRAM)
        pyasyncopt.run(module, "count")
        with pytest.raises(pyasyncopt.DiagnosticError):
            pyasyncopt.optimize(module, "func.func(cse)")
        assert (gc.isenabled(), sys.getrecursionlimit()) == (collecting, limit)
    finally:
        gc.enable()


def test_deep_nesting_needs_nothing_of_the_caller():
    module = pyasyncopt.parse("module {" * 200 + "}" * 200)
    pyasyncopt.optimize(module, "builtin.module(canonicalize,cse)")
    assert str(module).count("module") == 200


def test_a_plugin_named_twice_is_loaded_once(command):
    assert "--prof-time-tasks " in command("-load-plugin", PLUGIN, "-load-plugin", PLUGIN, "-list-passes").stdout


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("\n1 / 0", "bad.py:2:1: error: cannot load plugin 'bad.py': ZeroDivisionError"),
        ("\n\ndef", "bad.py:3:1: error: cannot load plugin 'bad.py': SyntaxError"),
        ("from pyasyncopt.extend import *\ndefine_pass('cse', '')(print)", "there is a pass named 'cse' already"),
        (None, "cannot load plugin 'bad.py': FileNotFoundError"),
    ],
)
def test_a_broken_plugin_gets_a_diagnostic(command, tmp_path, code, message):
    if code is not None:
        (tmp_path / "bad.py").write_text(code)
    done = command("-load-plugin=bad.py")
    assert done.returncode == 1
    assert message in done.stderr


def test_entry_points_are_loaded_when_named(command, tmp_path):
    (tmp_path / "prof.py").write_text(PLUGIN.read_text() + "\nimport sys; sys.stderr.write('loaded')")
    metadata = tmp_path / "prof-1.0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: prof\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text(
        "[pyasyncopt.dialects]\nprof = prof\n[pyasyncopt.passes]\nprof-time-tasks = prof\n"
    )
    installed = {**os.environ, "PYTHONPATH": str(tmp_path)}
    assert command(stdin=PROGRAM, env=installed).stderr == ""
    assert 'prof.start "task0"' in command("-prof-time-tasks", stdin=PROGRAM, env=installed).stdout
    assert command(stdin="func.func private @f(!prof.timer)", env=installed).stderr == "loaded"
    assert ",prof," in command("-show-dialects", env=installed).stdout


def test_a_path_may_name_the_input():
    with pytest.raises(pyasyncopt.DiagnosticError, match=r"broken\.mlir"):
        pyasyncopt.parse("broken", Path("broken.mlir"))


def test_a_lone_surrogate_is_a_diagnostic():
    with pytest.raises(pyasyncopt.DiagnosticError, match="lone surrogate"):
        pyasyncopt.parse('module attributes {my.text = "\ud800"} {}')


def test_a_plugin_cannot_exit_the_process(tmp_path):
    (tmp_path / "quitter.py").write_text("raise SystemExit(0)\n")
    with pytest.raises(pyasyncopt.DiagnosticError, match="cannot load plugin"):
        pyasyncopt.load_plugin(tmp_path / "quitter.py")


def test_an_error_that_a_pass_only_emits_fails_too(monkeypatch):
    def complain(op, context):
        context.emit(pyasyncopt.Diagnostic("error", op.location, "not good"))

    monkeypatch.setitem(PASSES, "complain", PassDef("complain", "Complain", "", function=complain))
    with pytest.raises(pyasyncopt.DiagnosticError, match="not good"):
        pyasyncopt.optimize(pyasyncopt.parse(""), "builtin.module(complain)")


def test_an_error_reads_as_the_command_prints_it():
    with pytest.raises(pyasyncopt.DiagnosticError) as raised:
        pyasyncopt.parse("\n  %x = ", "f.mlir")
    assert str(raised.value) == "f.mlir:2:7: error: expected operation name in quotes"


def test_a_plugin_cannot_take_the_name_of_a_dialect(tmp_path):
    (tmp_path / "usurper.py").write_text("from pyasyncopt.extend import Dialect\nDialect('index')")
    with pytest.raises(pyasyncopt.DiagnosticError, match="there already is a dialect 'index'"):
        pyasyncopt.load_plugin(tmp_path / "usurper.py")


def test_a_pattern_may_return_none(command, tmp_path):
    (tmp_path / "idle.py").write_text(
        "from pyasyncopt.edit import op_named\nop_named('func.return').canonicalization(lambda op, rewriter: None)"
    )
    (tmp_path / "f.mlir").write_text("func.func @f() { return }")
    assert "return" in command("f.mlir", "-load-plugin=idle.py", "-canonicalize").stdout
