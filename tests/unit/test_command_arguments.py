"""How the command reads its arguments, and what it says about itself."""

import os
import re

import pytest

from pyasyncopt.cli.arguments import UsageError, read_arguments
from pyasyncopt.cli.flags import FLAGS
from pyasyncopt.cli.splitting import split
from pyasyncopt.passes.table import PASSES


@pytest.mark.parametrize("words", [["-o", "x"], ["--o", "x"], ["-o=x"], ["-o", "y", "--o=x"]])
def test_spellings_of_a_value(words):
    assert read_arguments(words).text("o") == "x"


def test_an_optional_value_is_never_the_next_word():
    arguments = read_arguments(["-split-input-file", "in.mlir", "-verify-diagnostics", "-verify-each=0"])
    assert arguments.input == "in.mlir"
    assert (arguments.text("split-input-file"), arguments.text("verify-diagnostics")) == ("// -----", "all")
    assert not arguments.is_on("verify-each")


def test_passes_keep_their_order_and_options():
    passes = read_arguments(["-cse", "--canonicalize=top-down=0", "-cse"]).passes
    assert [(each.name, options) for each, options in passes] == [
        ("cse", ""),
        ("canonicalize", "top-down=0"),
        ("cse", ""),
    ]


def test_two_dashes_end_the_flags():
    assert read_arguments(["--", "-cse"]).input == "-cse"


def test_response_files_nest(tmp_path):
    (tmp_path / "inner").write_text("-o 'a b'")
    (tmp_path / "outer").write_text(f"-cse\n'@{tmp_path}/inner'\n")
    arguments = read_arguments([f"@{tmp_path}/outer"])
    assert (arguments.text("o"), len(arguments.passes)) == ("a b", 1)


def test_a_response_file_may_not_name_itself(tmp_path):
    (tmp_path / "loop").write_text(f"'@{tmp_path}/loop'")
    with pytest.raises(UsageError, match="recursive expansion"):
        read_arguments([f"@{tmp_path}/loop"])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["-o"], "for the -o option: requires a value!"),
        (["-ox"], "Unknown command line argument '-ox'"),
        (["-amdgpu-use-aa"], "is a flag of mlir-opt's"),
        (["-symbol-dec"], "Did you mean '--symbol-dce'?"),
        (["a", "b"], "Too many positional arguments"),
        (["-verify-each=maybe"], "'maybe' is invalid value for boolean argument"),
        (["-verify-diagnostics=some"], "Try all or only-expected"),
        (["-mlir-print-ir-after=cse,tidy"], "Cannot find option named 'tidy'"),
        (["-run", "-schedules=-1"], "'-1' value invalid for uint argument"),
        (["-entry=f"], "for the --entry option: has no effect without --run"),
    ],
)
def test_usage_errors(words, message):
    with pytest.raises(UsageError, match=re.escape(message)):
        read_arguments(words)


@pytest.mark.parametrize(
    ("text", "chunks", "near_misses"),
    [
        ("a // -----\nb", ["a ", "\nb"], 0),
        ("a\n// ------\nb", ["a\n", "-\nb"], 0),
        ("a\n// ----\n// ---\n// -----0", ["a\n// ----\n// ---\n// -----0"], 3),
        ("a\n//-----\n", ["a\n//-----\n"], 0),
        ("", [], 0),
    ],
)
def test_splitting(text, chunks, near_misses):
    spans, misses = split(text, "// -----")
    assert ([text[start:end] for start, end in spans], len(misses)) == (chunks, near_misses)


def test_help_names_every_flag_and_pass(command):
    assert set(re.findall(r"(?m)^  -([\w-]+)", command("--help").stdout)) == {*FLAGS, *PASSES}


def test_version_says_which_build_this_is(command):
    from pyasyncopt.ir import operation

    build = "uncompiled" if operation.__file__.endswith(".py") else "compiled"
    assert f" ({build})" in command("-version").stdout


@pytest.mark.parametrize(
    ("line", "offered"),
    [("-canon", "plain,-canonicalize"), ("in.mlir -cse --symb", "plain,--symbol-dce"), ("-cse in", "file,in")],
)
def test_shell_completion(command, line, offered):
    request = {"COMP_WORDS": f"pyasyncopt {line}", "COMP_CWORD": str(len(line.split()))}
    assert command(env={**os.environ, "_PYASYNCOPT_COMPLETE": "bash_complete", **request}).stdout.split() == [offered]


def test_a_response_file_in_utf16_is_refused(command, tmp_path):
    (tmp_path / "flags").write_text("in.mlir", encoding="utf-16")
    done = command("@flags")
    assert (done.returncode, done.stderr) == (
        1,
        "pyasyncopt: cannot read response file 'flags': it is not UTF-8 text\n",
    )
