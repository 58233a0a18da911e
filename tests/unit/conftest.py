"""What all unit tests share: repeatable Hypothesis runs, and a way to run the command."""

import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "repeatable", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("repeatable")


@pytest.fixture
def command(tmp_path):
    """`command(*arguments, stdin=text)` runs pyasyncopt in `tmp_path`, and gives the finished process."""

    def run(*arguments, stdin="", **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": tmp_path, **options}
        words = [sys.executable, "-m", "pyasyncopt", *map(str, arguments)]
        return subprocess.run(words, input=stdin, encoding="utf-8", errors="surrogateescape", **options)

    return run
