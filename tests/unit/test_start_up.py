"""What a file does not use costs it nothing."""

import subprocess
import sys

import pytest

LOOP = """
func.func @f(%m: memref<4xi32>, %n: index) {
  scf.for %i = %n to %n step %n {
    %t = async.execute { async.yield }
    %u = gpu.wait async
    %x = memref.load %m[%i] : memref<4xi32>
    %y = arith.addi %x, %x : i32
    memref.store %y, %m[%i] : memref<4xi32>
  }
  return
}"""
LISTING = "import sys; from pyasyncopt.cli.main import main; assert main() == 0; print(*sys.modules, file=sys.stderr)"
LIBRARIES = {"numpy", "click", "pyparsing", "rich"}
OTHER_DIALECTS = {"affine", "llvm", "linalg", "nvvm", "tensor", "vector", "xegpu", "legacy"}


@pytest.mark.parametrize(
    ("flags", "unneeded"),
    [
        ([], {"dataclasses", "rewrites", "meaning", "lowering", "runtime", "analysis"}),
        (["-canonicalize", "-cse"], {"dataclasses", "meaning", "lowering", "runtime", "analysis"}),
        (["-async-check"], {"execution", "lowering", "runtime"}),
    ],
)
def test_a_run_imports_only_what_it_needs(flags, unneeded, tmp_path):
    command = [sys.executable, "-c", LISTING, *flags]
    done = subprocess.run(command, input=LOOP, capture_output=True, text=True, cwd=tmp_path, check=True)
    imported = {part for module in done.stderr.split() for part in module.split(".")}
    assert imported & (unneeded | LIBRARIES) == set()
    assert [name for name in OTHER_DIALECTS if f"pyasyncopt.dialects.{name}" in done.stderr.split()] == []
