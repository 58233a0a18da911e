"""The grammar of pipelines and pass options."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyasyncopt import DiagnosticError
from pyasyncopt.passes.pipeline_grammar import parse_pipeline
from pyasyncopt.passes.settings import parse_pass
from pyasyncopt.passes.table import PASSES


@pytest.mark.parametrize("name", PASSES)
def test_every_listed_pass_has_its_code(name):
    assert callable(PASSES[name].load())


@pytest.mark.parametrize(
    ("text", "option", "value"),
    [
        ("", "default-pipeline", "canonicalize"),
        ("default-pipeline= max-iterations=2", "default-pipeline", ""),
        ("default-pipeline=''", "default-pipeline", ""),
        ('default-pipeline="cse, canonicalize"', "default-pipeline", "cse, canonicalize"),
        ("default-pipeline={cse, cse}  max-iterations=2", "default-pipeline", "cse, cse"),
        ("default-pipeline=canonicalize{a=1 b=2},cse", "default-pipeline", "canonicalize{a=1 b=2},cse"),
        ("op-pipelines=a.b(cse) op-pipelines=c.d(cse)", "op-pipelines", "a.b(cse),c.d(cse)"),
        ("max-iterations=1 max-iterations=0x10", "max-iterations", "16"),
    ],
)
def test_option_values(text, option, value):
    assert parse_pass(PASSES["inline"], text).options[option] == value


def test_a_dumped_pipeline_reads_back():
    dumped = parse_pipeline("builtin.module(any(cse, inline{default-pipeline='cse, cse'}), canonicalize)").spell("")
    assert parse_pipeline(dumped).spell("") == dumped


def test_neighbours_with_one_anchor_are_fused():
    fused = parse_pipeline("m.m(a.b(cse), a.b(symbol-dce), cse, a.b(cse))").fused()
    assert "".join(fused.spell("").split()) == "m.m(a.b(cse,symbol-dce),cse,a.b(cse))"


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ("cse,cs", "1:5: error: 'cs' does not refer to a registered pass"),
        ("cse,cs", "did you mean 'cse'?"),
        ("cse)", "1:4: error: encountered extra closing ')'"),
        ("func.func(cse", "encountered unbalanced parentheses"),
        ("cse{a", "1:4: error: missing closing '}'"),
        ("func.func(cse) cse", "1:16: error: expected ','"),
        ("cse{a=1}", "no such option a"),
        ("inline{default-pipeline='cse}", "expected an option at ''cse'"),
        ("inline{max-iterations=-1}", "'-1' value invalid for uint argument"),
        ("canonicalize{region-simplify=some}", "Try disabled or normal or aggressive"),
        ("gpu-async-region", "restricted to 'func.func' on a PassManager intended to run on 'builtin.module'"),
        pytest.param("any(" * 5000 + "cse" + ")" * 5000, "nested more than 32 levels", id="deep"),
    ],
)
def test_mistakes(steps, message):
    with pytest.raises(DiagnosticError, match=re.escape(message)):
        parse_pipeline(f"builtin.module({steps})")


@given(st.lists(st.sampled_from([*"(){},= '\"\n", "cse", "any", "canonicalize", "top-down"]), max_size=12))
def test_any_text_gives_a_pipeline_or_a_diagnostic(pieces):
    try:
        assert parse_pipeline(f"any({''.join(pieces)})").anchor == "any"
    except DiagnosticError as error:
        assert error.diagnostics[0].message
