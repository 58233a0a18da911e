"""Lowered GPU programs run natively against a stand-in for the runtime, which reports their order and their leaks."""

import random
import shutil
import subprocess
from pathlib import Path

import pytest
from token_programs import Program

import pyasyncopt

ASYNC_RUNTIME = next(Path("/usr/lib/llvm-22/lib").glob("libmlir_async_runtime.so*"), None)

pytestmark = pytest.mark.skipif(
    not (ASYNC_RUNTIME and all(map(shutil.which, ["cc", "mlir-runner-22", "mlir-opt-22"]))),
    reason="needs a C compiler and LLVM's tools",
)


def tool(command, text=""):
    done = subprocess.run(command, input=text, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout[-300:] + done.stderr[:1000]
    return done.stdout


@pytest.fixture(scope="module")
def run_natively(tmp_path_factory):
    library = tmp_path_factory.mktemp("mgpu") / "libmgpu.so"
    tool(["cc", "-shared", "-fPIC", "-o", library, Path(__file__).with_name("mgpu_stand_in.c")])
    command = ["mlir-runner-22", "-O0", "-entry-point-result=void", f"-shared-libs={library},{ASYNC_RUNTIME}"]
    return lambda text: tool(command, text).splitlines()


def lowered(text, passes):
    module = pyasyncopt.parse(text)
    pyasyncopt.optimize(module, f"builtin.module({passes})")
    return str(module)


def programs(seeds, flat=False):
    """One module that runs a program for each seed, and what it should print."""
    made = [Program(random.Random(seed), f"p{seed}", flat) for seed in seeds]
    made = [program for program in made if program.output() is not None]
    calls = "".join(f"call @{program.name}() : () -> ()\ncall @checkpoint() : () -> ()\n" for program in made)
    text = "".join(program.text for program in made)
    text += "func.func @opaque_true() -> i1 {\n%true = arith.constant true\nreturn %true : i1\n}\n"  # is not folded
    text += f"func.func private @checkpoint()\nfunc.func @main() {{\n{calls}return\n}}\n"
    return text, [line for program in made for line in program.output()]


@pytest.mark.parametrize("before", ["", "convert-scf-to-cf,"])
def test_any_token_graph_keeps_its_order_and_leaks_nothing(run_natively, before):
    text, expected = programs(range(12))
    assert run_natively(lowered(text, f"{before}gpu-to-llvm,lower-to-llvm")) == expected


def test_assigned_streams_keep_their_order_through_llvms_lowering(run_natively):
    text, expected = programs(range(30), flat=True)
    assigned = lowered(text, "gpu-assign-streams")
    assert lowered(assigned, "gpu-assign-streams") == assigned
    assert run_natively(tool(["mlir-opt-22", "-gpu-to-llvm", "-reconcile-unrealized-casts"], assigned)) == expected
