"""Times the `pyasyncopt` on PATH as a whole process, beside LLVM's tools and xDSL where they are installed.

    python benchmarks/run.py [SECTION...]

The tools take turns, and the best run of each counts. The output is the tables of docs/performance.md.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import inputs

RUNS = 5
LOWERING = "-async-to-async-runtime -async-runtime-ref-counting -async-runtime-ref-counting-opt"
TO_LLVM = (
    "-convert-scf-to-cf -finalize-memref-to-llvm -convert-arith-to-llvm -convert-func-to-llvm -convert-cf-to-llvm "
    "-reconcile-unrealized-casts"
)
OURS = "pyasyncopt"
MLIR_OPT = shutil.which("mlir-opt-22") or shutil.which("mlir-opt")
MLIR_RUNNER = shutil.which("mlir-runner-22") or shutil.which("mlir-runner")


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.3f} s, {self.megabytes:.0f} MB"


def run_once(command: list[str]) -> Cost:
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def measure(text: str, commands: list[str], runs: int = RUNS) -> list[Cost]:
    """The best run of each command, with a file of `text` as its last argument."""
    # A child's peak memory starts at its parent's, so the commands start from a process that holds no inputs.
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, get_context("spawn")) as starter:
        path = Path(folder, "input.mlir")
        path.write_text(text, encoding="utf-8")
        command_lines = [[*command.split(), str(path)] for command in commands]
        rounds = [list(starter.map(run_once, command_lines)) for _ in range(runs)]
    return [min(costs) for costs in zip(*rounds, strict=True)]


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def beside_mlir_opt() -> None:
    heading("Job", "Lines", "pyasyncopt", "mlir-opt", "Ratio")
    for job, text, flags in [
        ("Start-up: one function", inputs.streams(1), "-canonicalize"),
        ("Read, verify and print", inputs.streams(4000), ""),
        ("Canonicalize tokens", inputs.streams(4000), "-canonicalize"),
        ("Canonicalize and CSE loops", inputs.stencils(4500), "-canonicalize -cse"),
        ("Lower async", inputs.streams(1500), LOWERING),
        ("Lower loops to LLVM", inputs.stencils(2000), TO_LLVM),
        ("3,000 small cases", inputs.chunks(3000), "-split-input-file"),
    ]:
        ours, *theirs = measure(text, [f"{tool} {flags}" for tool in (OURS, MLIR_OPT) if tool])
        comparison = [theirs[0], f"{ours.seconds / theirs[0].seconds:.2f}"] if theirs else ["not installed", ""]
        row(job, f"{len(text.splitlines()):,}", ours, *comparison)


def beside_mlir_runner() -> None:
    """The runner's time is for compiling and running a program that is lowered already."""
    heading("Program", "`-run`", "mlir-runner", "Ratio")
    for job, text in [
        ("A sequential loop, 1,000 by 1,000", inputs.float_loop(1000)),
        ("Ten parallel sweeps of a million cells", inputs.parallel_stencil(1_000_000)),
        ("`linalg.matmul`, 512 by 512", inputs.matrix_product(512)),
    ]:
        (ours,) = measure(text, [f"{OURS} -run"])
        if MLIR_RUNNER is None:
            row(job, ours, "not installed", "")
            continue
        lowered = subprocess.run([OURS, "-lower-to-llvm"], input=text, text=True, capture_output=True, check=True)
        library = Path(MLIR_RUNNER).resolve().parents[1] / "lib" / "libmlir_c_runner_utils.so"
        (theirs,) = measure(lowered.stdout, [f"{MLIR_RUNNER} -entry-point-result=void -O3 -shared-libs={library}"])
        row(job, ours, theirs, f"{ours.seconds / theirs.seconds:.1f}")


def beside_xdsl() -> None:
    heading("Job", "pyasyncopt", "xDSL", "Times faster")
    for job, text, flags, peer in [
        (
            "Canonicalize and CSE 10,000 lines",
            inputs.stencils(500),
            "-canonicalize -cse",
            "xdsl-opt -p canonicalize,cse",
        ),
        ("Run a 400 by 400 loop", inputs.float_loop(400), "-run", "xdsl-run"),
    ]:
        (ours,) = measure(text, [f"{OURS} {flags}"])
        if shutil.which(peer.split()[0]):
            (theirs,) = measure(text, [peer], runs=1)
            row(job, ours, theirs, f"{theirs.seconds / ours.seconds:.0f}")
        else:
            row(job, ours, "not installed", "")


def growth() -> None:
    heading("Job", "Size", "Cost", "At ten times the size", "Ratio")
    jobs: list[tuple[str, Callable[[int], str], int, str]] = [
        ("Lower a chain of tasks", inputs.task_chain, 3000, LOWERING),
        ("Check it", inputs.task_chain, 3000, "-async-check"),
        ("Simplify it", inputs.task_chain, 3000, "-async-simplify-deps"),
        ("Repair it", inputs.task_chain, 3000, "-async-insert-deps"),
        ("Run a group of tasks", inputs.task_group, 1000, "-run"),
        ("Run a kernel's threads", inputs.kernel, 102_400, "-run"),
    ]
    for job, generate, size, flags in jobs:
        usual, tenfold = (measure(generate(count), [f"{OURS} {flags}"], runs=2)[0] for count in (size, 10 * size))
        row(job, f"{size:,}", usual, tenfold, f"{tenfold.seconds / usual.seconds:.1f}")


SECTIONS = {"mlir-opt": beside_mlir_opt, "mlir-runner": beside_mlir_runner, "xdsl": beside_xdsl, "growth": growth}

if __name__ == "__main__":
    names = sys.argv[1:] or list(SECTIONS)
    if not set(names) <= set(SECTIONS):
        sys.exit(f"the sections are {', '.join(SECTIONS)}")
    subprocess.run([OURS, "--version"], check=True)
    for name in names:
        SECTIONS[name]()
