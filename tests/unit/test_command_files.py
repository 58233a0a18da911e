"""The command's files and streams: rough input, `-o`, failing devices, and terminals."""

import os
import pty
import select
import signal
import stat
import subprocess
import sys
import time

import pytest

VALID = "func.func private @f()\n"
PRINTED = "module {\n  func.func private @f()\n}\n\n"
INVALID = "func.func @f() {\n  call @g() : () -> ()\n  return\n}\n"


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbffunc.func private @f()\n",
        b"// comment\r\nfunc.func private @f()\r\n",
        b"func.func\tprivate\t@f()",
        b"// caf\xe9\nfunc.func private @f()\n",
    ],
)
def test_rough_text_changes_nothing(command, tmp_path, content):
    (tmp_path / "in.mlir").write_bytes(content)
    assert command("in.mlir").stdout == PRINTED


def test_latin1_in_a_string_keeps_its_byte(command):
    assert r'{a.b = "caf\E9"}' in command(stdin='module attributes {a.b = "caf\udce9"} {}').stdout


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"])
def test_wide_encodings_are_named(command, tmp_path, encoding, mark):
    (tmp_path / "in.mlir").write_bytes((mark + VALID).encode(encoding))
    done = command("in.mlir")
    assert done.returncode == 1
    assert done.stderr == f"in.mlir:0:0: error: the input is encoded as {encoding}; save it as UTF-8\n"


def test_truncated_bytecode_is_named(command, tmp_path):
    (tmp_path / "in.mlirbc").write_bytes(b"ML\xefR\rMLIR22\0")
    done = command("in.mlirbc")
    assert done.returncode == 1
    assert "error: cannot read bytecode" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent"], "cannot open input file 'absent': No such file or directory"),
        (["."], "cannot open input file '.': Is a directory"),
        (["-o", "absent/out"], "cannot open output file 'absent/out': No such file or directory"),
        (["-o", "."], "cannot open output file '.': Is a directory"),
        (["-o", "/dev/full"], "cannot write output file '/dev/full': No space left on device"),
    ],
)
def test_unusable_paths(command, arguments, message):
    if "/dev/full" in arguments and not os.path.exists("/dev/full"):
        pytest.skip("no full device here")
    done = command(*arguments, stdin=VALID)
    assert (done.returncode, done.stderr) == (1, message + "\n")


def test_output_replaces_the_input_through_a_link_and_keeps_its_mode(command, tmp_path):
    file = tmp_path / "in.mlir"
    file.write_text(VALID)
    file.chmod(0o640)
    (tmp_path / "link").symlink_to(file)
    assert command("link", "-o", "link").returncode == 0
    assert (file.read_text(), stat.S_IMODE(file.stat().st_mode)) == (PRINTED, 0o640)
    assert sorted(os.listdir(tmp_path)) == ["in.mlir", "link"]


def test_a_failed_chunk_leaves_the_output_file_alone(command, tmp_path):
    (tmp_path / "out").write_text("before")
    assert command("-split-input-file", "-o", "out", stdin=f"{VALID}// -----\n{INVALID}").returncode == 1
    assert (tmp_path / "out").read_text() == "before"


def test_a_failed_write_leaves_the_output_file_alone(command, tmp_path):
    resource = pytest.importorskip("resource")
    (tmp_path / "out").write_text("before")
    done = command(
        "-o",
        "out",
        stdin=VALID,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8, 8)),
        env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert (done.returncode, done.stderr) == (1, "cannot write output file 'out': File too large\n")
    assert (os.listdir(tmp_path), (tmp_path / "out").read_text()) == (["out"], "before")


def test_output_to_devices(command):
    assert command("-o", os.devnull, stdin=VALID).returncode == 0
    assert stat.S_ISCHR(os.stat(os.devnull).st_mode)
    assert command("-o", "/dev/stdout", stdin=VALID).stdout == PRINTED


def test_a_closed_pipe_ends_quietly(command):
    reader, writer = os.pipe()
    os.close(reader)
    done = command(stdin=VALID, stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, "")


def test_ctrl_c_ends_quietly(tmp_path):
    os.mkfifo(tmp_path / "in")
    process = subprocess.Popen(
        [sys.executable, "-m", "pyasyncopt", "in"],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits it ignored
    )
    with open(tmp_path / "in", "w"):  # opens once the command is reading
        process.send_signal(signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == (b"", 130)


def test_ctrl_c_during_start_up_ends_quietly(command, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import sys\n"
        "def interrupt(event, arguments):\n"
        "    if event == 'import' and arguments[0] == 'pyasyncopt.ir.operation':\n"
        "        raise KeyboardInterrupt\n"
        "sys.addaudithook(interrupt)\n"
    )
    done = command(env={**os.environ, "PYTHONPATH": str(tmp_path)})
    assert (done.stderr, done.returncode) == ("", 130)


def on_terminal(command, stdin, **variables):
    screen, terminal = pty.openpty()
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    command(stdin=stdin, stderr=terminal, env={**environment, "TERM": "xterm", **variables})
    shown = os.read(screen, 4096).decode()
    os.close(screen)
    os.close(terminal)
    return shown


def test_a_terminal_gets_colours_and_the_source_as_it_is(command):
    shown = on_terminal(command, "oops // [red]x[/red] :smile:")
    assert "\x1b[1;31merror: " in shown
    assert "\noops // [red]x[/red] :smile:" in shown


def test_no_color_is_respected(command):
    assert on_terminal(command, "oops", NO_COLOR="1").replace("\r", "") == command(stdin="oops").stderr


def test_a_plain_run_imports_no_heavy_library(command):
    text = 'func.func @f() attributes {llvm.emit_c_interface} {\n  "other.op"() : () -> ()\n  return\n}'
    environment = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
    done = command(
        "-canonicalize=top-down=0 max-iterations=2", "-allow-unregistered-dialect", stdin=text, env=environment
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0
    assert "pyasyncopt.cli.job" in imported
    assert not imported & {"click", "rich", "pyparsing", "importlib.metadata", "dataclasses"}


def test_a_non_blocking_input_is_read_to_its_end():
    reader, writer = os.pipe()
    os.set_blocking(reader, False)
    words = [sys.executable, "-m", "pyasyncopt"]
    with subprocess.Popen(words, stdin=reader, stdout=subprocess.PIPE, text=True) as process:
        os.write(writer, b"func.func private @first()\n")
        while select.select([reader], [], [], 0)[0]:  # until the command has taken that, and finds nothing more
            time.sleep(0.01)
        os.write(writer, b"func.func private @second()\n")
        os.close(writer)
        assert "@second" in process.stdout.read()
    os.close(reader)


@pytest.mark.parametrize(
    ("character", "name"),
    [("\x1b", "U+001B ESCAPE"), ("\u201c", "U+201C LEFT DOUBLE QUOTATION MARK"), ("\udcff", "the byte 0xFF")],
)
def test_an_unexpected_character_is_named(command, character, name):
    assert f"note: the character is {name}" in command(stdin=f"module {{ {character} }}").stderr


def test_errors_on_one_long_line_show_only_their_part_of_it(command):
    done = command(stdin="".join(f"func.func @f{index}() -> i8 {{ return }} " for index in range(300)))
    assert done.stderr.count("error: ") == 300
    assert max(map(len, done.stderr.splitlines())) < 250
