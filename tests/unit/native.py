"""Runs a lowered program with LLVM's `mlir-runner`, where that is installed."""

import shutil
import subprocess
from pathlib import Path

import pytest
from optimizing import optimized

RUNNER = shutil.which("mlir-runner-22")

needs_runner = pytest.mark.skipif(RUNNER is None, reason="needs LLVM 22's mlir-runner")


def native_output(text, passes="lower-to-llvm", level=0):
    folder = Path(RUNNER).resolve().parent.parent / "lib"
    names = ("async_runtime", "runner_utils", "c_runner_utils")
    libraries = ",".join(str(min(folder.glob(f"libmlir_{name}.so*"))) for name in names)
    command = [RUNNER, "-entry-point-result=void", f"-O{level}", f"-shared-libs={libraries}"]
    done = subprocess.run(command, input=str(optimized(text, passes)), capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
    return done.stdout
